"""A map of a panel: fitted once, and then only added to."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.analysis import embedding, matrices, neighbours
from laidline.analysis.retrieval import BLOCK_CELLS
from laidline.cache import derived
from laidline.domain.positions import Mask, Positions
from laidline.methods.base import Distances
from laidline.progress import Progress, silent
from laidline.store import maps
from laidline.workflows.context import Context
from laidline.workflows.measuring.panels import Panel

LANDMARKS = 600
MAX_CLUSTERS = 10
PLACED_AT_MOST = 2000


@dataclass(frozen=True, eq=False)
class Map:
    """One row a unit of the panel."""

    places: Distances
    clusters: Positions
    fitted: Mask
    """False for a unit that came, or changed, after the fit."""
    kept: float
    """The share of true neighbours that are neighbours on the map."""

    def place(self, distances: Distances) -> Distances:
        """Where a query belongs, from its distances to every unit. Nothing else moves."""
        return np.asarray(
            embedding.place(distances[None, self.fitted], self.places[self.fitted])[0]
        )


def _clusters(panel: Panel, landmarks: Positions) -> Positions:
    """Ward's clusters of the landmarks, by true distance. A unit joins its nearest one's."""
    if len(landmarks) < 3:
        return np.ones(len(panel), np.intp)
    linkage = matrices.tree(panel.block(landmarks, landmarks), "ward")
    own = matrices.cut(linkage, min(MAX_CLUSTERS, round((len(panel) / 2) ** 0.5)))
    pieces = np.array_split(np.arange(len(panel)), len(panel) // 1000 + 1)
    return np.concatenate(
        [own[neighbours.smallest(panel.block(p, landmarks), 1)[0][:, 0]] for p in pieces]
    )


def _fitted(panel: Panel, progress: Progress) -> Map:
    every, count = np.arange(len(panel)), min(embedding.NEIGHBOURS, len(panel) - 1)
    landmarks = np.random.default_rng(0).permutation(every)[:LANDMARKS]
    nearest, lengths = neighbours.neighbours(panel.block, every, len(panel), count, progress)
    progress("Laying out the map (the first time takes a minute)", 0, 1)
    if len(panel) <= embedding.SMALL:
        places = embedding.classical(panel.block(every))
    else:
        places = embedding.umap_places(nearest, lengths, panel.block(every, landmarks[:32]))
    return Map(
        places, _clusters(panel, landmarks), every >= 0, embedding.kept_share(places, nearest)
    )


def fit(ctx: Context, panel: Panel, progress: Progress = silent) -> None:
    save(ctx, panel, _fitted(panel, progress))


def save(ctx: Context, panel: Panel, made: Map) -> None:
    arrays = {
        "identities": np.array(panel.identities, np.int64),
        "places": np.ascontiguousarray(made.places),
        "clusters": made.clusters.astype(np.int64),
        "kept": np.array([made.kept]),
    }
    maps.save(
        ctx.workspace, panel.listings[0].collection.key, panel.subject, secrets.token_hex(8), arrays
    )


def load(ctx: Context, panel: Panel) -> Map | None:
    """None if it has yet to be fitted, or if too much has changed since it was."""
    if len(panel) <= embedding.SMALL:
        return _fitted(panel, silent)
    if (stored := maps.load(ctx.workspace, panel.subject)) is None:
        return None

    return _extended(panel, stored)


@derived
def _extended(panel: Panel, stored: Mapping[str, NDArray[Any]]) -> Map | None:
    row_of = {identity: row for row, identity in enumerate(stored["identities"].tolist())}
    rows = np.array([row_of.get(identity, -1) for identity in panel.identities])
    old, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
    if len(new) > min(2 * len(old), PLACED_AT_MOST, panel.choice.largest**2 // len(panel)):
        return None
    places, clusters = stored["places"][rows], stored["clusters"][rows]
    for start in range(0, len(new), step := max(BLOCK_CELLS // len(panel), 1)):
        some = new[start : start + step]
        distances = panel.block(some, old)
        places[some] = embedding.place(distances, places[old])
        clusters[some] = clusters[old][neighbours.smallest(distances, 1)[0][:, 0]]
    return Map(places, clusters, rows >= 0, float(stored["kept"][0]))
