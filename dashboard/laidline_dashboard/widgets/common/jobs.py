"""Show a job: its progress and time left while it runs, and how it ended."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from laidline.domain.actors import Role
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline_dashboard import state
from laidline_dashboard.widgets.common.messages import explained, plain

SHOWN_DETAILS = 200


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f" · about {seconds:.0f} s left"
        if seconds < 90
        else f" · about {seconds / 60:.0f} min left"
    )


def _is_mine(ctx: Context, job: control.Job) -> bool:
    return ctx.may(Role.OWNER) or job.who == ctx.actor.name


def _log(ctx: Context, job: control.Job) -> None:
    with st.popover("Log", key=f"log.{job.id}"):
        st.code(
            control.log(ctx, job.id) or "Nothing yet.", language=None, height=240, wrap_lines=True
        )


@st.fragment(run_every=0.7)
def _running(id: str) -> None:
    with explained():
        ctx = state.context()
        job = next((job for job in control.every(ctx) if job.id == id), None)
        if job is None or not job.active:
            st.rerun()
        share = job.done / job.total if job.total else 0.0
        count = f"{share:.0%}" if job.total in (0, 1000) else f"{job.done:,} of {job.total:,}"
        text = (
            f"{job.stage}: {count}{_time_left(job.seconds_left)}"
            if job.stage
            else "Waiting for its turn"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(share, 1.0), f"**{plain(job.title)}** · {plain(text)}")
            if _is_mine(ctx, job):
                st.button("Cancel", f"cancel.{id}", on_click=control.cancel, args=(ctx, id))
                _log(ctx, job)


def show_job(ctx: Context, job: control.Job) -> None:
    with st.container(border=True):
        if job.active:
            _running(job.id)
            return
        ending = {"done": ":green-badge[Done]", "failed": ":red-badge[Failed]"}.get(
            job.state, ":gray-badge[Cancelled]"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{ending} **{plain(job.title)}** · {plain(job.message)}", width="stretch")
            if _is_mine(ctx, job):
                if job.state != "done":
                    st.button(
                        "Resume", f"resume.{job.id}", on_click=control.resume, args=(ctx, job.id)
                    )
                _log(ctx, job)
                st.button(
                    "Dismiss", f"dismiss.{job.id}", on_click=control.dismiss, args=(ctx, job.id)
                )
        if job.details:
            with st.container(height=150 if len(job.details) > 4 else "content", border=False):
                more = len(job.details) - SHOWN_DETAILS
                st.text(
                    "\n".join([*job.details[:SHOWN_DETAILS], *[f"…and {more:,} more"] * (more > 0)])
                )


def show_jobs(ctx: Context, *tasks: str, done: bool = True) -> None:
    """Every job of these tasks that is under way or went wrong, and the latest that was done."""
    jobs = [job for job in control.every(ctx) if job.task in tasks]
    with st.container():  # always there, so that what follows keeps its place and its state
        for place, job in enumerate(jobs):
            if job.state != "done" or (done and place == 0):
                show_job(ctx, job)


def await_job(ctx: Context, task: str, title: str, arguments: Mapping[str, Any]) -> None:
    """Start work that the page cannot do without, unless it has just been stopped or has failed."""
    same = [job for job in control.every(ctx) if (job.task, job.arguments) == (task, arguments)]
    if not same or same[0].state == "done" or not (same[0].active or _is_mine(ctx, same[0])):
        id = control.start(ctx, task, title, arguments)
        same = [job for job in control.every(ctx) if job.id == id]
    show_job(ctx, same[0])
