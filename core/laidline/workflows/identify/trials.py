"""Trial searches: a collection's own papers as queries, with their group present or left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import TypeAlias

import numpy as np

from laidline.analysis import matching, neighbours, scaling, verdicts
from laidline.domain.positions import Mask, Positions
from laidline.methods.base import Distances
from laidline.methods.signature import same_capture
from laidline.workflows.measuring import neighbourhood
from laidline.workflows.measuring.spaces import Space

Query: TypeAlias = list[int]
"""The positions of one record's samples, one for each view of a case."""

MOST_QUERIES = 400
LEAST_QUERIES = 100
"""A large collection or a slow method gets fewer trials, so that the first search is quick."""
_BLOCK_PAIRS = 1_000_000
_RECORDS_RESCALED = 12


@dataclass(frozen=True, kw_only=True)
class Case:
    """A kind of search. Thresholds hold for one case and one method, and for nothing else."""

    views: tuple[str, ...] = ("",)
    rig: str = ""
    """The rig of the query."""
    reference_rig: str = ""
    """The rig of the reference that it finds."""


class TrialSearches:
    """The trial searches of one case. `groups` has a number for each sample."""

    def __init__(self, space: Space, case: Case, groups: Positions, *, by_record: bool) -> None:
        """With `by_record`, a record's other captures are what a query should find."""
        self._space = space
        self._case = case
        self._groups = groups
        self._by_record = by_record
        self._sheets = space.layout.sheets
        self._signatures = space.measured.signatures
        self._anchors = neighbourhood.anchors(space.measured)
        rigs = np.array([sample.rig for sample in space.listing.samples])
        self._askable = (rigs == case.rig) & ~self._anchors.copies
        self._findable = (rigs == case.reference_rig) & ~self._anchors.copies
        affordable = space.choice.largest**2 // (40 * len(groups))
        self._most = int(np.clip(affordable, LEAST_QUERIES, MOST_QUERIES))

    def _members(self) -> Iterator[Positions]:
        """Yield each group's samples, in an order that is random but the same every time."""
        order = np.argsort(self._groups, kind="stable")
        starts = np.flatnonzero(np.diff(self._groups[order], prepend=-1))
        ends = [*starts[1:].tolist(), len(order)]
        for number in np.argsort(self._signatures[order[starts], 2], kind="stable"):
            yield order[starts[number] : ends[number]]

    def _queries_among(self, members: Positions) -> list[Query]:
        """Return every set of one record's samples that has the case's views."""
        positions = members[self._askable[members]].tolist()
        if self._case.views == ("",):
            return [[at] for at in positions]
        by_record: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for at in positions:
            by_record[int(self._sheets[at])][str(self._space.layout.views[at])].append(at)
        return [
            list(query)
            for by_view in by_record.values()
            for query in zip(*(by_view[view] for view in self._case.views), strict=False)
        ]

    def _is_own(self, query: Query, among: Positions | slice) -> Mask:
        """Mark the samples that a query must never find: its copies, and usually its record."""
        copies = same_capture(self._signatures[query], self._signatures[among]).any(0)
        if self._by_record:
            return np.asarray(copies)
        return np.asarray(copies | (self._sheets[among] == self._sheets[query[0]]))

    def _has_a_repeat(self, query: Query, members: Positions) -> bool:
        others = members[self._findable[members] & ~self._is_own(query, members)]
        views = set(self._space.layout.views[others].tolist())
        return bool(views if "" in self._case.views else views & {"", *self._case.views})

    def _queries_by_group(self, *, with_repeats: bool) -> Iterator[list[Query]]:
        for members in self._members():
            if with_repeats and len(members) < 2:
                continue
            queries = self._queries_among(members)
            if with_repeats:
                repeated = (query for query in queries if self._has_a_repeat(query, members))
                queries = list(islice(repeated, self._most))
            if queries:
                yield queries

    def queries(self, *, with_repeats: bool) -> list[Query]:
        """Take one query from each group in turn, so that no large group sets the thresholds."""
        by_group = islice(self._queries_by_group(with_repeats=with_repeats), self._most)
        in_turn = (query for turn in zip_longest(*by_group) for query in turn if query)
        return list(islice(in_turn, self._most))

    def groups_of(self, queries: Sequence[Query]) -> Positions:
        """Return the group of each query."""
        return self._groups[[query[0] for query in queries]]

    def _unscaled(self, queries: Sequence[Query]) -> Iterator[tuple[Query, Distances]]:
        """Yield each query with the method's (views, samples) distances from it."""
        vectors = self._space.vectors
        step = max(_BLOCK_PAIRS // len(vectors), 8)
        for start in range(0, len(queries), step):
            some = queries[start : start + step]
            distances = self._space.method.distances(vectors[np.ravel(some)], vectors)
            yield from zip(some, np.split(distances, len(some)), strict=True)

    def _closest(self, unscaled: Distances, left_out: Mask) -> tuple[float, int]:
        """Return the nearest distance and its record, as if `left_out` had never been added."""
        layout = self._space.layout
        views = self._case.views
        distances = np.where(left_out | self._anchors.copies, np.nan, unscaled)
        if not self._space.is_scaled:
            return _least(matching.to_sheets(distances, views, layout), np.arange(layout.count))

        measured = self._space.measured
        anchors = self._anchors.positions
        to_anchors = np.where(left_out[anchors], np.inf, unscaled[:, anchors])
        radii = scaling.nearest_records(to_anchors, self._sheets[anchors]).radii()
        roughly = scaling.scaled(distances, radii, neighbourhood.own_radii(measured))
        near = neighbours.nearest(matching.to_sheets(roughly, views, layout), _RECORDS_RESCALED)
        if not near:
            return np.inf, -1

        # What is left out was also a neighbour of these references, which narrowed their radii.
        at, near_layout = layout.of_sheets(np.array(near))
        gone = self._sheets[left_out]
        near_radii = neighbourhood.own_nearest(measured)[at].radii(without=gone)
        exactly = scaling.scaled(distances[:, at], radii, near_radii)
        return _least(matching.to_sheets(exactly, views, near_layout), np.array(near))

    def absent(self, queries: Sequence[Query]) -> Distances:
        """Return each query's nearest distance with its whole group left out."""
        nearest = []
        for query, unscaled in self._unscaled(queries):
            same_group = self._groups == self._groups[query[0]]
            left_out = self._is_own(query, slice(None)) | same_group
            nearest.append(self._closest(unscaled, left_out)[0])
        return np.array(nearest)

    def present_and_absent(self, queries: Sequence[Query]) -> verdicts.Trials:
        """Search each query twice: with the rest of its group among the references, and without."""
        present = []
        right = []
        for query, unscaled in self._unscaled(queries):
            same_group = self._groups == self._groups[query[0]]
            left_out = self._is_own(query, slice(None)) | (same_group & ~self._findable)
            distance, record = self._closest(unscaled, left_out)
            present.append(distance)
            right.append(bool(same_group[self._sheets == record].any()))
        return verdicts.Trials(
            present=np.array(present),
            absent=self.absent(queries),
            right=np.array(right),
            groups=self.groups_of(queries),
        )


def _least(distances: Distances, records: Positions) -> tuple[float, int]:
    at = np.argmin(np.nan_to_num(distances, nan=np.inf))
    return matching.least(distances), int(records[at])
