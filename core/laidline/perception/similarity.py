"""Fit a learned similarity, and score it both honestly and as the paper does."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.analysis.matrices import spearman
from laidline.domain.arrays import Floats
from laidline.perception import forest, splits
from laidline.perception.splits import Holdout, Pairs, Split
from laidline.progress import Progress, silent

DIMENSIONS = 25
PAPERS_RUNS = 2
MIN_TEST_PAIRS = 6
MAX_TEST_PAIRS = 20_000
PLOTTED = 1500


@dataclass(frozen=True, kw_only=True)
class SimilarityScore:
    """How well a learned similarity follows the judges. None means too few answers to tell."""

    spearman: float | None = None
    deviation: float | None = None
    """The mean gap between the judged and the predicted similarity."""
    raw_spearman: float | None = None
    """The rank correlation of the method's own distance, on the same pairs."""
    plotted: list[tuple[float, float]] = field(default_factory=list)
    """The judged and the predicted similarity of some test pairs: the paper's Figure 7."""


def fit(
    vectors: NDArray[Any], pairs: Pairs, form: str, dimensions: int
) -> tuple[dict[str, NDArray[Any]], Floats]:
    """Return the model's arrays, and the share of variance left after each axis of its PCA."""
    axes, residual = forest.projection(vectors, pairs, form, dimensions)
    trees = forest.grow(forest.project(axes, vectors), pairs, form)
    return axes | trees, residual


def _run(
    vectors: NDArray[Any], raw: Floats, split: Split, form: str, dimensions: int
) -> SimilarityScore:
    if min(len(split.test), len(split.train)) < MIN_TEST_PAIRS:
        return SimilarityScore()
    model, _ = fit(vectors, split.train, form, dimensions)
    test = split.test.at_most(MAX_TEST_PAIRS)
    points = forest.project(model, vectors)
    predicted = forest.predict(model, points[test.a], points[test.b], form)
    stride = len(test) // PLOTTED + 1
    return SimilarityScore(
        spearman=spearman(predicted, test.values),
        deviation=float(np.abs(predicted - test.values).mean()),
        raw_spearman=spearman(-raw[test.a, test.b], test.values),
        plotted=np.column_stack([test.values, predicted])[::stride].round(4).tolist(),
    )


def score(
    vectors: NDArray[Any],
    raw: Floats,
    pairs: Pairs,
    holdout: Holdout,
    *,
    form: str = forest.SYMMETRIC,
    dimensions: int = DIMENSIONS,
    progress: Progress = silent,
) -> dict[str, SimilarityScore]:
    """Return the mean of the runs on unseen images and, as in the paper, the best split by pair.

    `vectors` is (items, features), and `raw` holds the method's own (items, items) distances.
    """
    by_image = list(splits.by_image(pairs, holdout))
    every_split = [*by_image, *splits.by_pair(pairs, len(vectors), PAPERS_RUNS)]
    runs = []
    for split in every_split:
        runs.append(_run(vectors, raw, split, form, dimensions))
        progress("Learning likeness", len(runs), len(every_split))
    unseen = runs[: len(by_image)]
    mean = SimilarityScore(
        spearman=splits.mean_of(run.spearman for run in unseen),
        deviation=splits.mean_of(run.deviation for run in unseen),
        raw_spearman=splits.mean_of(run.raw_spearman for run in unseen),
        plotted=[point for run in unseen for point in run.plotted][:PLOTTED],
    )
    best = max(runs[len(by_image) :], key=lambda run: run.spearman or -1)
    return {splits.IMAGES: mean, splits.PAIRS: best}


def from_ratings(ratings: Floats) -> Floats:
    """Return (items, items) similarities from (items, attributes) ratings.

    Each is 1 − the distance between two rows, as a share of the largest. It is NaN where a rating
    is missing.
    """
    apart = np.sqrt(sum((column[:, None] - column) ** 2 for column in ratings.T))
    farthest = np.fmax.reduce(apart, axis=None)
    return np.asarray(1 - apart / (farthest or 1))
