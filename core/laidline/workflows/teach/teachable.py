"""What an assessment can teach, and what it still lacks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis.judged import Opinions
from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.perception import ranksvm, similarity
from laidline.perception.splits import Pairs
from laidline.tables.labels import match_labels
from laidline.tables.matrix import MAX_SIDE
from laidline.workflows.measuring import known_groups
from laidline.workflows.teach import judgements

MIN_SAMPLES, MIN_PAIRS, MIN_COMPARISONS = 12, 60, 30


@dataclass(frozen=True)
class Targets:
    """What an assessment can teach. Pairs count along `positions`, the samples that were judged."""

    positions: Positions
    similarity: Pairs | None
    derived: bool
    """The similarity comes from ratings, not from anyone's judgement of a pair."""
    attributes: dict[str, Pairs]
    lacking: list[str]


def _upper(matrix: Distances) -> Pairs:
    a, b = np.nonzero(np.triu(np.isfinite(matrix), 1))
    return Pairs(a, b, matrix[a, b]).at_most(200_000)


def _lack(what: str, pairs: Pairs, families: Positions, least: int, noun: str) -> str | None:
    if (count := len(np.unique(families[pairs.items]))) < MIN_SAMPLES and len(pairs) >= least:
        return f"{what} needs judgements of {MIN_SAMPLES - count} more records."
    if len(pairs) < least:
        return f"{what} needs {least - len(pairs)} more {noun}."
    varied = np.ptp(pairs.values) if least == MIN_PAIRS else pairs.values.any()
    return None if varied else f"{what} needs some answers that differ."


def targets(listing: Listing, said: Sequence[Judgement]) -> Targets:
    matched = match_labels(listing, judgements.labels_of(said)).positions
    positions = np.unique([at for own in matched.values() for at in own]).astype(np.intp)
    if len(positions) > MAX_SIDE:
        raise LaidlineError(
            f"Learning is limited to {MAX_SIDE:,} judged images, and there are {len(positions):,}."
        )
    places = {label: np.searchsorted(positions, own).tolist() for label, own in matched.items()}
    compared: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    rated: dict[str, Distances] = defaultdict(lambda: np.zeros((2, len(positions))))
    for j in said:
        if j.task == Task.MORE:
            compared[j.attribute] += [
                (a, b, j.value) for a in places.get(j.a, ()) for b in places.get(j.b, ())
            ]
        elif j.task == Task.RATING:
            rated[j.attribute][:, places.get(j.a, [])] += np.array([[j.value], [1]])
    ratings = {
        name: np.where(count, total, np.nan) / np.maximum(count, 1)
        for name, (total, count) in rated.items()
    }
    attributes = {name: ranksvm.from_ratings(values) for name, values in ratings.items()}
    attributes |= {
        name: Pairs(*map(np.array, zip(*own, strict=True))) for name, own in compared.items() if own
    }

    alike = _upper(Opinions(said, places, len(positions)).pooled())
    if derived := not len(alike) and bool(ratings):
        alike = _upper(similarity.from_ratings(np.column_stack(list(ratings.values()))))
    families = known_groups.families(listing)[positions]
    alike = alike[families[alike.a] != families[alike.b]]
    lacks = {
        name: _lack(f'"{name}"', pairs, families, MIN_COMPARISONS, "comparisons")
        for name, pairs in attributes.items()
    }
    lack = _lack(
        "A similarity", alike, families, MIN_PAIRS, "judged pairs (a batch of piles gives 66)"
    )
    usable = {name: pairs for name, pairs in attributes.items() if not lacks[name]}
    return Targets(
        positions,
        None if lack else alike,
        derived,
        usable,
        list(filter(None, [lack, *lacks.values()])),
    )
