"""Run a search on papers whose answer is known, with their group present and left out."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from laidline.analysis import matching, verdicts
from laidline.analysis.retrieval import codes
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.positions import Mask, Positions
from laidline.progress import Progress
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, ranking, vectors
from laidline.workflows.measuring.spaces import Space

BY_RECORD = "id"
"""As a level: a record's repeated captures are its known group."""
MAX_QUERIES = 400


@dataclass(frozen=True)
class Case:
    """Thresholds hold for one of these, one method and one level, and for nothing else."""

    views: tuple[str, ...] = ("",)
    rig: str = ""
    reference_rig: str = ""
    filters: Filters = field(default_factory=Filters)
    turns: bool = True


def level_groups(listing: Listing, level: str) -> Positions:
    if level == BY_RECORD and level not in listing.collection.fields:
        return codes([sample.record for sample in listing.samples])
    return known_groups.known_groups(listing, level)


class Trial:
    def __init__(self, space: Space, level: str, case: Case) -> None:
        listing = space.listing
        self.space, self.case, self.groups = space, case, level_groups(listing, level)
        self._allowed, self._images = (
            ranking.allowed_by(listing, case.filters),
            codes(listing.windows),
        )
        self._by_record = level == BY_RECORD and level not in listing.collection.fields
        rigs = np.array([sample.rig for sample in listing.samples])
        self._findable = self._allowed & (rigs == case.reference_rig)
        members: dict[int, list[int]] = defaultdict(list)
        for at in np.flatnonzero(self._findable).tolist():
            members[int(self.groups[at])].append(at)
        by_group: dict[int, list[list[int]]] = defaultdict(list)
        for query in self._candidates(
            np.flatnonzero((rigs == case.rig) & (np.bincount(self.groups)[self.groups] > 1))
        ):
            if self._can_find(query, np.array(members[int(self.groups[query[0]])], np.intp)):
                by_group[int(self.groups[query[0]])].append(query)
        self.group_count = len(by_group)
        # One from each group in turn, so that a few large groups do not set the thresholds.
        order = np.random.default_rng(0).permutation(len(self.groups))
        ranked = sorted(
            (n, order[group], query)
            for group, own in by_group.items()
            for n, query in enumerate(own)
        )
        self.queries = [query for *_, query in ranked[:MAX_QUERIES]]

    def _candidates(self, positions: Positions) -> list[list[int]]:
        """Sets of one record's samples that have the case's views."""
        layout = self.space.layout
        if set(self.case.views) == {""} and len(self.case.views) == 1:
            return [[at] for at in positions.tolist()]
        own: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for at in positions.tolist():
            own[int(layout.sheets[at])][str(layout.views[at])].append(at)
        sets = []
        for by_view in own.values():
            while True:
                query = [by_view[view].pop(0) for view in self.case.views if by_view[view]]
                if len(query) < len(self.case.views):
                    break
                sets.append(query)
        return sets

    def _own(self, query: list[int], among: Positions) -> Mask:
        sheets = self.space.layout.sheets
        copies = np.isin(self._images[among], self._images[query])
        return copies if self._by_record else copies | (sheets[among] == sheets[query[0]])

    def _can_find(self, query: list[int], members: Positions) -> bool:
        views = self.space.layout.views[members[~self._own(query, members)]]
        return bool(len(views)) and (
            "" in self.case.views or bool(np.isin(views, [*self.case.views, ""]).any())
        )

    @property
    def turned_windows(self) -> list[str]:
        windows, turns = self.space.listing.windows, range(1, 4 if self.case.turns else 1)
        return [f"{windows[at]}@{turn}" for query in self.queries for turn in turns for at in query]

    def run(self, ctx: Context, progress: Progress) -> verdicts.Trials:
        space, views, every, rows = self.space, self.case.views, np.arange(len(self.groups)), []
        turned = np.empty((0, space.vectors.shape[1]), np.float32)
        if self.case.turns:
            turned = vectors.matrix_of(
                ctx, space.listing, space.method, progress, self.turned_windows
            )
        for done, (query, others) in enumerate(
            zip(self.queries, np.split(turned, len(self.queries)), strict=True), 1
        ):
            distances = space.between(
                space.place(
                    np.vstack([space.vectors[query], others]),
                    space.measured.signatures[query * (1 + len(others) // len(query))],
                    space.layout.sheets[query[0]],
                ),
                space.points,
            )
            distances = distances.reshape(-1, len(query), len(every))
            same = self.groups == self.groups[query[0]]
            left = self._allowed & ~self._own(query, every)
            present, absent = (
                matching.best_turn(np.where(mask, distances, np.nan), views, space.layout)[1]
                for mask in (left & (~same | self._findable), left & ~same)
            )
            right = same[np.searchsorted(space.layout.sheets, np.nanargmin(present))]
            rows.append(
                (matching.least(present), matching.least(absent), right, self.groups[query[0]])
            )
            progress("Trying the known groups", done, len(self.queries))
        return verdicts.Trials(*map(np.array, zip(*rows, strict=True)))
