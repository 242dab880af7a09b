"""Which references look like a paper, and how far they support each answer, such as a year.

An answer's support is its share of the look-alikes, over its share of all the witnesses. So 1 is
no evidence either way, and a period does not win because the collection is rich in it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from laidline.analysis.neighbours import smallest
from laidline.dating.witnesses import Trait, Witnesses, once_each
from laidline.domain.arrays import Floats, Mask, Positions

TREES = 150
_SHARE_OF_PACKAGES = 0.7
"""Each tree is grown on so many of the packages, and the others can be tried on it."""
_LEAST_LEAF_WEIGHT = 1.1
"""Over 1, so that the twins of one period never have a leaf to themselves."""
_CUTS_TRIED = 6
"""A tree tries one cut a column, and stops if none will do. So a few columns are repeated."""
MOST_IN_TREES = 8_000
_NEAREST_IN_TEXTURE = 30
_TEXTURE_POWER = 8
"""A paper at half the distance of a chance likeness counts 256 times as much as one."""
_DISTANCES_AT_ONCE = 1_000_000
NOBODY = -1
"""The package of a paper that is not among the references."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Answers:
    """What the records say to one question: which year, or whether one maker."""

    among: Mask
    """Which records say anything."""
    said: Positions
    """For each record, its row of `affinity`."""
    affinity: Floats
    """(things said, answers): how far each thing that is said speaks for each answer."""
    targets: Floats
    """For each record, the number that the trees learn to tell."""
    periods: Positions
    """Twins count once among the records that are equal in this."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Texture:
    """How the references compare in texture."""

    pictured: Mask
    distances_from: Callable[[Positions], Floats]
    """Gives the distances from some records to all, with NaN where there is no image."""
    most_tried: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Observed:
    """The paper in question."""

    values: Sequence[Floats]
    """One (1, channels) for each trait."""
    texture: Floats | None = None
    """Its distance to each record."""
    is_match: bool = False
    """Whether its texture matches a reference's."""
    package: int = NOBODY
    """If it is itself a reference, its package is hidden, as in a trial."""


def spread_over(places: Positions, periods: Positions, most: int) -> Positions:
    """Return at most `most` of some places, thinning the richest periods first."""
    shuffled = np.random.default_rng(0).permutation(places)
    in_order = shuffled[np.argsort(periods[shuffled], kind="stable")]
    turns = np.arange(len(in_order)) - np.searchsorted(periods[in_order], periods[in_order])
    return np.sort(in_order[np.argsort(turns, kind="stable")[:most]])


def _leaf_share(total_weight: float, numbers: int) -> float:
    """With one or two numbers all trees cut alike, so only larger leaves can smooth out chance."""
    weight = max(_LEAST_LEAF_WEIGHT, total_weight ** (1 / (numbers + 1)) / 3 if numbers else 0)
    return float(min(weight / total_weight, 0.5))


class _Voters:
    """Some records with their weights, whose shares in a paper's likeness give its support."""

    def __init__(self, places: Positions, witnesses: Witnesses, answers: Answers) -> None:
        self.places = places
        self.packages = witnesses.packages[places]
        self.weights = once_each(witnesses.papers[places], answers.periods[places])
        entries = (np.ones(len(places)), (np.arange(len(places)), answers.said[places]))
        self.said = sparse.csr_array(entries, (len(places), len(answers.affinity)))
        usual = self.weights @ self.said @ answers.affinity / self.weights.sum()
        self.relative = answers.affinity / np.maximum(usual, 1e-12)

    def support(self, votes: sparse.csr_array) -> Floats:
        """Return (papers, answers). What the votes leave of 1 speaks for all answers alike."""
        shares = votes.toarray()
        return np.asarray(shares @ self.relative + np.maximum(1 - shares.sum(1), 0)[:, None])


