"""A few directions in feature space along which distance follows the judgements.

PCA keeps what varies most, which is not always what people look at. This is not in the paper.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import coo_array

from laidline.perception.splits import Floats, Pairs

DIRECTIONS = 8
PENALTY = 0.25


def directions(centred: Floats, pairs: Pairs) -> Floats:
    """W that minimises the mean of (‖(xa − xb)·W‖ − (1 − similarity))², with a ridge penalty."""
    items = pairs.items
    left, lengths, axes = np.linalg.svd(centred[items], full_matrices=False)
    unit = np.sqrt((lengths**2).sum() / len(items)) or 1.0
    points, pairs = left * lengths / unit, pairs.at_most(30_000)
    ends = np.searchsorted(items, np.concatenate([pairs.a, pairs.b]))
    signs, rows = np.repeat([1.0, -1.0], len(pairs)), np.tile(np.arange(len(pairs)), 2)
    differences, ridge = coo_array((signs, (rows, ends))).tocsr(), PENALTY / len(items)

    def cost(flat: Floats) -> tuple[float, Floats]:
        w = flat.reshape(-1, DIRECTIONS)
        gaps = differences @ (points @ w)
        apart = np.sqrt(np.einsum("ij,ij->i", gaps, gaps) + 1e-9)
        errors = apart - (1 - pairs.values)
        slope = points.T @ (differences.T @ (gaps * (errors / apart)[:, None])) / len(pairs)
        return float((errors**2).mean() + ridge * flat @ flat), 2 * (slope + ridge * w).ravel()

    start = 0.5 * np.eye(len(lengths), DIRECTIONS)
    found = minimize(cost, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    return np.asarray(axes.T @ found.reshape(-1, DIRECTIONS) / unit)
