"""Show final reports, and make one of a saved examination."""

from functools import partial

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.examination import MAX_OPINION, Examination
from laidline.reports.sections.particulars import day_of
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, particulars, signature
from laidline.workflows.identify.signature import FinalReport
from laidline_dashboard.widgets.common.downloads import download
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.identify.report_boxes import Draft

WHAT_FINAL_MEANS = "It gets a number and a line to sign, and is kept unchanged from then on."


def line(ctx: Context, report: FinalReport, name: str, key: str = "") -> None:
    """Draw a final report's number, what replaces it, and its files."""
    later = signature.successor(ctx, report)
    state = f":gray-badge[Replaced by {later.number}]" if later else ":green-badge[Final]"
    about = ", ".join(filter(None, [report.examiner, day_of(report.time)]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{state} **Report {report.number}** :small[{plain(about)}]", width="stretch")
        if signature.is_withheld(ctx, report):
            st.caption("Its file shows a field that has since been hidden. Ask an editor.")
            return
        for label, suffix in (("PDF", ".pdf"), ("Word", ".docx"))[not report.has_pdf :]:
            make = partial(signature.file_of, ctx, report.key, suffix)
            file_name = f"report {report.number} {name}"[:100] + suffix
            download(f"Final {label}", file_name, make, f"final.{report.key}.{key}{suffix}")


def _form(ctx: Context, saved: Examination, key: int) -> None:
    draft = Draft(ctx, f"examination.{key}", examinations.entry_of(ctx, key).collections[0])
    known = saved.particulars.examiner or particulars.remembered(ctx).examiner
    examiner = draft.line("Examiner", "examiner", known)
    opinion = draft.passage("Your opinion, for page one", "opinion", MAX_OPINION, saved.opinion)
    earlier = signature.in_force(ctx, key)
    st.caption(WHAT_FINAL_MEANS + (f" It replaces report {earlier.number}." if earlier else ""))
    if st.button("Make it final", f"sign.{key}", type="primary"):
        with st.spinner("Writing the report"):
            made = signature.make_final(ctx, key, opinion, examiner)
        done(f"Report {made.number} is final.")


def show(ctx: Context, saved: Examination, key: int) -> None:
    """Draw an examination's final reports with their opinions."""
    name = saved.particulars.accession_number or saved.title
    for report in (each for each in signature.every(ctx) if each.examination == key):
        with st.container(border=True, gap="xxsmall"):
            line(ctx, report, name)
            st.text(report.opinion)


def offer(ctx: Context, saved: Examination, key: int) -> None:
    """Let an editor write an opinion on an examination, and make it final."""
    if not ctx.may(Role.EDITOR):
        return
    turn = len(signature.every(ctx))  # a new key closes the menu once the report is made
    menu = st.popover("Write an opinion", icon=":material/edit:", key=f"opinion.{key}.{turn}")
    with menu, st.container(width=560), explained():
        _form(ctx, saved, key)
