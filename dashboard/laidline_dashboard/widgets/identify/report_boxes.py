"""The boxes for a report's particulars, opinion and notes. What is typed stays with its subject."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from laidline.domain.examination import MAX_NOTES, MAX_OPINION, MAX_PARTICULAR, Particulars
from laidline.workflows.context import Context
from laidline.workflows.identify import drafts, particulars


@dataclass(frozen=True)
class Draft:
    """Draws boxes about one subject. An editor's text is stored. A viewer's goes with the tab."""

    ctx: Context
    subject: str
    collection_key: int

    def _box(self, widget: Any, label: str, name: str, most: int, start: str, **more: Any) -> str:
        key = f"report.{name}.{self.subject}"
        stored = drafts.typed_on(self.ctx, self.subject).get(name)
        typed = widget(
            label,
            (stored or start)[:most],
            max_chars=most,
            key=key,
            persist_state="session",
            **more,
        )
        # Only a change made here is stored, so a second tab never undoes what the first has typed.
        if typed != st.session_state.setdefault(f"{key}.seen", typed):
            drafts.keep(self.ctx, self.collection_key, self.subject, {name: typed or ""})
            st.session_state[f"{key}.seen"] = typed
        return str(typed or "")

    def line(self, label: str, name: str, start: str = "", **more: Any) -> str:
        """Draw a box of one line, and return its text."""
        return self._box(st.text_input, label, name, MAX_PARTICULAR, start, **more)

    def passage(self, label: str, name: str, most: int, start: str = "") -> str:
        """Draw a box of several lines, and return its text."""
        return self._box(st.text_area, label, name, most, start, height=100)


@dataclass(frozen=True, kw_only=True)
class Typed:
    """What the boxes hold."""

    particulars: Particulars
    opinion: str
    notes: str


def _own_line(label: str, start: str) -> str:
    """Draw a box that is about the examiner, and so the same for every subject."""
    key = f"report.{label.lower()}"
    return st.text_input(label, start, MAX_PARTICULAR, key=key, persist_state="session") or ""


def boxes(draft: Draft, known: Particulars) -> Typed:
    """Draw the boxes, which start at what is `known` of the object."""
    remembered = particulars.remembered(draft.ctx)
    with st.container(horizontal=True):
        institution = _own_line("Institution", remembered.institution)
        examiner = _own_line("Examiner", remembered.examiner)
        question = draft.line("The question", "question", placeholder="Optional")
    with st.container(horizontal=True):
        accession_number = draft.line("Accession number", "accession", known.accession_number)
        artist = draft.line("Artist", "artist", known.artist)
        title = draft.line("Title", "title", known.title)
    left, right = st.columns(2)
    with left:
        opinion = draft.passage("Your opinion, for page one", "opinion", MAX_OPINION)
    with right:
        notes = draft.passage("Your notes, kept apart from the measurements", "notes", MAX_NOTES)
    stated = Particulars(
        institution=institution,
        examiner=examiner,
        accession_number=accession_number,
        artist=artist,
        title=title,
        question=question,
    )
    return Typed(particulars=stated, opinion=opinion, notes=notes)
