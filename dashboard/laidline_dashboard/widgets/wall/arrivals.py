"""Uploads and prints, which land on the wall without moving the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from laidline.domain.capture import Capture
from laidline.domain.geometry import Scale
from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record, Sample
from laidline.workflows.explore.maps import Map
from laidline.workflows.explore.wall import closest
from laidline.workflows.measuring import captures
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import TextureRuler
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import explained, plain
from laidline_dashboard.widgets.explore.scope import Scope
from laidline_dashboard.widgets.identify import queries, query_sources
from laidline_dashboard.widgets.wall import papers

StoredPrint = tuple[Listing, Record]


@dataclass(frozen=True)
class Asked:
    """What the user wants to see among the papers."""

    uploads: Sequence[query_sources.Source]
    print: StoredPrint | None


def _prints(chosen: Scope) -> dict[str, StoredPrint]:
    """Return the prints that are not on the map already, by key. Real and simulated never mix."""
    homes = [
        chosen.ctx.listing(each.name)
        for each in chosen.ctx.collections()
        if each.of_prints
        and each.simulated == chosen.first.collection.simulated
        and each.name not in chosen.names
    ]
    return {record.key: (home, record) for home in homes for record in home.records.values()}


def ask(chosen: Scope, *, takes_images: bool) -> Asked:
    """Draw the menu that takes uploads, and the choice of a print."""
    prints = _prints(chosen)
    if not (takes_images or prints):
        return Asked([], None)
    key = url.get("print") if url.get("print") in prints else None
    labels = {key: f"{own.id} · {home.collection.name}" for key, (home, own) in prints.items()}
    with st.popover("Place", icon=":material/add_location_alt:", key="wall.place"):
        uploads = query_sources.from_uploads("Place an image") if takes_images else []
        if prints:
            st.selectbox(
                "Place a print",
                list(prints),
                None,
                url.distinct(labels, labels.get),
                placeholder="Type an id",
                **url.bound("print", key),
            )
    return Asked(uploads, prints[key] if key else None)


def _landed(panel: Panel, card: dict[str, Any], landing: closest.Landing) -> dict[str, Any]:
    return card | {"place": landing.place.tolist(), "closest": papers.cards(panel, landing.closest)}


def _print_card(home: Listing, record: Record) -> dict[str, Any]:
    return papers.card(home, Item(record, next(iter(home.samples_of.get(record.id, ())), None)))


def _source(chosen: Scope, home: Listing, sample: Sample) -> query_sources.Source:
    def cut(listing: Listing, scale: Scale) -> Capture:
        return captures.capture_of_sample(chosen.ctx, listing, home, sample, scale)

    return query_sources.Source(repr(sample), sample.file, cut)


def _by_texture(chosen: Scope, panel: Panel, made: Map, asked: Asked) -> list[dict[str, Any]]:
    sources = list(asked.uploads)
    if asked.print:
        home, record = asked.print
        sources += [_source(chosen, home, each) for each in home.samples_of.get(record.id, ())]
        if record.id not in home.samples_of:
            st.info(f"{plain(record.id)} has no capture yet. Add one in the print's file.")
    landed = []
    for sheet in captures.by_sheet(queries.cut(chosen.first, sources)):
        picture = queries.query_card(chosen.first, sheet[0]).image
        card = {"name": sheet[0].sha256, "title": sheet[0].name, "picture": picture}
        if asked.print and sheet[0].sample:
            card = _print_card(*asked.print)
        landing = closest.of_sheet(chosen.ctx, panel, made, sheet, chosen.filters)
        landed.append(_landed(panel, card, landing))
    return landed


def land(chosen: Scope, panel: Panel, made: Map, asked: Asked) -> list[dict[str, Any]]:
    """Return each arrival with its place and its closest papers, and show why any has none."""
    with explained():
        if isinstance(panel.ruler, TextureRuler):
            return _by_texture(chosen, panel, made, asked)
        if asked.print:
            landing = closest.of_measured(panel, made, *asked.print, chosen.filters)
            return [_landed(panel, _print_card(*asked.print), landing)]
    return []
