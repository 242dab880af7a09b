"""What gives the distances between a panel's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from laidline.analysis.sheet_matrix import between_sheets
from laidline.analysis.sheets import Layout
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.identify.references import Points
from laidline.methods.base import Distances, fingerprint
from laidline.workflows.measuring import measurements, units
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.units import Unit
from laidline.workflows.measuring.vectors import key_of

MEASUREMENTS = "measurements"
"""Stands among the methods' names for comparing records by what was measured on them."""


class Ruler(Protocol):
    """A way to say how far apart any two of its units lie."""

    @property
    def name(self) -> str:
        """The name by which the user chooses it."""

    @property
    def fingerprint(self) -> str:
        """Text that is equal only for rulers that measure alike."""

    @property
    def largest(self) -> int:
        """The most units of which a page compares all pairs while the user waits."""

    @property
    def units(self) -> list[Unit]:
        """All that it can compare."""

    def state_of(self, unit: Unit) -> str:
        """Return text that changes when what is compared of this unit does."""

    def between(self, rows: Positions, columns: Positions) -> Distances:
        """Return the (rows, columns) distances, with NaN where two cannot be compared."""


@dataclass(frozen=True, eq=False)
class TextureRuler:
    """The distances of the one ranking, between images as they were captured.

    The first collection is the neighbourhood against which all distances are scaled.
    """

    spaces: Sequence[Space]
    by_record: bool

    @property
    def space(self) -> Space:
        """The first collection, under the method."""
        return self.spaces[0]

    @property
    def name(self) -> str:
        """The method's name."""
        return self.space.choice.name

    @property
    def fingerprint(self) -> str:
        """The method's fingerprint."""
        return fingerprint(self.space.method)

    @property
    def largest(self) -> int:
        """The most units of which a page compares all pairs while the user waits."""
        return self.space.choice.largest

    @cached_property
    def units(self) -> list[Unit]:
        """The images, or the records that have one: the first collection's, then the second's."""
        units_of = units.of_records if self.by_record else units.of_samples
        return [unit for space in self.spaces for unit in units_of(space.listing) if unit.samples]

    @cached_property
    def points(self) -> Points:
        """One row for each sample, in the order of the units."""
        if len(self.spaces) == 1:
            return self.space.points
        visitors = (self.space.references.place(other.vectors) for other in self.spaces[1:])
        return Points.joined([self.space.points, *visitors])

    @cached_property
    def layout(self) -> Layout:
        """The unit, by number, and the view of each of the points."""
        counts = [len(unit.samples) for unit in self.units]
        views = np.concatenate([space.layout.views for space in self.spaces])
        return Layout(np.repeat(np.arange(len(counts)), counts), views, len(counts))

    def state_of(self, unit: Unit) -> str:
        """Return text that changes when any of the unit's windows or views does."""
        return "".join(
            f"{sample.key}{key_of(sample, self.space.method)}{sample.view}"
            for sample in unit.samples
        )

    def samples_of(self, numbers: Positions) -> tuple[Points, Layout]:
        """Return the points of some units, with the units numbered as they are given."""
        starts = np.searchsorted(self.layout.sheets, numbers, "left")
        counts = np.searchsorted(self.layout.sheets, numbers, "right") - starts
        owners = np.repeat(np.arange(len(numbers)), counts)
        place_in_unit = np.arange(len(owners)) - np.searchsorted(owners, owners)
        positions = starts[owners] + place_in_unit
        return self.points[positions], Layout(owners, self.layout.views[positions], len(numbers))

    def between(self, rows: Positions, columns: Positions) -> Distances:
        """Return the (rows, columns) distances. Two records that share no view get NaN."""
        if not self.by_record:
            return self.space.between(self.points[rows], self.points[columns])
        row_points, row_layout = self.samples_of(rows)
        column_points, column_layout = self.samples_of(columns)
        distances = self.space.between(row_points, column_points)
        return between_sheets(distances, row_layout, column_layout)


@dataclass(frozen=True, eq=False)
class MeasurementRuler:
    """The distances by thickness, gloss, colour and the like, as a search by them gives them."""

    listing: Listing
    name: str = MEASUREMENTS
    largest: int = 10_000

    @cached_property
    def _measured(self) -> measurements.MeasuredRecords:
        return measurements.measured(self.listing)

    @cached_property
    def _records(self) -> Positions:
        """The place of each unit among all the records."""
        return np.flatnonzero(self._measured.has_any)

    @property
    def fields(self) -> list[str]:
        """The fields that are compared."""
        return self._measured.names

    @property
    def fingerprint(self) -> str:
        """The measured fields, with their settings."""
        return repr([(name, self.listing.setting(name)) for name in self.fields])

    @cached_property
    def units(self) -> list[Unit]:
        """The records on which anything was measured, with or without an image."""
        every = units.of_records(self.listing)
        return [every[at] for at in self._records]

    def state_of(self, unit: Unit) -> str:
        """Return text that changes when any of the record's measurements does."""
        return repr([unit.record.id, *(unit.record.fields.get(name) for name in self.fields)])

    def between(self, rows: Positions, columns: Positions) -> Distances:
        """Return the (rows, columns) distances. A missing value counts as a typical one."""
        return self._measured.between(self._records[rows], self._records[columns])
