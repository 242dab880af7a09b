"""Choose the height at which a tree of prints is cut, where no references can say."""

from dataclasses import dataclass

import numpy as np

from laidline.domain.arrays import Floats, Positions

LEAST_GAP = 0.2
WIDEST_GAP = 0.5
"""The logarithm of how much later a group joins others than it formed. Under the first it is no
group, and past the second it is no more plainly one."""
PRECISION = 0.95
HEADROOM = 1.2
"""The next group of one paper may be somewhat looser than the loosest that was seen."""


def _above(height: float, joins: Floats) -> float:
    """Return the height halfway to the next of some joins, but at most `HEADROOM` times itself."""
    next_join = joins[joins > height].min(initial=np.inf)
    return float(min((height + next_join) / 2, HEADROOM * height))


def suggested(tree: Floats) -> float:
    """Return the height at which the groups stand most clearly apart from one another.

    Each group scores by the gap between its own height and the next join, and by the square root
    of its size, so that one large group does not outweigh the smaller ones in it. If no cut
    scores, the height is under every join and each item stands alone.
    """
    if not len(tree):
        return 0.0
    count = len(tree) + 1
    heights = tree[:, 2].clip(1e-9)
    children = tree[:, :2].astype(np.intp)
    joined_at = np.full(count + len(tree), heights[-1])
    joined_at[children] = heights[:, None]
    gaps = np.log(joined_at[count:] / heights).clip(0, WIDEST_GAP)
    scores = np.concatenate([np.zeros(count), (gaps - LEAST_GAP) * np.sqrt(tree[:, 3])])
    totals = np.cumsum(scores[count:] - scores[children].sum(1))
    best = int(totals.argmax())
    return _above(heights[best], heights) if totals[best] > 0 else float(tree[0, 2] / 2)


@dataclass(frozen=True, kw_only=True)
class FittedCut:
    """A cut, with how it groups the pairs whose answer is known."""

    height: float
    precision: float
    """Of the known pairs that it puts together, the share that belong together."""
    recall: float
    """Of the known pairs that belong together, the share that it puts together."""


def _known_pairs(tree: Floats, known: Positions) -> Positions:
    """Return (joins, 2): how many known pairs each join puts together, and how many rightly."""
    code_count = int(known.max()) + 1
    members = [np.bincount([code], minlength=code_count)[1:] for code in known]
    counts = []
    for left, right in tree[:, :2].astype(np.intp):
        members.append(members[left] + members[right])
        counts.append((members[left].sum() * members[right].sum(), members[left] @ members[right]))
    return np.array(counts, np.intp).reshape(-1, 2)


def fitted(tree: Floats, known: Positions) -> FittedCut | None:
    """Return the cut that finds the most known pairs while `PRECISION` of them are right.

    `known` has a code for each item, with 0 where its group is unknown. The result is None if no
    cut is right that often.
    """
    joined, right = _known_pairs(tree, known).T
    is_precise = right.cumsum() >= PRECISION * joined.cumsum()
    usable = np.flatnonzero((right > 0) & is_precise)
    if not len(usable):
        return None
    made = slice(usable[-1] + 1)
    sizes = np.bincount(known)[1:]
    return FittedCut(
        height=_above(tree[usable[-1], 2], tree[joined > 0, 2]),
        precision=float(right[made].sum() / joined[made].sum()),
        recall=float(right[made].sum() / (sizes * (sizes - 1) / 2).sum()),
    )
