"""The items that a page compares: samples, or records whose views are taken together."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from laidline.analysis import matching, sheets
from laidline.cache import derived
from laidline.domain.collection import Collection
from laidline.domain.column import Column
from laidline.domain.filters import Filters
from laidline.domain.listing import Item, Listing
from laidline.domain.positions import Mask, Positions
from laidline.domain.records import Record, Sample
from laidline.errors import LaidlineError
from laidline.methods.base import Distances, Method, Vectors, fingerprint
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, spaces

COLLECTION = "collection"


class Unit(NamedTuple):
    """One item of a panel."""

    listing: Listing
    record: Record
    samples: Sequence[Sample]

    @property
    def item(self) -> Item:
        return Item(self.record, self.samples[0])

    @property
    def label(self) -> str:
        alone = len(self.samples) < len(self.listing.samples_of[self.record.id])
        return (
            f"{self.record.id} · {self.samples[0].view or self.samples[0].file}"
            if alone
            else self.record.id
        )


def fit_together(one: Collection, other: Collection) -> bool:
    """Equal scale and window. Simulated papers never mix with real ones."""
    a, b = one.frame, other.frame
    if not (a and b) or one.simulated != other.simulated:
        return False
    same_scale = (
        a.um_per_px == b.um_per_px if a.um_per_px and b.um_per_px else a.has_size(b.width, b.height)
    )
    return same_scale and (a.window_px, a.reduction) == (b.window_px, b.reduction)


@dataclass(frozen=True, eq=False)
class Panel:
    listings: Sequence[Listing]
    choice: methods.Choice
    method: Method
    vectors: Vectors
    """One row a sample: the first collection's, then the second's."""
    by_record: bool

    @cached_property
    def units(self) -> list[Unit]:
        if not self.by_record:
            return [
                Unit(one, one.records[s.record], (s,)) for one in self.listings for s in one.samples
            ]
        return [
            Unit(one, record, one.samples_of[id])
            for one in self.listings
            for id, record in one.records.items()
            if id in one.samples_of
        ]

    def __len__(self) -> int:
        return len(self.units)

    @cached_property
    def layout(self) -> sheets.Layout:
        numbers = np.repeat(np.arange(len(self)), [len(unit.samples) for unit in self.units])
        views = [sample.view for one in self.listings for sample in one.samples]
        return sheets.Layout(numbers, np.array(views, np.str_), len(self))

    @cached_property
    def _firsts(self) -> Positions:
        return np.searchsorted(self.layout.sheets, np.arange(len(self) + 1))

    @cached_property
    def subject(self) -> str:
        """Which collections, under which method, taken how."""
        return repr(
            (
                [one.collection.key for one in self.listings],
                fingerprint(self.method),
                self.by_record,
            )
        )

    @cached_property
    def version(self) -> tuple[object, ...]:
        return self.subject, *(one.collection.revision for one in self.listings)

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        return self.listings, self.choice.name, self.subject

    @cached_property
    def identities(self) -> list[int]:
        """A number for each unit that changes when any of its windows or views does."""
        texts = ("".join(f"{s.key}{s.window}{s.view}" for s in unit.samples) for unit in self.units)
        return [
            int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest()) for text in texts
        ]

    def unit_of(self, sample_key: int) -> int | None:
        offset = 0
        for one in self.listings:
            if one.has(sample_key):
                return int(self.layout.sheets[offset + one.position(sample_key)])
            offset += len(one.samples)
        return None

    def _samples(self, units: Positions) -> tuple[Positions, sheets.Layout]:
        counts = np.diff(self._firsts)[units]
        numbers = np.repeat(np.arange(len(units)), counts)
        at = np.arange(len(numbers)) + np.repeat(
            self._firsts[units] - counts.cumsum() + counts, counts
        )
        return at, sheets.Layout(numbers, self.layout.views[at], len(units))

    def from_query(self, vectors: Vectors, views: Sequence[str]) -> Distances:
        """From one sheet, which need not be stored, to every unit."""
        distances = self.method.distances(vectors, self.vectors)
        if not self.by_record:
            return np.asarray(distances.min(0))
        return matching.to_sheets(distances, views, self.layout)

    def block(self, rows: Positions, columns: Positions | None = None) -> Distances:
        """NaN between records that share no view."""
        if not self.by_record:
            return self.method.distances(
                self.vectors[rows], self.vectors if columns is None else self.vectors[columns]
            )
        down, own = self._samples(rows)
        across, other = self._samples(np.arange(len(self)) if columns is None else columns)
        distances = self.method.distances(self.vectors[down], self.vectors[across])
        return sheets.root_mean_square(sheets.by_view(distances, own, other))

    @property
    def fields(self) -> list[str]:
        names = dict.fromkeys(name for one in self.listings for name in one.fields)
        usable = [name for name in names if not (self.by_record and name == "view")]
        return [COLLECTION] * (len(self.listings) > 1 and COLLECTION not in names) + usable

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {}

    def column(self, name: str) -> Column:
        def cell(unit: Unit) -> str:
            if name == COLLECTION and name not in unit.listing.fields:
                return unit.listing.collection.name
            return unit.listing.cell(unit.item, name) if name in unit.listing.fields else ""

        if name not in self._columns:
            self._columns[name] = Column([cell(unit) for unit in self.units])
        return self._columns[name]

    def numbers(self, name: str) -> Distances | None:
        """A date or a numeric field, as one number a unit."""
        parts = [one.middles(name) if name in one.fields else None for one in self.listings]
        if all(part is None for part in parts):
            return None
        own = [
            np.full(len(one.samples), np.nan) if part is None else part[: len(one.samples)]
            for one, part in zip(self.listings, parts, strict=True)
        ]
        return np.concatenate(own)[self._firsts[:-1]]

    def passing(self, filters: Filters) -> Mask:
        """Fields filter the first collection; a selection, both. A record passes with any view."""
        each = [filters, *[Filters(samples=filters.samples)] * (len(self.listings) - 1)]
        masks = [
            one.passing(f)[: len(one.samples)] for one, f in zip(self.listings, each, strict=True)
        ]
        return np.asarray(np.logical_or.reduceat(np.concatenate(masks), self._firsts[:-1]))


def panel(
    ctx: Context,
    collections: Sequence[str],
    method: str | None = None,
    by_record: bool = False,
    progress: Progress = silent,
) -> Panel:
    first = spaces.space(ctx, collections[0], method, progress)
    others = [
        spaces.space(ctx, name, first.choice.name, progress, fitted_to=collections[0])
        for name in collections[1:]
    ]
    if not all(
        fit_together(first.listing.collection, other.listing.collection) for other in others
    ):
        raise LaidlineError("Only collections of equal scale and window can be shown together.")
    return _panel([first, *others], by_record)


@derived
def _panel(parts: Sequence[spaces.Space], by_record: bool) -> Panel:
    first = parts[0]
    vectors = np.concatenate([part.vectors for part in parts]) if parts[1:] else first.vectors
    return Panel([part.listing for part in parts], first.choice, first.method, vectors, by_record)
