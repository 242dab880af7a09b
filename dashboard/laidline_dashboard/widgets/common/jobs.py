"""Show a job: its progress and time left while it runs, and how it ended."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from laidline.jobs import control
from laidline.jobs.job import Job
from laidline.workflows.context import Context
from laidline_dashboard import remedies, state
from laidline_dashboard.widgets.common.messages import explained, plain

SHOWN_DETAILS = 200
_DETAILS_WITHOUT_SCROLLING = 4
_THOUSANDTHS = 1000
"""A total of this many steps stands for a share of the work, not a count of things."""
_BADGES = {
    "done": ":green-badge[Done]",
    "failed": ":red-badge[Failed]",
    "cancelled": ":gray-badge[Cancelled]",
}


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 90:
        return f" · about {seconds:.0f} s left"
    return f" · about {seconds / 60:.0f} min left"


def _progress_text(job: Job) -> str:
    if not job.stage:
        return "Waiting for its turn"
    if job.total <= 1:
        return job.stage
    count = f"{job.done:,} of {job.total:,}"
    if job.total == _THOUSANDTHS:
        count = f"{job.done / job.total:.0%}"
    return f"{job.stage}: {count}{_time_left(job.seconds_left)}"


def _button(ctx: Context, job: Job, label: str, act: Callable[[Context, str], None]) -> None:
    def on_click() -> None:
        with explained():  # another window may have dismissed the job
            act(ctx, job.id)

    st.button(label, f"{label.lower()}.{job.id}", on_click=on_click)


def _log(ctx: Context, job: Job) -> None:
    with st.popover("Log", key=f"log.{job.id}"):
        text = control.log(ctx, job.id) or "Nothing yet."
        st.code(text, language=None, height=240, wrap_lines=True)


@st.fragment(run_every=0.7)
def _running(id: str) -> None:
    with explained():
        ctx = state.context()
        job = next((job for job in control.every(ctx) if job.id == id), None)
        if job is None or not job.active:
            st.rerun()
        share = min(job.done / job.total, 1.0) if job.total else 0.0
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(share, f"**{plain(job.title)}** · {plain(_progress_text(job))}")
            if control.may_control(ctx, job):
                _button(ctx, job, "Cancel", control.cancel)
                _log(ctx, job)


def _details(job: Job) -> None:
    worded = list(map(remedies.worded, job.details, job.detail_remedies))
    lines = worded[:SHOWN_DETAILS]
    if len(worded) > len(lines):
        lines.append(f"…and {len(worded) - len(lines):,} more")
    scrolls = len(lines) > _DETAILS_WITHOUT_SCROLLING
    with st.container(height=150 if scrolls else "content", border=False):
        st.text("\n".join(lines))


def _ended(ctx: Context, job: Job) -> None:
    message = remedies.worded(job.message, job.remedy)
    with st.container(horizontal=True, vertical_alignment="center"):
        line = f"{_BADGES[job.state]} **{plain(job.title)}** · {plain(message)}"
        st.markdown(line, width="stretch")
        if control.may_control(ctx, job):
            if job.state != "done":
                _button(ctx, job, "Resume", control.resume)
            _log(ctx, job)
            _button(ctx, job, "Dismiss", control.dismiss)
    if job.details:
        _details(job)


def show_job(ctx: Context, job: Job) -> None:
    """Show one job. The whole page is drawn again when it ends."""
    with st.container(border=True):
        if job.active:
            _running(job.id)
        else:
            _ended(ctx, job)


def show_jobs(ctx: Context, *tasks: str, done: bool = True, collection: str | None = None) -> None:
    """Show every job of these tasks that is under way or went wrong.

    With `done`, the latest is shown even if it went well. With `collection`, only the jobs that
    work on the collection of that name are shown.
    """
    jobs = [job for job in control.every(ctx) if job.task in tasks]
    if collection is not None:
        chosen = ctx.collection(collection)
        jobs = [job for job in jobs if control.concerns(job, chosen)]
    with st.container():  # always there, so that what follows keeps its place and its state
        for job in jobs:
            if job.state != "done" or (done and job is jobs[0]):
                show_job(ctx, job)


def _is_worth_showing(ctx: Context, job: Job) -> bool:
    """A job that was stopped or has failed is shown to whoever can resume it."""
    return job.active or (job.state != "done" and control.may_control(ctx, job))


def await_job(ctx: Context, task: str, title: str, arguments: Mapping[str, Any]) -> None:
    """Start work that the page cannot do without, unless it has just been stopped or has failed."""
    same = [job for job in control.every(ctx) if job.task == task and job.arguments == arguments]
    if not same or not _is_worth_showing(ctx, same[0]):
        id = control.start(ctx, task, title, arguments)
        same = [job for job in control.every(ctx) if job.id == id]
    show_job(ctx, same[0])
