"""What a set of judgements can teach, and what it still lacks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from laidline.analysis.judged import Opinions, Places, mean_where_counted
from laidline.domain.arrays import Floats, Positions
from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.errors import LaidlineError
from laidline.perception import ranksvm, similarity
from laidline.perception.splits import MAX_PAIRS, Pairs
from laidline.tables.labels import match_labels
from laidline.tables.matrix import MAX_SIDE
from laidline.workflows.measuring import twins
from laidline.workflows.teach import judgements

MIN_RECORDS = 12
MIN_PAIRS = 60
MIN_COMPARISONS = 30


@dataclass(frozen=True, kw_only=True)
class Targets:
    """What a set of judgements can teach."""

    positions: Positions
    """The samples that were judged. The ends of all pairs count along these."""
    similarity: Pairs | None
    from_ratings: bool
    """The similarity comes from ratings, and not from anyone's judgement of a pair."""
    attributes: dict[str, Pairs]
    lacking: list[str]
    """A sentence for each thing that cannot be learned yet, saying what it needs."""

    @property
    def is_empty(self) -> bool:
        """Whether nothing at all can be learned yet."""
        return self.similarity is None and not self.attributes


def _judged_pairs(matrix: Floats) -> Pairs:
    a, b = np.nonzero(np.triu(np.isfinite(matrix), 1))
    return Pairs(a, b, matrix[a, b]).at_most(MAX_PAIRS)


def _mean_ratings(said: Sequence[Judgement], places: Places, size: int) -> dict[str, Floats]:
    """Return each attribute's (size,) mean ratings, with NaN for a sample that has none."""
    totals: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
    for each in said:
        if each.task == Task.RATING:
            rated = list(places.get(each.a, ()))
            totals[each.attribute][rated] += each.value
            counts[each.attribute][rated] += 1
    return {name: mean_where_counted(totals[name], counts[name]) for name in totals}


def _comparisons(said: Sequence[Judgement], places: Places) -> dict[str, Pairs]:
    """Return the answers to "which is more…", by attribute."""
    compared: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
    for each in said:
        if each.task == Task.MORE:
            for a, b in product(places.get(each.a, ()), places.get(each.b, ())):
                compared[each.attribute].append((a, b, each.value))
    found = {}
    for name, triples in compared.items():
        firsts, seconds, values = zip(*triples, strict=True)
        found[name] = Pairs(np.array(firsts), np.array(seconds), np.array(values))
    return found


def _need_for_records(pairs: Pairs, families: Positions) -> str | None:
    count = len(np.unique(families[pairs.items]))
    if count < MIN_RECORDS:
        return f"judgements of {MIN_RECORDS - count} more records"
    return None


def _need_of_similarity(pairs: Pairs, families: Positions) -> str | None:
    if len(pairs) < MIN_PAIRS:
        return f"{MIN_PAIRS - len(pairs)} more judged pairs (a batch of piles gives 66)"
    if not np.ptp(pairs.values):
        return "some answers that differ"
    return _need_for_records(pairs, families)


def _need_of_attribute(pairs: Pairs, families: Positions) -> str | None:
    if len(pairs) < MIN_COMPARISONS:
        return f"{MIN_COMPARISONS - len(pairs)} more comparisons"
    if not pairs.values.any():
        return "some answers that differ"
    return _need_for_records(pairs, families)


def targets(listing: Listing, said: Sequence[Judgement]) -> Targets:
    """Return what can be learned from these judgements of a collection."""
    matched = match_labels(listing, judgements.labels_of(said)).positions
    positions = np.unique([at for own in matched.values() for at in own]).astype(np.intp)
    if len(positions) > MAX_SIDE:
        raise LaidlineError(
            f"Learning is limited to {MAX_SIDE:,} judged images, and there are {len(positions):,}."
        )
    places = {label: np.searchsorted(positions, own).tolist() for label, own in matched.items()}
    families = twins.sheets_of_samples(listing)[positions]
    ratings = _mean_ratings(said, places, len(positions))

    alike = _judged_pairs(Opinions(said, places, len(positions)).pooled())
    from_ratings = not len(alike) and bool(ratings)
    if from_ratings:
        alike = _judged_pairs(similarity.from_ratings(np.column_stack(list(ratings.values()))))
    alike = alike[families[alike.a] != families[alike.b]]
    similarity_needs = _need_of_similarity(alike, families)
    lacking = [f"Learning likeness needs {similarity_needs}."] if similarity_needs else []

    compared = {name: ranksvm.from_ratings(values) for name, values in ratings.items()}
    compared |= _comparisons(said, places)
    attributes = {}
    for name, pairs in compared.items():
        need = _need_of_attribute(pairs, families)
        if need:
            lacking.append(f'"{name}" needs {need}.')
        else:
            attributes[name] = pairs
    return Targets(
        positions=positions,
        similarity=None if similarity_needs else alike,
        from_ratings=from_ratings,
        attributes=attributes,
        lacking=lacking,
    )
