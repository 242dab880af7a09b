"""Lay items out in a plane, and place later ones without moving the rest."""

import os
import warnings

import numpy as np
from platformdirs import user_cache_path
from scipy.spatial import KDTree

from laidline.analysis.neighbours import Floats, Positions, overlap, smallest

NEIGHBOURS = 15
KEPT_NEIGHBOURS = 10
PLACED_BY = 5
SMALL = 16
"""Up to this many items, classical scaling: UMAP needs more to make sense."""


def filled(distances: Floats) -> Floats:
    """Pairs without a distance count as the farthest."""
    known = np.isfinite(distances)
    return np.where(known, distances, distances[known].max(initial=1.0))


def classical(distances: Floats, dimensions: int = 2) -> Floats:
    """Torgerson's scaling of a square matrix. Exact for up to three items."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, axes = np.linalg.eigh(-centring @ filled(distances) ** 2 @ centring / 2)
    places = (axes * np.sqrt(values.clip(0)))[:, ::-1][:, :dimensions]
    return np.pad(places, ((0, 0), (0, dimensions - places.shape[1])))


def umap_places(nearest: Positions, distances: Floats, to_landmarks: Floats) -> Floats:
    """Seeded UMAP from exact neighbours. The distances to a few landmarks give it its start."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("laidline", False) / "numba"))
    from umap import UMAP  # slow to import, so only ever in a job

    selves = np.arange(len(nearest))[:, None]
    indices = np.hstack([selves, np.where(np.isfinite(distances), nearest, -1)]).astype(np.int32)
    lengths = np.hstack([0.0 * selves, filled(distances)]).astype(np.float32)
    reducer = UMAP(
        n_neighbors=indices.shape[1],
        min_dist=0.5,
        init="pca",
        precomputed_knn=(indices, lengths),
        force_approximation_algorithm=True,  # or it ignores the given neighbours below 4,096 items
        random_state=0,
    )
    start = filled(to_landmarks) + np.random.default_rng(0).normal(0, 1e-9, to_landmarks.shape)
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(reducer.fit_transform(start), np.float64)


def kept_share(places: Floats, nearest: Positions) -> float:
    """The share of each item's true nearest neighbours that are also its nearest on the map."""
    count = min(KEPT_NEIGHBOURS, nearest.shape[1])
    if not count:
        return 1.0
    return float(overlap(nearest[:, :count], KDTree(places).query(places, count + 1)[1]).mean())


def place(distances: Floats, places: Floats) -> Floats:
    """For each row, beside the weighted medoid of its nearest on the map.

    A mean could fall in the empty space between two clusters.
    """
    nearest, lengths = smallest(distances, min(PLACED_BY, len(places)))
    weights, spots = 1 / (filled(lengths) + 1e-12), places[nearest]
    apart = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=3)
    medoids = spots[np.arange(len(spots)), (apart * weights[:, None]).sum(2).argmin(1)]
    reach = 0.012 * (np.ptp(places, axis=0).max() or 10.0)
    angle = 1000 * filled(lengths)[:, 0]  # arbitrary, but the item's own: the batch has no say
    return np.asarray(medoids + reach * np.column_stack([np.cos(angle), np.sin(angle)]))
