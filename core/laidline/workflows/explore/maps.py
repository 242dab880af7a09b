"""A map of a panel: sketched at once, fitted in a job, and after that only added to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.analysis import embedding, neighbours, trees
from laidline.analysis.retrieval import BLOCK_CELLS
from laidline.cache import derived
from laidline.domain.arrays import Mask, Positions
from laidline.methods.base import Distances
from laidline.progress import Progress, silent
from laidline.store import maps
from laidline.workflows.context import Context
from laidline.workflows.measuring.panels import Panel

LANDMARKS = 32
PLACED_AT_MOST = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """The places of a panel's units, one row each."""

    places: Distances
    fitted: Mask
    """False for a unit that came, or changed, after the fit."""
    kept: float | None
    """The share of true neighbours that are neighbours on the map. A sketch has none."""

    def place(self, distances: Distances) -> Distances:
        """Return where a query belongs, from its distances to every unit. Nothing else moves."""
        spots = embedding.place(distances[None, self.fitted], self.places[self.fitted])
        return np.asarray(spots[0])


def _to_landmarks(panel: Panel) -> tuple[Distances, Positions]:
    """Return every unit's distances to a few units drawn at random, and those units."""
    every = np.arange(len(panel))
    landmarks = np.random.default_rng(0).permutation(every)[:LANDMARKS]
    return panel.block(every, landmarks), landmarks


@derived
def sketch(panel: Panel) -> Map:
    """Return a rough layout that takes a moment, to be shown until the fitted one is ready."""
    places = embedding.landmark_places(*_to_landmarks(panel))
    return Map(places=places, fitted=np.ones(len(panel), bool), kept=None)


def _fitted(panel: Panel, progress: Progress) -> Map:
    every = np.arange(len(panel))
    count = min(embedding.NEIGHBOURS, len(panel) - 1)
    nearest, lengths = neighbours.neighbours(panel.block, every, len(panel), count, progress)
    progress("Laying out the map (the first time takes a minute)", 0, 1)
    if len(panel) <= embedding.SMALL:
        places = embedding.classical(trees.symmetric(panel.block(every)))
    else:
        to_landmarks, _ = _to_landmarks(panel)
        places = embedding.umap_places(nearest, lengths, to_landmarks)
    kept = embedding.kept_share(places, nearest)
    return Map(places=places, fitted=np.ones(len(panel), bool), kept=kept)


def fit(ctx: Context, panel: Panel, progress: Progress = silent) -> None:
    """Lay all the panel's units out afresh, and keep the map."""
    save(ctx, panel, _fitted(panel, progress))


def save(ctx: Context, panel: Panel, made: Map) -> None:
    """Keep a fitted map, in the place of any earlier one of this panel."""
    arrays = {
        "identities": np.array(panel.identities, np.int64),
        "places": np.ascontiguousarray(made.places),
        "kept": np.array([made.kept], np.float64),
    }
    collection = panel.listings[0].collection.key
    maps.save(ctx.workspace, collection, panel.subject, arrays)


def load(ctx: Context, panel: Panel) -> Map | None:
    """Return the fitted map, or None if there is none yet or too much has changed since."""
    if len(panel) <= embedding.SMALL:
        return _fitted(panel, silent)
    stored = maps.load(ctx.workspace, panel.subject)
    return None if stored is None else _extended(panel, stored)


@derived
def _extended(panel: Panel, stored: Mapping[str, NDArray[Any]]) -> Map | None:
    """Return a stored map with the later units placed on it, or None if they are too many."""
    row_of = {identity: row for row, identity in enumerate(stored["identities"].tolist())}
    rows = np.array([row_of.get(identity, -1) for identity in panel.identities])
    fitted = rows >= 0
    old = np.flatnonzero(fitted)
    new = np.flatnonzero(~fitted)
    affordable = panel.ruler.largest**2 // len(panel)
    if len(new) > min(2 * len(old), PLACED_AT_MOST, affordable):
        return None
    places = stored["places"][rows]
    step = max(BLOCK_CELLS // len(panel), 1)
    for start in range(0, len(new), step):
        some = new[start : start + step]
        places[some] = embedding.place(panel.block(some, old), places[old])
    return Map(places=places, fitted=fitted, kept=float(stored["kept"][0]))
