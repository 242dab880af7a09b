"""Distances between sheets that were captured in several views."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from laidline.domain.arrays import Floats, Positions


@dataclass(frozen=True, eq=False)
class Layout:
    """For each of some samples, its view and the number of the sheet that it belongs to."""

    sheets: Positions
    views: NDArray[np.str_]
    count: int
    _runs: dict[str, tuple[Positions, Positions, Positions]] = field(default_factory=dict)

    @cached_property
    def known_views(self) -> set[str]:
        """Every view that some sample has."""
        return set(np.unique(self.views).tolist())

    def of_sheets(self, numbers: Positions) -> tuple[Positions, "Layout"]:
        """Return the samples of some sheets, and their layout with those sheets in that order."""
        starts = np.searchsorted(self.sheets, numbers)
        counts = np.searchsorted(self.sheets, numbers, side="right") - starts
        own = np.repeat(np.arange(len(numbers)), counts)
        at = np.arange(len(own)) + (starts - counts.cumsum() + counts)[own]
        return at, Layout(own, self.views[at], len(numbers))

    def nearest(self, distances: Floats, view: str) -> Floats:
        """Reduce (rows, samples) to (rows, sheets): each sheet's closest in that view, or NaN.

        A capture whose view is not stated may be of any view, on either side.
        """
        if view not in self._runs:
            at = np.flatnonzero((self.views == view) | (self.views == "") | (view == ""))
            at = at[np.argsort(self.sheets[at], kind="stable")]
            self._runs[view] = (at, *np.unique(self.sheets[at], return_index=True))
        at, sheets, starts = self._runs[view]
        if len(at) == len(sheets) == self.count == distances.shape[1]:
            return distances[:, at]
        closest = np.full((len(distances), self.count), np.nan)
        if len(at):
            closest[:, sheets] = np.fmin.reduceat(distances[:, at], starts, axis=1)
        return closest


def root_mean_square(per_view: Floats) -> Floats:
    """Reduce (rows, views, columns) over the views that two sheets share. NaN if there is none."""
    if per_view.shape[1] == 1:
        return per_view[:, 0]
    shared = np.isfinite(per_view).sum(1)
    total = np.nansum(per_view**2, axis=1)
    return np.asarray(np.sqrt(np.where(shared, total, np.nan) / np.maximum(shared, 1)))
