"""Keep what a search gave: as a document, as a saved examination, or the upload itself."""

from collections.abc import Callable, Sequence

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.capture import Capture
from laidline.domain.examination import Examination
from laidline.domain.finding import Finding
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations
from laidline_dashboard import pages
from laidline_dashboard.widgets.common.downloads import download


def documents(make: Callable[[], Examination], batch: bool) -> None:
    def pdf() -> bytes:
        from laidline.reports.pdf import pdf

        return pdf(make())

    def word() -> bytes:
        from laidline.reports.word import word

        return word(make())

    download("PDF", "examination.pdf", pdf)
    if batch:
        download("Word", "study.docx", word)


def report(
    ctx: Context,
    findings: Sequence[Finding],
    sheets: Sequence[Sequence[Capture]],
    question: Question,
) -> None:
    with st.popover("Report", icon=":material/description:", type="primary"):
        title = st.text_input(
            "Title",
            findings[0].title if len(findings) == 1 else f"{len(findings)} sheets",
            max_chars=100,
            live=True,
        )
        notes = st.text_area(
            "Your notes, kept apart from the measurements", max_chars=20_000, width=360
        )

        def make() -> Examination:
            pictured = [
                examinations.illustrated(ctx, *each) for each in zip(findings, sheets, strict=True)
            ]
            return examinations.examination(ctx, title or "", pictured, notes)

        with st.container(horizontal=True):
            documents(make, len(findings) > 1)
            if ctx.may(Role.EDITOR) and st.button("Save it under Reports"):
                key = examinations.save(
                    ctx, make(), question, [query for sheet in sheets for query in sheet]
                )
                pages.go("examinations", e=str(key))
