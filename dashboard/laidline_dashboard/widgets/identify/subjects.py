"""Keep what is typed in a search with the print that it was typed for."""

import hashlib

import streamlit as st

from laidline.domain.filenames import view_of, without_view
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.identify.query_sources import Choice

_SUBJECT = "of"


def _is_typed(parameter: str) -> bool:
    return parameter.startswith(("m.", "claimed_"))


def has_typed() -> bool:
    """Say whether any measurement or claim has been typed."""
    return any(map(_is_typed, url.parameters()))


def forget_typed() -> None:
    """Empty the boxes for measurements and claims."""
    for parameter in filter(_is_typed, url.parameters()):
        url.forget(parameter)


def _subject(choice: Choice) -> str:
    """Return a name for the print in question. Another view of it keeps the name."""
    if choice.record:
        return choice.record[1].key[:16]
    first_of_each: dict[str, str] = {}
    for source in choice.sources:
        sheet = without_view(source.name) if view_of(source.name) else source.id
        first_of_each.setdefault("" if choice.one_sheet else sheet, source.id)
    ids = list(first_of_each.values())
    return hashlib.sha256(repr(ids).encode()).hexdigest()[:16] if ids else ""


def follow(choice: Choice) -> None:
    """Forget what was typed once another print is chosen, and draw the page afresh.

    What is typed before any is chosen goes to the first.
    """
    earlier = url.get(_SUBJECT)
    subject = _subject(choice)
    is_stale = earlier not in ("", subject) and has_typed()
    if is_stale:
        forget_typed()
    wanted = subject if has_typed() else ""
    if earlier != wanted:
        url.put(_SUBJECT, wanted)
    if is_stale:
        st.rerun()
