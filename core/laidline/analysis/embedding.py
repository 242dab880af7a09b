"""Lay items out in a plane, and place later ones without moving the rest."""

import os
import warnings

import numpy as np
from platformdirs import user_cache_path
from scipy.spatial import KDTree

from laidline.analysis.neighbours import overlap, smallest
from laidline.domain.arrays import Floats, Positions

NEIGHBOURS = 15
KEPT_NEIGHBOURS = 10
PLACED_BY = 5
SMALL = 16
"""Up to this many items are placed by classical scaling, since UMAP needs more to make sense."""
_OFFSET = 0.012
"""How far from its anchor a later item is put, as a share of the map's width."""


def filled(distances: Floats) -> Floats:
    """Return the distances with each missing one counted as the farthest."""
    known = np.isfinite(distances)
    return np.where(known, distances, distances[known].max(initial=1.0))


def classical(distances: Floats, dimensions: int = 2) -> Floats:
    """Return (items, dimensions) places for a square matrix, by Torgerson's scaling.

    The places keep the distances exactly for up to `dimensions` + 1 items.
    """
    centring = np.eye(len(distances)) - 1 / len(distances)
    products = -centring @ filled(distances) ** 2 @ centring / 2
    variances, axes = np.linalg.eigh(products)
    places = axes * np.sqrt(variances.clip(0))
    largest = places[:, ::-1][:, :dimensions]
    return np.pad(largest, ((0, 0), (0, dimensions - largest.shape[1])))


def landmark_places(to_landmarks: Floats, landmarks: Positions) -> Floats:
    """Return (items, 2) places from each item's distances to a few of the items.

    The landmarks are placed by classical scaling and the rest by triangulation (de Silva and
    Tenenbaum's landmark MDS), so the time grows only in step with the number of items.
    """
    distances = filled(to_landmarks)
    anchors = classical(distances[landmarks])
    squares = distances**2
    centred = squares - squares[landmarks].mean(0)
    return np.asarray(-centred @ np.linalg.pinv(anchors, 1e-6).T / 2)


def _lying_flat(places: Floats) -> Floats:
    """Return the places turned so that they spread most from left to right, as a screen does."""
    centred = places - places.mean(0)
    _, _, axes = np.linalg.svd(centred, full_matrices=False)
    return np.asarray(centred @ axes.T)


def umap_places(nearest: Positions, distances: Floats, to_landmarks: Floats) -> Floats:
    """Return (items, 2) places by a seeded UMAP.

    `nearest` and `distances` are each item's exact neighbours, as (items, count). The distances
    to a few landmarks give the layout its start.
    """
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("laidline", False) / "numba"))
    from umap import UMAP  # slow to import, so only ever in a job

    # UMAP expects each item as its own first neighbour, and -1 for a missing one.
    selves = np.arange(len(nearest))[:, None]
    others = np.where(np.isfinite(distances), nearest, -1)
    indices = np.hstack([selves, others]).astype(np.int32)
    lengths = np.hstack([np.zeros(selves.shape), filled(distances)]).astype(np.float32)
    reducer = UMAP(
        n_neighbors=indices.shape[1],
        min_dist=0.5,
        init="pca",
        precomputed_knn=(indices, lengths),
        force_approximation_algorithm=True,  # or it ignores the given neighbours below 4,096 items
        random_state=0,
    )
    jitter = np.random.default_rng(0).normal(0, 1e-9, to_landmarks.shape)
    with warnings.catch_warnings(action="ignore"):
        places = reducer.fit_transform(filled(to_landmarks) + jitter)
    return _lying_flat(np.asarray(places, np.float64))


def kept_share(places: Floats, nearest: Positions) -> float:
    """Return the share of the items' true nearest neighbours that are also nearest on the map."""
    count = min(KEPT_NEIGHBOURS, nearest.shape[1])
    if not count:
        return 1.0
    _, nearest_on_map = KDTree(places).query(places, count + 1)
    return float(overlap(nearest[:, :count], nearest_on_map).mean())


def place(distances: Floats, places: Floats) -> Floats:
    """Return (new items, 2) places, from the new items' distances to those on the map.

    Each goes beside the weighted medoid of its nearest. Their mean could fall in the empty space
    between two clusters.
    """
    nearest, lengths = smallest(distances, min(PLACED_BY, len(places)))
    lengths = filled(lengths)
    weights = 1 / (lengths + 1e-12)
    spots = places[nearest]
    apart = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=3)
    most_central = (apart * weights[:, None]).sum(2).argmin(1)
    medoids = spots[np.arange(len(spots)), most_central]
    width = np.ptp(places, axis=0).max() or 10.0
    angle = 1000 * lengths[:, 0]  # arbitrary, but the item's own: the batch has no say
    direction = np.column_stack([np.cos(angle), np.sin(angle)])
    return np.asarray(medoids + _OFFSET * width * direction)
