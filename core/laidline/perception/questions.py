"""What to ask a judge next: the samples least asked about, and now and then another judge's."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from laidline.domain.judgements import Judgement

BATCH = 12
SHARED_EVERY = 4
"""One pair in so many, and every other batch, is one that another judge has had."""


def _least_asked(labels: Sequence[str], said: Sequence[Judgement], seed: object) -> list[str]:
    counts = Counter(label for j in said for label in (j.a, j.b))
    order = np.random.default_rng(zlib.crc32(repr(seed).encode())).permutation(len(labels))
    return sorted((labels[n] for n in order), key=counts.__getitem__)


def next_pair(
    labels: Sequence[str],
    said: Sequence[Judgement],
    judge: str,
    skipped: Sequence[frozenset[str]] = (),
) -> tuple[str, str] | None:
    """`said` holds everyone's answers to this question. The same answers give the same pair."""
    own = [frozenset((j.a, j.b)) for j in said if j.judge == judge]
    done, known = {*own, *skipped}, set(labels)
    if len(own) % SHARED_EVERY == SHARED_EVERY - 1:
        for j in said:
            if frozenset((j.a, j.b)) not in done and {j.a, j.b} <= known:
                return j.a, j.b
    passed = [Judgement("", "", a, b) for a, b in map(sorted, skipped)]
    order = _least_asked(labels, [*said, *passed], (judge, len(done)))
    return next((pair for pair in combinations(order, 2) if frozenset(pair) not in done), None)


def current_batch(
    labels: Sequence[str], said: Sequence[Judgement], judge: str
) -> tuple[list[Judgement], str]:
    """What the judge has placed in their unfinished batch, and the sample to place next."""
    rounds, known = defaultdict(list), set(labels)
    for j in said:
        rounds[j.judge, j.round].append(j)
    own = [placed for (who, _), placed in rounds.items() if who == judge]
    finished = [placed for placed in own if len(placed) >= min(BATCH, len(labels))]
    placed = own[-1] if len(own) > len(finished) and own[-1] not in finished else []
    seen, had = {j.a for j in placed}, [{j.a for j in each} for each in finished]
    if len(finished) % 2 == 0:
        for other in (
            each for (who, _), each in rounds.items() if who != judge and len(each) <= BATCH
        ):
            theirs = {j.a for j in other}
            if theirs not in had and seen < theirs <= known:
                return placed, next(j.a for j in other if j.a not in seen)
    order = _least_asked(labels, said, (judge, len(finished), len(placed)))
    return placed, next(label for label in order if label not in seen)
