"""Thumbnails as cards. A click opens the sample; a tick selects it."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from laidline.domain.listing import Item, Listing
from laidline.domain.records import Sample
from laidline_dashboard import pages, state
from laidline_dashboard.widgets.common.component import component


@dataclass(frozen=True)
class Card:
    image: str = ""
    title: str = ""
    lines: Sequence[str] = ()
    figure: str = ""
    badge: str = ""
    href: str = ""
    keys: Sequence[int] = ()
    marked: bool = False
    width_mm: float | None = None
    """Draws a scale bar."""
    left_out: Sequence[tuple[float, float, float]] = ()
    """Squares to shade: left, top and side, as shares of the picture."""


def pictures_of(listing: Listing, sample: Sample) -> str:
    return f"pictures/{listing.collection.key}/{sample.key}"


def thumbnail_url(listing: Listing, sample: Sample) -> str:
    return f"{pictures_of(listing, sample)}/thumbnail?v={sample.window[:16]}"


def window_url(listing: Listing, sample: Sample) -> str:
    return f"{pictures_of(listing, sample)}/window?v={sample.window[:16]}"


def inline(jpeg: bytes) -> str:
    """For an upload, which has no address that anyone else could ask for."""
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def card(listing: Listing, item: Item, lines: int = 2, **changes: Any) -> Card:
    record, sample = item
    values = [record.fields[name] for name in listing.headline if name in record.fields]
    where = {"s": sample.key} if sample else {"r": record.id}
    made = Card(
        image=thumbnail_url(listing, sample) if sample else "",
        title=f"{record.id} · {sample.view}" if sample and sample.view else record.id,
        lines=[*values[:1], " · ".join(values[1:])][:lines],
        href=pages.address("sample", c=listing.collection.name, **where),
        keys=[sample.key] if sample else [],
    )
    return replace(made, **changes)


def grid(cards: Sequence[Card], key: str, columns: int, *, selectable: bool = True) -> None:
    shown = {number for each in cards for number in each.keys}

    def ticked() -> None:
        if (now := st.session_state[key].get("ticked")) is not None:
            state.select(state.selection() - shown | set(now) & shown)

    selected = sorted(state.selection() & shown) if selectable else None
    result = component("grid")(
        data={"cards": [vars(each) for each in cards], "columns": columns, "selected": selected},
        key=key,
        on_ticked_change=ticked,
        on_opened_change=lambda: None,
    )
    name, _, query = str(result.get("opened") or "").partition("?")
    if name in pages.PAGES:
        pages.go(name, **parse_qs(query))
