"""Reports: saved examinations, and studies of a whole collection of prints."""

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.examination import Examination
from laidline.jobs import control
from laidline.reports import study
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations
from laidline.workflows.measuring import methods
from laidline_dashboard.widgets.common import jobs, url
from laidline_dashboard.widgets.common.messages import done, plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.identify import findings, reporting


def _new_study(ctx: Context) -> None:
    every = {collection.name: collection for collection in ctx.collections() if collection.frame}
    with st.popover(
        "Study a collection of prints",
        icon=":material/add:",
        type="primary",
        disabled=len(every) < 2,
    ):
        guess = max(
            range(len(every)), key=lambda n: ("print" in list(every)[n].lower(), n), default=None
        )
        prints = st.selectbox(
            "The prints", list(every), guess, help="Their own dates and makers are never used."
        )
        others = [name for name in every if name != prints]
        references = st.multiselect(
            "Against these references",
            others,
            [n for n in others if every[n].level][:1],
            select_all=False,
        )
        method = st.selectbox(
            "Method", list(methods.choices(ctx)), None, placeholder="Each collection's default"
        )
        same = st.checkbox("Their scale is not stated, but is the references'")
        if st.button("Search every sheet", disabled=not references):
            arguments = {"collections": [prints, *references], "method": method, "same_scale": same}
            control.start(ctx, "study", f"Studying {prints}", arguments)
            url.put("e", None)
            st.rerun()


def _study(saved: Examination) -> None:
    st.markdown(plain(study.summary(saved.findings)))
    table(study.HEADER, study.rows(saved.findings), "study", 8)
    for name, sheets in list(study.groups(saved.findings).items())[:20]:
        st.markdown(f":small[**Matching {plain(name)}:** {plain(', '.join(sheets))}]")
    for line in saved.skipped[:20]:
        st.warning(plain(line))
    labels = [f"{finding.title}, in {finding.searched.collection}" for finding in saved.findings]
    number = url.select(
        "Sheet", "sheet", range(len(labels)), format_func=labels.__getitem__, width=400
    )
    findings.show_finding(saved.findings[number], "saved", None)


def _saved(ctx: Context, key: int) -> None:
    saved = examinations.load(ctx, key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"As it was on {saved.time[:10]}, saved by {saved.who}."), width="stretch")
        reporting.documents(lambda: saved, len(saved.findings) > 1)
        if st.button("Run it again", icon=":material/replay:"):
            names = sorted(
                {
                    finding.searched.collection
                    for finding in saved.findings
                    if ctx.find(finding.searched.collection)
                }
            )
            control.start(
                ctx, "rerun", f"Running {saved.title} again", {"collections": names, "key": key}
            )
        if ctx.may(Role.EDITOR) and st.button("Move to the bin", type="tertiary"):
            examinations.delete(ctx, key)
            url.put("e", None)
            done("Moved to the bin. To undo it, see Collections.")
    with st.container():
        for job in [
            j for j in control.every(ctx) if j.task == "rerun" and j.arguments["key"] == key
        ][:1]:
            jobs.show_job(ctx, job)
    if len(saved.findings) > 1:
        _study(saved)
    else:
        findings.show_finding(saved.findings[0], "saved", None)
    if saved.notes:
        st.markdown("**The examiner's notes**")
        st.text(saved.notes)


def show(ctx: Context) -> None:
    labels = {entry.key: f"{entry.title} · {entry.time[:10]}" for entry in examinations.every(ctx)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if labels:
            key = url.select(
                "Saved examination", "e", list(labels), format_func=labels.get, width=520
            )
        if ctx.may(Role.EDITOR):
            _new_study(ctx)
    jobs.show_jobs(ctx, "study", done=False)
    if not labels:
        st.info(
            "Save a search from its Report button, and it is kept here as it was. To "
            "search many prints at once, add them as a collection of their own and study "
            "it."
        )
    elif url.get("e") and url.get("e") != str(key):
        st.warning("That examination is not here. It may be in the bin.")
    else:
        _saved(ctx, key)
