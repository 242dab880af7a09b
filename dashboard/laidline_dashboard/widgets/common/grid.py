"""Thumbnails as cards. A click opens the sample; a tick selects it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from laidline.domain.listing import Item, Listing
from laidline.domain.measurements import Glyph
from laidline.domain.records import Sample
from laidline.figures.glyph import glyph_svg
from laidline.workflows.measuring.glyphs import glyph
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common.component import component

GLYPH_KEY = (
    "Each petal is one measurement: the longer, the higher among the collection's papers. "
    "The centre has the paper's colour."
)
QUERY_GLYPH_KEY = f"{GLYPH_KEY} The black lines are this paper's."


class Mark(StrEnum):
    """What a frame round a card means. Each has its own line and colour, and this word on it."""

    MATCH = "✓ match"
    KNOWN = "= known"
    """The catalogue says that it is the query's paper, whatever the method finds."""
    DOUBT = "? doubtful"
    THIS = "this one"
    """The paper that the page is about, with which the others are compared."""


@dataclass(frozen=True)
class Card:
    """One square picture with a few words under it."""

    image: str = ""
    """The picture's address."""
    title: str = ""
    lines: Sequence[str] = ()
    figure: str = ""
    """A number beside the title, such as a distance."""
    badge: str = ""
    href: str = ""
    keys: Sequence[int] = ()
    """The samples that ticking it selects."""
    mark: Mark | None = None
    width_mm: float | None = None
    """Draws a scale bar."""
    left_out: Sequence[tuple[float, float, float]] = ()
    """Squares to shade: left, top and side, as shares of the picture."""
    glyph: Glyph | None = None
    """Stands in for a missing picture, or else lies in its corner."""
    query_glyph: Glyph | None = None
    """Is laid over `glyph`."""


def pictures_of(listing: Listing, sample: Sample) -> str:
    """Return the address under which a sample's pictures are served."""
    return f"pictures/{listing.collection.key}/{sample.key}"


def thumbnail_url(listing: Listing, sample: Sample) -> str:
    """Return the address of a sample's thumbnail. It changes when the window does."""
    return f"{pictures_of(listing, sample)}/thumbnail?v={sample.window[:16]}"


def window_url(listing: Listing, sample: Sample) -> str:
    """Return the address of a sample's window at full size."""
    return f"{pictures_of(listing, sample)}/window?v={sample.window[:16]}"


def inline(content: bytes, kind: str = "jpeg") -> str:
    """Return an address that holds a picture, as for an upload that nobody else may ask for."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def card(listing: Listing, item: Item, lines: int = 2, **changes: Any) -> Card:
    """Return the card of a sample, or of a record without an image, with any `changes` to it."""
    record, sample = item
    captions = listing.captions_of(record)
    values = [captions[name] for name in listing.headline if name in captions]
    where = {"s": sample.key} if sample else {"r": record.id}
    href = pages.address("sample", c=listing.collection.name, **where)
    if listing.collection.of_prints:
        href = pages.address("print", **pages.to_print(listing.collection, record))
    made = Card(
        image=thumbnail_url(listing, sample) if sample else "",
        title=f"{record.id} · {sample.view}" if sample and sample.view else record.id,
        lines=[*values[:1], " · ".join(values[1:])][:lines],
        href=href,
        keys=[sample.key] if sample else [],
        glyph=None if sample else glyph(listing, record),
    )
    return replace(made, **changes)


def _for_browser(shown: Card) -> dict[str, Any]:
    """Return a card as plain data, with its two glyphs drawn as one picture."""
    data = {name: value for name, value in vars(shown).items() if name != "query_glyph"}
    data["look"] = shown.mark and shown.mark.name.lower()
    if shown.glyph:
        svg = glyph_svg(shown.glyph, shown.query_glyph, labelled=not shown.image)
        data["glyph"] = inline(svg.encode(), "svg+xml")
        data["glyph_key"] = QUERY_GLYPH_KEY if shown.query_glyph else GLYPH_KEY
    return data


def grid(
    cards: Sequence[Card],
    key: str,
    columns: int,
    *,
    selectable: bool = True,
    card_px: int | None = None,
) -> None:
    """Show cards of one size, `columns` across, or fewer on a phone.

    With `card_px` they have that size instead, and as many stand in a row as fit.
    """
    shown = {sample_key for each in cards for sample_key in each.keys}

    def keep_the_ticks() -> None:
        ticked = st.session_state[key].get("ticked")
        if ticked is not None:
            state.select((state.selection() - shown) | (set(ticked) & shown))

    data = {
        "cards": [_for_browser(each) for each in cards],
        "columns": columns,
        "card_px": card_px,
        "selected": sorted(state.selection() & shown) if selectable else None,
    }
    result = component("grid")(
        data=data, key=key, on_ticked_change=keep_the_ticks, on_opened_change=lambda: None
    )
    name, _, query = str(result.get("opened") or "").partition("?")
    if name in pages.PAGES:
        pages.go(name, **parse_qs(query))


def get_ready() -> None:
    """Have the browser load what a grid needs now, while the user is still choosing."""
    with st.container(key="unseen-grid"):
        grid([], "empty", 1)