class _Forest:
    """Extra trees, after Geurts and others (2006). Papers in one leaf look alike."""

    def __init__(self, traits: Sequence[Trait], voters: _Voters, targets: Floats) -> None:
        from sklearn import config_context
        from sklearn.tree import ExtraTreeRegressor

        self.voters = voters
        self._is_category = np.concatenate(
            [[each.is_category] * each.values.shape[1] for each in traits]
        )
        self._values = np.hstack([each.values[voters.places] for each in traits])
        self._packages, numbers = np.unique(voters.packages, return_inverse=True)
        lots = np.random.default_rng(0).random((TREES, len(self._packages)))
        self._is_used = lots.argsort(1) < _SHARE_OF_PACKAGES * len(self._packages)
        """(trees, packages)"""
        self._trees = []
        self._orders: list[dict[int, Floats]] = []
        leaves = []
        for number, is_used in enumerate(self._is_used):
            used = np.flatnonzero(is_used[numbers])
            weights = voters.weights[used]
            self._orders.append(self._category_orders(used, weights, targets[used]))
            features = self._features(number, self._values[used])
            tree = ExtraTreeRegressor(
                min_weight_fraction_leaf=_leaf_share(weights.sum(), (~self._is_category).sum()),
                random_state=number,
            )
            with config_context(skip_parameter_validation=True, assume_finite=True):
                tree.fit(features, targets[used], weights, check_input=False)
            self._trees.append(tree.tree_)
            own = tree.tree_.apply(features)
            shares = weights / np.bincount(own, weights)[own]
            shape = (tree.tree_.node_count, len(voters.places))
            leaves.append(sparse.csr_array((shares, (own, used)), shape))
        self._starts = np.cumsum([0, *(each.shape[0] for each in leaves)])
        self.leaves = sparse.vstack(leaves, "csr")
        """(leaves of all the trees, voters): each voter's share of its leaf."""

    def _category_orders(
        self, used: Positions, weights: Floats, targets: Floats
    ) -> dict[int, Floats]:
        """Give each value of a category its mean target, so that a split parts early from late."""
        orders = {}
        for column in np.flatnonzero(self._is_category):
            codes = self._values[used, column].astype(np.intp)
            count = int(self._values[:, column].max()) + 2
            totals = np.bincount(codes, weights * targets, count) + 1e-9 * targets.mean()
            orders[int(column)] = totals / (np.bincount(codes, weights, count) + 1e-9)
        return orders

    def _features(self, tree: int, values: Floats) -> Floats:
        features = values.astype(np.float64)
        for column, order in self._orders[tree].items():
            features[:, column] = order.take(values[:, column].astype(np.intp), mode="clip")
        repeats = math.ceil(_CUTS_TRIED / features.shape[1])
        return np.ascontiguousarray(np.tile(features, repeats), np.float32)

    def reached(self, values: Floats, packages: Positions) -> sparse.csr_array:
        """Return (papers, leaves): where each ends, in the trees that never saw its package."""
        numbers = np.searchsorted(self._packages, packages).clip(max=len(self._packages) - 1)
        is_fair = ~(self._is_used[:, numbers] & (self._packages[numbers] == packages))
        rows = []
        columns = []
        for number, tree in enumerate(self._trees):
            rows.append(np.flatnonzero(is_fair[number]))
            ends = tree.apply(self._features(number, values[rows[-1]]))
            columns.append(self._starts[number] + ends)
        places = (np.concatenate(rows), np.concatenate(columns))
        shares = 1 / is_fair.sum(0)[places[0]]
        return sparse.csr_array((shares, places), (len(values), self._starts[-1]))


