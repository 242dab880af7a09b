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
from laidline.workflows.identify import examinations, particulars, search, signature
from laidline.workflows.identify.illustrations import illustrated
from laidline.workflows.identify.search import StoredRecord
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common.downloads import hand_over
from laidline_dashboard.widgets.common.messages import explained
from laidline_dashboard.widgets.identify import report_boxes
from laidline_dashboard.widgets.identify.final_reports import WHAT_FINAL_MEANS

DOCUMENTS = {"PDF": ".pdf", "Word": ".docx"}
FORM_PX = 720
_FILES = "report.files"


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
    stored: StoredRecord | None

    @property
    def subject(self) -> str:
        """A name for what is examined, whatever the method, the references or the window."""
        if self.stored:
            return self.stored[1].key
        images = {capture.sha256 for sheet in self.sheets for capture in sheet}
        names = images or {finding.title for finding in self.findings}
        return hashlib.sha256(repr(sorted(names)).encode()).hexdigest()[:16]


def _form(ctx: Context, shown: _Search) -> None:
    tab = st.session_state.setdefault("report.tab", secrets.token_hex(8))
    home = shown.asked.prints_key or shown.findings[0].searched.collection_key
    draft = report_boxes.Draft(ctx, shown.subject, home)
    known = particulars.of_object(*shown.stored) if shown.stored else Particulars()
    with (
        st.popover("Report", icon=":material/description:", type="primary", key="report.open"),
        st.container(width=FORM_PX),
        explained(),
    ):
        buttons = st.container(horizontal=True)  # on top, where a low window cannot hide them
        typed = report_boxes.boxes(draft, known)
        may_store = ctx.may(Role.EDITOR)
        with buttons:
            suffixes = [
                suffix
                for label, suffix in DOCUMENTS.items()
                if st.button(label, f"report{suffix}", "A draft", icon=":material/download:")
            ]
            saving = may_store and st.button("Save it under Reports")
            is_final = may_store and st.button("Make it final", help=WHAT_FINAL_MEANS)
            title = draft.line(
                "Name of the report",
                "name",
                placeholder=f"Name: {examinations.usual_title(shown.findings)}",
                label_visibility="collapsed",
            )
        if not (suffixes or saving or is_final):
            return
        if is_final:
            signature.check_may_sign(ctx, typed.opinion)
        with st.spinner("Writing the report"):
            made = examinations.examination(
                ctx,
                illustrated(ctx, shown.findings, shown.sheets),
                title=title,
                notes=typed.notes,
                opinion=typed.opinion,
                particulars=typed.particulars,
            )
            particulars.remember(ctx, made.particulars)
            if not suffixes:
                _save(ctx, shown, made, tab, is_final=is_final)
            files = {file_name(made, suffix): document_file(made, suffix) for suffix in suffixes}
        st.session_state[_FILES] = files


def _save(ctx: Context, shown: _Search, made: Examination, tab: str, *, is_final: bool) -> None:
    captures = [capture for sheet in shown.sheets for capture in sheet]
    key = examinations.save(ctx, made, shown.asked, captures=captures, sender=tab)
    if is_final:
        signature.make_final(ctx, key, made.opinion, made.particulars.examiner)
    pages.go("examinations", e=str(key))


@st.fragment
def _form_apart(shown: _Search) -> None:
    """Typing redraws only the form, and not the search. The person's link is checked each time."""
    with explained():
        ctx = state.context()
        _form(ctx, shown)
        # Outside the popover, which may have been closed by now.
        for name, content in st.session_state.pop(_FILES, {}).items():
            first_steps.note(
                ctx, Step.REPORT, ctx.collection(shown.findings[0].searched.collection)
            )
            hand_over(name, content)


def report(
    ctx: Context,
    findings: Sequence[Finding],
    sheets: Sequence[Sequence[Capture]],
    question: Question,
    stored: StoredRecord | None = None,
) -> str:
    """Draw the Report button for the findings on the page, each with the sheet that it is of.

    `stored` is the print that was searched for, where no image of it says so. Returns the name
    under which the notes are kept.
    """
    stored = stored or search.stored_record(ctx, sheets[0])
    prints_key = stored[0].collection.key if stored else None
    shown = _Search(
        findings=findings,
        sheets=sheets,
        asked=examinations.Asked(question=question, prints_key=prints_key),
        stored=stored,
    )
    _form_apart(shown)
    return shown.subject
