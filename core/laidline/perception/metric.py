"""A few directions in feature space along which distance follows the judgements.

PCA keeps what varies most, which is not always what people look at. This is not in the paper.
"""

import numpy as np
from scipy.optimize import minimize

from laidline.domain.arrays import Floats
from laidline.perception.splits import Pairs

DIRECTIONS = 8
PENALTY = 0.25
_MAX_PAIRS = 30_000
_MAX_STEPS = 80


def directions(centred: Floats, pairs: Pairs) -> Floats:
    """Return (features, DIRECTIONS) weights W, from (items, features) and their similarities.

    W minimises the mean of (‖(xa − xb)·W‖ − (1 − similarity))², with a ridge penalty. It is sought
    in the span of the judged items, which is smaller than the features' where they are many.
    """
    items = pairs.items
    left, lengths, axes = np.linalg.svd(centred[items], full_matrices=False)
    unit = np.sqrt((lengths**2).sum() / len(items)) or 1.0
    points = left * lengths / unit
    pairs = pairs.at_most(_MAX_PAIRS).along(items)
    differences = pairs.differences(len(items))
    ridge = PENALTY / len(items)

    def cost_and_gradient(flat: Floats) -> tuple[float, Floats]:
        w = flat.reshape(-1, DIRECTIONS)
        gaps = differences @ (points @ w)
        apart = np.sqrt(np.einsum("ij,ij->i", gaps, gaps) + 1e-9)
        errors = apart - (1 - pairs.values)
        cost = (errors**2).mean() + ridge * flat @ flat
        pulls = gaps * (errors / apart)[:, None]
        slope = points.T @ (differences.T @ pulls) / len(pairs)
        return float(cost), 2 * (slope + ridge * w).ravel()

    start = 0.5 * np.eye(len(lengths), DIRECTIONS)
    found = minimize(
        cost_and_gradient,
        start.ravel(),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _MAX_STEPS},
    )
    return np.asarray(axes.T @ found.x.reshape(-1, DIRECTIONS) / unit)
