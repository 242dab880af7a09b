"""The Report button of a search: download a PDF or a Word file, or save the examination."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.examination import Examination, Particulars
from laidline.domain.finding import Finding
from laidline.domain.question import Question
from laidline.workflows.admin import first_steps
from laidline.workflows.admin.first_steps import Step
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, particulars, search
from laidline.workflows.identify.illustrating import illustrated
from laidline.workflows.identify.search import StoredRecord
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common.downloads import hand_over
from laidline_dashboard.widgets.common.messages import explained
from laidline_dashboard.widgets.identify import report_boxes

DOCUMENTS = {"PDF": ".pdf", "Word": ".docx"}
FORM_PX = 640


def file_name(made: Examination, suffix: str) -> str:
    """Return the name under which a report is downloaded."""
    return f"report {made.particulars.accession_number or made.title}"[:100] + suffix


def document_file(made: Examination, suffix: str) -> bytes:
    """Return a report as a file."""
    from laidline.reports.files import report_file  # its libraries are slow to import

    return report_file(made, suffix)


@dataclass(frozen=True, kw_only=True)
class _Search:
    """What the page shows, and what it was made from."""

    findings: Sequence[Finding]
    sheets: Sequence[Sequence[Capture]]
    asked: examinations.Asked
    known: Particulars
    """What the catalogue says of the object."""

    @property
    def subject(self) -> str:
        """A name for what is examined, whatever the method, the references or the window."""
        images = {capture.sha256 for sheet in self.sheets for capture in sheet}
        titles = {finding.title for finding in self.findings}
        return hashlib.sha256(repr((sorted(titles), sorted(images))).encode()).hexdigest()[:16]


def _form(ctx: Context, shown: _Search) -> None:
    tab = st.session_state.setdefault("report.tab", secrets.token_hex(8))
    with (
        st.popover("Report", icon=":material/description:", type="primary", key="report.open"),
        st.container(width=FORM_PX),
    ):
        stated, notes = report_boxes.boxes(ctx, shown.subject, shown.known)
        with st.container(horizontal=True):
            suffixes = [
                suffix
                for label, suffix in DOCUMENTS.items()
                if st.button(label, f"report{suffix}", icon=":material/download:")
            ]
            saving = ctx.may(Role.EDITOR) and st.button("Save it under Reports")
            title = report_boxes.line(
                "Name of the report",
                "",
                f"name.{shown.subject}",
                placeholder=f"Name: {examinations.usual_title(shown.findings)}",
                label_visibility="collapsed",
            )
        if not (suffixes or saving):
            return
        with st.spinner("Writing the report"):
            findings = illustrated(ctx, shown.findings, shown.sheets)
            made = examinations.examination(
                ctx, findings, title=title, notes=notes, particulars=stated
            )
            files = {file_name(made, suffix): document_file(made, suffix) for suffix in suffixes}
    particulars.remember(ctx, made.particulars)
    for name, content in files.items():  # outside the popover, which may have been closed by now
        first_steps.note(ctx, Step.REPORT, ctx.collection(findings[0].searched.collection))
        hand_over(name, content)
    if saving:
        captures = [capture for sheet in shown.sheets for capture in sheet]
        key = examinations.save(ctx, made, shown.asked, captures=captures, sender=tab)
        pages.go("examinations", e=str(key))


@st.fragment
def _form_apart(shown: _Search) -> None:
    """Typing redraws only the form, and not the search. The person's link is checked each time."""
    with explained():
        _form(state.context(), shown)


def report(
    ctx: Context,
    findings: Sequence[Finding],
    sheets: Sequence[Sequence[Capture]],
    question: Question,
    stored: StoredRecord | None = None,
) -> None:
    """Draw the Report button for the findings on the page, each with the sheet that it is of.

    `stored` is the print that was searched for, where no image of it says so.
    """
    stored = stored or search.stored_record(ctx, sheets[0])
    prints_key = stored[0].collection.key if stored else None
    shown = _Search(
        findings=findings,
        sheets=sheets,
        asked=examinations.Asked(question=question, prints_key=prints_key),
        known=particulars.of_object(*stored) if stored else Particulars(),
    )
    _form_apart(shown)
