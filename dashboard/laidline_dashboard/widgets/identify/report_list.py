"""Find a saved examination by its accession number, artist, examiner or outcome."""

from functools import partial

import streamlit as st

from laidline.domain.text import unaccented
from laidline.workflows.context import Context
from laidline.workflows.identify import examinations, signature
from laidline_dashboard.widgets.common import url

_ANY = "Any"


def _show_the_first() -> None:
    url.put("e", None)
    url.put("sheet", None)


def _found(ctx: Context) -> dict[int, str]:
    """Draw the filters, and return a label for each examination that passes them, by its key."""
    summaries = examinations.summaries(ctx)
    reports = signature.every(ctx)
    st.text_input(
        "Find",
        placeholder="Accession number, artist, examiner",
        width=280,
        **url.bound("q", url.get("q"), _show_the_first),
    )
    outcomes = sorted({outcome for each in summaries.values() for outcome in each.outcomes})
    outcome = url.select("Outcome", "outcome", [_ANY, *outcomes], then=_show_the_first, width=200)
    labels = {}
    for entry in examinations.every(ctx):
        summary = summaries[entry.key]
        own = [each for each in reports if each.examination == entry.key]
        said = [entry.title, entry.who, *vars(summary.particulars).values(), *summary.outcomes]
        said += [sheet.title for sheet in summary.sheets]
        said += [text for each in own for text in (each.number, each.examiner)]
        text = unaccented(" ".join(said))
        has_the_words = all(word in text for word in unaccented(url.get("q")).split())
        if has_the_words and outcome in (_ANY, *summary.outcomes):
            final = f"Report {own[0].number} · " if own else ""
            labels[entry.key] = final + examinations.label_of(entry)
    return labels


def choose(ctx: Context) -> int | None:
    """Draw the list with its filters, and return the chosen key, or None if nothing passes them."""
    labels = _found(ctx)
    if not labels:
        return None
    return url.select(
        "Saved examination",
        "e",
        list(labels),
        then=partial(url.put, "sheet", None),
        format_func=labels.__getitem__,
        width=500,
    )
