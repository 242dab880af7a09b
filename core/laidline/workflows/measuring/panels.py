"""One or two collections, as the items that a page compares with one another."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from laidline.analysis.retrieval import codes
from laidline.cache import derived
from laidline.domain.arrays import Mask, Positions
from laidline.domain.collection import Collection
from laidline.domain.column import Column
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.text import folded
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.measuring import derived_fields, methods, spaces
from laidline.workflows.measuring.properties import measured_fields
from laidline.workflows.measuring.rulers import MEASUREMENTS, MeasurementRuler, Ruler, TextureRuler
from laidline.workflows.measuring.units import Unit

COLLECTION = "collection"
"""The field that tells two collections apart, unless a catalogue has one of that name."""
_UNIT_BYTES = 300


def fit_together(one: Collection, other: Collection) -> bool:
    """Say whether two collections have one scale and window, and are both real or both not."""
    if one.frame is None or other.frame is None or one.simulated != other.simulated:
        return False
    if one.frame.um_per_px and other.frame.um_per_px:
        same_scale = one.frame.um_per_px == other.frame.um_per_px
    else:
        same_scale = one.frame.has_size(other.frame.width, other.frame.height)
    same_window = one.frame.window_px == other.frame.window_px
    return same_scale and same_window and one.frame.reduction == other.frame.reduction


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel:
    """Units, known by their numbers, with their fields and the distances between them."""

    listings: Sequence[Listing]
    ruler: Ruler
    by_record: bool

    def __len__(self) -> int:
        return len(self.units)

    @property
    def units(self) -> list[Unit]:
        """The first collection's units, and then the second's."""
        return self.ruler.units

    @property
    def method(self) -> str:
        """The name of what gives the distances."""
        return self.ruler.name

    @property
    def texture(self) -> TextureRuler:
        """The ruler, for work that cannot be done without images."""
        if not isinstance(self.ruler, TextureRuler):
            raise LaidlineError("This needs a method that compares images.")
        return self.ruler

    @cached_property
    def subject(self) -> str:
        """Text that says which collections these are, under which method, and taken how."""
        keys = [listing.collection.key for listing in self.listings]
        return repr((keys, self.ruler.fingerprint, self.by_record))

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        parts = self.ruler.spaces if isinstance(self.ruler, TextureRuler) else ()
        return self.listings, self.method, self.subject, parts

    @property
    def blind(self) -> "Panel":
        """The same, with distances that owe nothing to the catalogue's known groups."""
        if not isinstance(self.ruler, TextureRuler):
            return self
        return _of_textures([space.blind for space in self.ruler.spaces], self.by_record)

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes, besides its collections and their vectors."""
        return _UNIT_BYTES * len(self)

    @cached_property
    def identities(self) -> list[int]:
        """A number for each unit, which changes when what is compared of it does."""
        states = (self.ruler.state_of(unit).encode() for unit in self.units)
        return [int.from_bytes(hashlib.blake2b(state, digest_size=7).digest()) for state in states]

    @cached_property
    def records(self) -> Positions:
        """A number for each unit, which is equal for the units of one record."""
        return codes([unit.record_key for unit in self.units])

    @cached_property
    def _unit_by_sample(self) -> dict[int, int]:
        return {sample.key: at for at, unit in enumerate(self.units) for sample in unit.samples}

    def unit_of(self, sample_key: int) -> int | None:
        """Return the unit that holds a sample, or None if it is not here."""
        return self._unit_by_sample.get(sample_key)

    def block(self, rows: Positions, columns: Positions | None = None) -> Distances:
        """Return the distances from some units to others, or to all. NaN means no distance."""
        return self.ruler.between(rows, np.arange(len(self)) if columns is None else columns)

    def to_other_records(self, rows: Positions, columns: Positions) -> Distances:
        """Return a block in which no unit finds its own record, as in a search."""
        distances = self.block(rows, columns)
        distances[self.records[rows, None] == self.records[columns]] = np.nan
        return distances

    @property
    def fields(self) -> list[str]:
        """The fields by which the units may be shown."""
        names = [name for listing in self.listings for name in listing.visible_fields]
        if len(self.listings) > 1:
            names.insert(0, COLLECTION)
        if self.by_record:
            names = [name for name in names if name != "view"]
        return list(dict.fromkeys(names))

    def label(self, name: str) -> str:
        """Return the words under which a field is shown."""
        owners = [listing for listing in self.listings if name in listing.fields]
        return owners[0].label(name) if owners else name

    @derived
    def column(self, name: str) -> Column:
        """Return a field, with one cell for each unit."""
        owners = [listing for listing in self.listings if name in listing.fields]

        def cell(unit: Unit) -> str:
            if unit.listing in owners:
                return unit.listing.cell(unit.item, name)
            return unit.listing.collection.name if name == COLLECTION else ""

        return Column([cell(unit) for unit in self.units])

    @cached_property
    def item_rows(self) -> tuple[Positions, Positions]:
        """Where each unit's items start and end, in the items of all the collections together."""
        offsets = {}
        total = 0
        for listing in self.listings:
            offsets[listing.collection.key] = total
            total += len(listing.items)
        starts = [offsets[unit.listing.collection.key] + unit.row for unit in self.units]
        lengths = [max(len(unit.samples), 1) for unit in self.units]
        return np.array(starts, np.intp), np.add(starts, lengths)

    def numbers(self, name: str) -> Distances | None:
        """Return a date or a numeric field as one number a unit, or None for any other field."""
        parts = []
        for listing in self.listings:
            middles = listing.middles(name) if name in listing.fields else None
            parts.append(np.full(len(listing.items), np.nan) if middles is None else middles)
        starts, _ = self.item_rows
        values = np.concatenate(parts)[starts]
        return values if np.isfinite(values).any() else None

    def passing(self, filters: Filters) -> Mask:
        """Return which units pass. A record passes with any of its images.

        Fields filter the first collection only, and a selection filters both.
        """
        first, *others = self.listings
        masks = [first.passing(filters)]
        masks += [other.passing(Filters(samples=filters.samples)) for other in others]
        passed_so_far = np.concatenate([[0], np.concatenate(masks).cumsum()])
        starts, ends = self.item_rows
        return np.asarray(passed_so_far[ends] > passed_so_far[starts])


