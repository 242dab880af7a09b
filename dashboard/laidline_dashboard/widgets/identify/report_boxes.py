"""The boxes for a report's particulars and notes. What is typed stays with its own subject."""

import streamlit as st

from laidline.domain.examination import MAX_NOTES, MAX_PARTICULAR, Particulars
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars


def line(label: str, start: str, key: str, placeholder: str | None = None) -> str:
    """Draw a box of one line, whose text lasts as long as the browser tab."""
    typed = st.text_input(
        label,
        start[:MAX_PARTICULAR],
        MAX_PARTICULAR,
        key=f"report.{key}",
        placeholder=placeholder,
        persist_state="session",
    )
    return typed or ""


def boxes(ctx: Context, subject: str, known: Particulars) -> Particulars:
    """Draw the particulars, starting at what is `known` of the object that `subject` names."""
    remembered = particulars.remembered(ctx)
    with st.container(horizontal=True):
        institution = line("Institution", remembered.institution, "institution")
        examiner = line("Examiner", remembered.examiner, "examiner")
    with st.container(horizontal=True):
        accession_number = line("Accession number", known.accession_number, f"accession.{subject}")
        artist = line("Artist", known.artist, f"artist.{subject}")
        title = line("Title", known.title, f"title.{subject}")
    return Particulars(
        institution=institution,
        examiner=examiner,
        accession_number=accession_number,
        artist=artist,
        title=title,
        question=line("The question", "", f"question.{subject}", "Optional, in your own words"),
    )


def notes(subject: str) -> str:
    """Draw the box for the examiner's notes on one subject."""
    typed = st.text_area(
        "Your notes, kept apart from the measurements",
        max_chars=MAX_NOTES,
        key=f"report.notes.{subject}",
        persist_state="session",
    )
    return typed or ""
