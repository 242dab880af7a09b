"""What to ask a judge next: the samples least asked about, and now and then another judge's.

The same answers always give the same next question, so a page can be drawn again at any time.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from laidline.domain.judgements import Judgement

BATCH = 12
SHARED_EVERY = 4
"""One pair in so many, and every other batch, is one that another judge has had."""


def _least_asked_first(labels: Sequence[str], asked: Iterable[str], seed: object) -> list[str]:
    counts = Counter(asked)
    rng = np.random.default_rng(zlib.crc32(repr(seed).encode()))
    shuffled = [labels[at] for at in rng.permutation(len(labels))]
    return sorted(shuffled, key=lambda label: counts[label])


def next_pair(
    labels: Sequence[str],
    said: Sequence[Judgement],
    judge: str,
    skipped: Sequence[frozenset[str]] = (),
) -> tuple[str, str] | None:
    """Return the two labels to ask a judge about, or None when no pair is left.

    `said` holds everyone's answers to this question.
    """
    answered = [frozenset((each.a, each.b)) for each in said if each.judge == judge]
    done = {*answered, *skipped}
    if (len(answered) + 1) % SHARED_EVERY == 0:
        known = set(labels)
        for each in said:
            pair = frozenset((each.a, each.b))
            if len(pair) == 2 and pair not in done and pair <= known:
                return each.a, each.b
    asked = [label for each in said for label in (each.a, each.b)]
    asked += [label for pair in skipped for label in pair]
    order = _least_asked_first(labels, asked, seed=(judge, len(done)))
    return next((pair for pair in combinations(order, 2) if frozenset(pair) not in done), None)


def _labels_in(batch: Iterable[Judgement]) -> set[str]:
    return {each.a for each in batch}


def piles_of(batch: Iterable[Judgement]) -> dict[str, list[str]]:
    """Return the labels in each pile of one batch, in the order in which they were placed."""
    piles = defaultdict(list)
    for each in batch:
        piles[each.attribute].append(each.a)
    return dict(piles)


def current_batch(
    labels: Sequence[str], said: Sequence[Judgement], judge: str
) -> tuple[list[Judgement], str]:
    """Return what a judge has placed in their unfinished batch, and the label to place next.

    `said` holds everyone's piles.
    """
    batches = defaultdict(list)
    for each in said:
        batches[each.judge, each.round].append(each)
    own = [batch for (who, _), batch in batches.items() if who == judge]
    others = [batch for (who, _), batch in batches.items() if who != judge]
    size = min(BATCH, len(labels))
    finished = [_labels_in(batch) for batch in own if len(batch) >= size]
    placed = own[-1] if own and len(own[-1]) < size else []
    seen = _labels_in(placed)

    is_turn_to_share = len(finished) % 2 == 0
    if is_turn_to_share:
        known = set(labels)
        for batch in others:
            theirs = _labels_in(batch)
            if len(batch) <= BATCH and theirs not in finished and seen < theirs <= known:
                return placed, next(each.a for each in batch if each.a not in seen)
    asked = [each.a for each in said]
    order = _least_asked_first(labels, asked, seed=(judge, len(finished), len(placed)))
    return placed, next(label for label in order if label not in seen)