class _Surfaces:
    """Papers that are near in texture look alike, and each brings all its twins."""

    def __init__(
        self, witnesses: Witnesses, voters: _Voters, texture: Texture, tried: Positions
    ) -> None:
        self.voters = voters
        self._witnesses = witnesses
        entries = (voters.weights, (witnesses.papers[voters.places], np.arange(len(voters.places))))
        self._twins = sparse.csr_array(entries, (witnesses.papers.max() + 1, len(voters.places)))
        blocks = []
        block_count = len(tried) * len(witnesses.papers) // _DISTANCES_AT_ONCE + 1
        for rows in np.array_split(tried, min(block_count, len(tried))):
            distances = texture.distances_from(rows)
            is_own = witnesses.papers[rows, None] == witnesses.papers
            to_others = np.fmin.reduce(np.where(is_own, np.nan, distances), axis=1)
            blocks.append((*self._nearest(distances, witnesses.packages[rows]), to_others))
        places, near, to_others = map(np.concatenate, zip(*blocks, strict=True))
        usable = to_others[to_others > 0]
        self._by_chance = float(np.median(usable)) if len(usable) else 0.0
        """How near the closest other paper usually lies."""
        self.trials = self._shares(places, near, witnesses.packages[tried])

    def _nearest(self, distances: Floats, packages: Positions) -> tuple[Positions, Floats]:
        distances = np.where(packages[:, None] == self._witnesses.packages, np.nan, distances)
        return smallest(distances, min(_NEAREST_IN_TEXTURE, distances.shape[1]))

    def shares(self, distances: Floats, packages: Positions) -> sparse.csr_array:
        """Return (papers, voters). A paper that nothing is near has little to share out."""
        return self._shares(*self._nearest(distances, packages), packages)

    def _shares(self, places: Positions, near: Floats, packages: Positions) -> sparse.csr_array:
        closeness = np.minimum(self._by_chance / np.maximum(near, 1e-12), 2) ** _TEXTURE_POWER
        papers = self._witnesses.papers[places]
        is_repeat = np.tril(papers[:, :, None] == papers[:, None, :], -1).any(2)
        rows = np.indices(papers.shape)[0]
        entries = (closeness[~is_repeat], (rows[~is_repeat], papers[~is_repeat]))
        by_paper = sparse.csr_array(entries, (len(places), self._twins.shape[0]))
        found = by_paper @ self._twins
        counts = np.diff(found.indptr)
        found.data[self.voters.packages[found.indices] == packages.repeat(counts)] = 0
        found.data /= (found.sum(1) + 1).repeat(counts)
        return found


class Likeness:
    """Finds a paper's look-alikes by some traits, and by texture if that is given.

    `tried` are references that stand in for it, and `trials` is their support for each answer.
    """

    def __init__(
        self,
        witnesses: Witnesses,
        answers: Answers,
        traits: Sequence[Trait],
        texture: Texture | None,
    ) -> None:
        self.among = answers.among & np.all([each.recorded for each in traits], axis=0)
        places = spread_over(np.flatnonzero(self.among), answers.periods, MOST_IN_TREES)
        self.tried = places
        self._forest = None
        self._surfaces = None
        self.trials = np.ones((len(places), answers.affinity.shape[1]))
        if texture:
            pictured = np.flatnonzero(self.among & texture.pictured)
            self.tried = spread_over(pictured, answers.periods, texture.most_tried)
            is_shown = answers.among & witnesses.with_twins(texture.pictured)
            voters = _Voters(np.flatnonzero(is_shown), witnesses, answers)
            self._surfaces = _Surfaces(witnesses, voters, texture, self.tried)
            self.trials = voters.support(self._surfaces.trials @ voters.said)
        if traits:
            voters = _Voters(places, witnesses, answers)
            self._forest = _Forest(traits, voters, answers.targets[places])
            values = np.hstack([each.values[self.tried] for each in traits])
            reached = self._forest.reached(values, witnesses.packages[self.tried])
            self.trials *= voters.support(reached @ (self._forest.leaves @ voters.said))

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes."""
        return self.trials.nbytes + (100 * self._forest.leaves.shape[0] if self._forest else 0)

    def of(self, observed: Observed) -> tuple[Floats, Floats]:
        """Return a paper's support for each answer, and each record's share in its likeness."""
        package = np.array([observed.package])
        parts = []
        if self._forest:
            reached = self._forest.reached(np.hstack(observed.values), package)
            parts.append((self._forest.voters, reached @ self._forest.leaves))
        if self._surfaces and observed.texture is not None:
            shares = self._surfaces.shares(observed.texture[None], package)
            parts.append((self._surfaces.voters, shares))
        support = np.ones(self.trials.shape[1])
        by_record = np.zeros(len(self.among))
        for voters, shares in parts:
            support *= voters.support(shares @ voters.said)[0]
            by_record[voters.places] += shares.toarray()[0]
        return support, by_record
