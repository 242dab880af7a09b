"""Fit a learned similarity, and score it both honestly and as the paper does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.matrices import spearman
from laidline.perception import forest, splits
from laidline.perception.splits import Floats, Mask, Pairs, Positions, Split

DIMENSIONS = 25
PAPERS_RUNS = 2
MIN_TEST_PAIRS = 6
PLOTTED = 1500


@dataclass(frozen=True)
class Scored:
    spearman: float | None
    deviation: float | None
    raw_spearman: float | None
    """Of the method's own distance, on the same pairs."""
    plotted: list[tuple[float, float]]
    """Judged and predicted similarity of some test pairs: the paper's Figure 7."""


def fit(
    vectors: NDArray[Any], pairs: Pairs, form: str, dimensions: int
) -> tuple[dict[str, NDArray[Any]], Floats]:
    """The model's arrays, and the residual variances of its PCA."""
    axes, residual = forest.projection(vectors, pairs, form, dimensions)
    return axes | forest.grow(forest.project(axes, vectors), pairs, form), residual


def _run(
    vectors: NDArray[Any], raw: Floats, split: Split, form: str, dimensions: int
) -> Scored | None:
    if min(len(split.test), len(split.train)) < MIN_TEST_PAIRS:
        return None
    model, test = fit(vectors, split.train, form, dimensions)[0], split.test.at_most(20_000)
    points = forest.project(model, vectors)
    predicted = forest.predict(model, points[test.a], points[test.b], form)
    plotted = (
        np.column_stack([test.values, predicted])[:: len(test) // PLOTTED + 1].round(4).tolist()
    )
    deviation = float(np.abs(predicted - test.values).mean())
    return Scored(
        spearman(predicted, test.values),
        deviation,
        spearman(-raw[test.a, test.b], test.values),
        plotted,
    )


def score(
    vectors: NDArray[Any],
    raw: Floats,
    pairs: Pairs,
    families: Positions,
    test: Mask | None,
    form: str,
    dimensions: int,
    tick: Callable[[], None] = lambda: None,
) -> dict[str, Scored]:
    """The mean of the runs on unseen images; and, as in the paper, the best run split by pair."""
    runs: dict[str, list[Scored]] = {splits.IMAGES: [], splits.PAIRS: []}
    for name, each in (
        (splits.IMAGES, splits.by_image(pairs, families, test)),
        (splits.PAIRS, splits.by_pair(pairs, len(vectors), PAPERS_RUNS)),
    ):
        for split in each:
            runs[name] += filter(None, [_run(vectors, raw, split, form, dimensions)])
            tick()
    unseen = runs[splits.IMAGES]
    means = (
        splits.mean_of([getattr(run, part) for run in unseen])
        for part in ("spearman", "deviation", "raw_spearman")
    )
    rho, deviation, raw_rho = means
    best = max(
        runs[splits.PAIRS], key=lambda run: run.spearman or -1, default=Scored(None, None, None, [])
    )
    return {
        splits.IMAGES: Scored(
            rho, deviation, raw_rho, [p for run in unseen for p in run.plotted][:PLOTTED]
        ),
        splits.PAIRS: best,
    }


def from_ratings(ratings: Floats) -> Floats:
    """1 − the normalised distance between rows of ratings. NaN where a rating is missing."""
    apart = np.sqrt(sum((column[:, None] - column) ** 2 for column in ratings.T))
    return np.asarray(1 - apart / (np.fmax.reduce(apart, axis=None) or 1))
