"""The boxes for a report's particulars and notes. What is typed stays with its own subject."""

from typing import Any

import streamlit as st

from laidline.domain.examination import MAX_NOTES, MAX_PARTICULAR, Particulars
from laidline.workflows.context import Context
from laidline.workflows.identify import particulars


def line(label: str, start: str, key: str, **more: Any) -> str:
    """Draw a box of one line, whose text lasts as long as the browser tab."""
    typed = st.text_input(
        label,
        start[:MAX_PARTICULAR],
        MAX_PARTICULAR,
        key=f"report.{key}",
        persist_state="session",
        **more,
    )
    return typed or ""


def _passage(label: str, most: int, key: str, placeholder: str | None = None) -> str:
    typed = st.text_area(
        label,
        height=90,
        max_chars=most,
        key=f"report.{key}",
        placeholder=placeholder,
        persist_state="session",
    )
    return typed or ""


def boxes(ctx: Context, subject: str, known: Particulars) -> tuple[Particulars, str]:
    """Draw the boxes, and return the particulars and the notes.

    They start at what is `known` of the object that `subject` names.
    """
    remembered = particulars.remembered(ctx)
    with st.container(horizontal=True):
        institution = line("Institution", remembered.institution, "institution")
        examiner = line("Examiner", remembered.examiner, "examiner")
    with st.container(horizontal=True):
        accession_number = line("Accession number", known.accession_number, f"accession.{subject}")
        artist = line("Artist", known.artist, f"artist.{subject}")
        title = line("Title", known.title, f"title.{subject}")
    left, right = st.columns([1, 2])
    with left:
        question = _passage("The question", MAX_PARTICULAR, f"question.{subject}", "Optional")
    with right:
        label = "Your notes, kept apart from the measurements"
        notes = _passage(label, MAX_NOTES, f"notes.{subject}")
    stated = Particulars(
        institution=institution,
        examiner=examiner,
        accession_number=accession_number,
        artist=artist,
        title=title,
        question=question,
    )
    return stated, notes
