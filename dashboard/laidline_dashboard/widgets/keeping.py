"""Keep what a search gave: as a document, as a saved examination, or the upload itself."""

from collections.abc import Callable, Sequence

import streamlit as st

from laidline.records import Role
from laidline.reports.finding import Examination, Finding
from laidline.tables.listing import Listing
from laidline.workflows import examinations, keep
from laidline.workflows.captures import Capture
from laidline.workflows.context import Context
from laidline.workflows.examine import Question
from laidline_dashboard import pages
from laidline_dashboard.widgets import queries
from laidline_dashboard.widgets.downloads import download
from laidline_dashboard.widgets.messages import explained, plain

PRINTS = "Prints under study"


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


def keep_uploads(ctx: Context, references: Listing) -> None:
    """Offered apart from the references, since a print's claimed date is not evidence."""
    if not (files := queries.uploads()):
        return
    with st.popover("Save the upload", icon=":material/save:"):
        names = dict.fromkeys([PRINTS, *(c.name for c in ctx.collections() if not c.simulated)])
        name = st.selectbox("To the collection", list(names), accept_new_options=True)
        if not (st.button("Save", type="primary") and name):
            return
        for file in files:
            scale = queries.stated_scale(references, file.file_id)
            with explained():
                keep.keep_upload(ctx, name, file.name, file.getvalue(), references, scale)
                st.success(plain(f"{file.name} is in {name}."))
