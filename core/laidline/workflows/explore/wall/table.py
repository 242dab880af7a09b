"""The one file from which a browser lays out, filters, colours and names a panel's units."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from laidline.analysis.cells import cells
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.workflows.explore.maps import Map
from laidline.workflows.explore.wall import atlases, fields
from laidline.workflows.measuring import glyphs
from laidline.workflows.measuring.panels import Panel

GRID_ASPECT = 2.3
"""The shape of the wall in a laptop's window. On a phone, the grid is stood on end."""
_STEPS = 100_000
"""Places are sent as whole numbers, with this many across the map."""


@dataclass(frozen=True)
class Table:
    """A gzipped JSON file, with a hash of it for its address."""

    content: bytes
    digest: str


def _rows(panel: Panel) -> tuple[Positions, Positions]:
    """Return the units' rows among all the collections' items, and where each unit's start."""
    starts, ends = panel.item_rows
    counts = ends - starts
    firsts = np.concatenate([[0], counts.cumsum()])
    return np.repeat(starts - firsts[:-1], counts) + np.arange(firsts[-1]), firsts


def _places(made: Map) -> dict[str, Any]:
    """The browser puts a later arrival in the same steps, by `origin` and `step`."""
    origin = made.places.min(0)
    step = float(np.ptp(made.places, axis=0).max() or 1) / _STEPS
    return {
        "origin": origin.tolist(),
        "step": step,
        "places": np.rint((made.places - origin) / step).astype(int).ravel().tolist(),
        "cells": cells(made.places, GRID_ASPECT).ravel().tolist(),
    }


def _pictures(panel: Panel) -> dict[str, Any]:
    pages = atlases.every_page(panel.listings)
    slots = {
        key: number * atlases.PAGE_KEYS + at
        for number, page in enumerate(pages)
        for at, key in enumerate(page.keys)
    }
    first = panel.listings[0]
    return {
        "side_px": atlases.side_px(panel.listings),
        "across": atlases.ACROSS,
        "page_size": atlases.PAGE_KEYS,
        "strip_px": atlases.STRIP_PX,
        "window_px": first.collection.frame.window_px if first.collection.frame else 0,
        "window_mm": first.window_mm,
        "pages": [[page.collection, page.number, len(page.keys), page.digest] for page in pages],
        "slots": [slots[unit.samples[0].key] if unit.samples else -1 for unit in panel.units],
    }


def _glyphs(panel: Panel) -> dict[str, Any] | None:
    if all(unit.samples for unit in panel.units):
        return None
    listing = panel.listings[0]
    labels, percentiles, colours = glyphs.of_records(listing, [unit.record for unit in panel.units])
    petals = np.nan_to_num(np.rint(100 * percentiles), nan=-1).astype(int)
    return {"labels": labels, "petals": petals.ravel().tolist(), "colours": colours}


def _contents(panel: Panel, made: Map) -> dict[str, Any]:
    rows, firsts = _rows(panel)
    items = [item for listing in panel.listings for item in listing.items]
    shown = [items[row] for row in rows.tolist()]
    first = panel.listings[0]
    return {
        "collections": [
            {
                "key": listing.collection.key,
                "name": listing.collection.name,
                "simulated": listing.collection.simulated,
                "digest": listing.digest[:16],
            }
            for listing in panel.listings
        ],
        "own_units": sum(unit.listing is first for unit in panel.units),
        "firsts": firsts.tolist(),
        "ids": [record.id for record, _ in shown],
        "files": [sample.file if sample else "" for _, sample in shown],
        "keys": [sample.key if sample else 0 for _, sample in shown],
        "fields": [fields.column(panel, name, rows) for name in fields.names(panel)],
        "shown_fields": panel.fields,
        "headline": first.headline,
        "colour": fields.opening_colour(panel),
        "measured": fields.measured(first),
        "pictures": _pictures(panel),
        "glyphs": _glyphs(panel),
        **_places(made),
    }


@derived
def table(panel: Panel, made: Map) -> Table:
    """Return the table of a panel under a map. It holds no hidden field, whoever asks."""
    text = json.dumps(_contents(panel, made), separators=(",", ":"), allow_nan=False).encode()
    return Table(gzip.compress(text, compresslevel=1), hashlib.sha256(text).hexdigest()[:16])