def method_names(ctx: Context, listing: Listing) -> list[str]:
    """Return all that can give distances in this collection, its default first."""
    names = []
    if listing.samples:
        names += [methods.choice(ctx, None, listing.collection).name, *methods.choices(ctx)]
    if measured_fields(listing):
        names.append(MEASUREMENTS)
    return list(dict.fromkeys(names))


def method_name(ctx: Context, listing: Listing, typed: str | None) -> str:
    """Return the method that a user means, or the collection's default if none is given."""
    if typed is None and not listing.samples and measured_fields(listing):
        return MEASUREMENTS
    if typed is not None and folded(typed) == MEASUREMENTS:
        return MEASUREMENTS
    return methods.choice(ctx, typed, listing.collection).name


def panel(
    ctx: Context,
    collections: Sequence[str],
    method: str | None = None,
    by_record: bool | None = None,
    progress: Progress = silent,
) -> Panel:
    """Return collections under a method, by default the first one's, measuring what is missing.

    With `by_record` None, records that have several views are taken whole, as a search takes them.
    """
    if method_name(ctx, ctx.listing(collections[0]), method) == MEASUREMENTS:
        if len(collections) > 1:
            raise LaidlineError("Measurements are compared within one collection at a time.")
        return _of_measurements(derived_fields.listing(ctx, collections[0]))
    first = spaces.space(ctx, collections[0], method, progress)
    parts = [first]
    for name in collections[1:]:
        if not fit_together(first.listing.collection, ctx.collection(name)):
            raise LaidlineError("Only collections of equal scale and window can be shown together.")
        parts.append(spaces.space(ctx, name, first.choice.name, progress, fitted_to=collections[0]))
    if by_record is None:
        by_record = any(part.listing.has_views for part in parts)
    return _of_textures(parts, by_record)


@derived
def _of_textures(parts: Sequence[spaces.Space], by_record: bool) -> Panel:
    listings = [part.listing for part in parts]
    return Panel(listings=listings, ruler=TextureRuler(parts, by_record), by_record=by_record)


@derived
def _of_measurements(listing: Listing) -> Panel:
    ruler = MeasurementRuler(listing)
    if not ruler.units:
        raise LaidlineError(
            f'"{listing.collection.name}" has no measurements, such as thickness or gloss.'
        )
    return Panel(listings=[listing], ruler=ruler, by_record=True)
