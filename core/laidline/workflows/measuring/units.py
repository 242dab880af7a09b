"""The items that a panel compares: single images, or records with all their images."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.domain.listing import Item, Listing
from laidline.domain.records import Record, Sample


class Unit(NamedTuple):
    """One point of a map, or one row of a heatmap."""

    listing: Listing
    record: Record
    samples: Sequence[Sample]
    """Empty for a record that is known by its measurements alone."""
    row: int
    """Its first place in `listing.items`. Its other samples follow directly."""

    @property
    def item(self) -> Item:
        """Its record, with its first image if it has one."""
        return self.listing.items[self.row]

    @property
    def file(self) -> str:
        """The name of its first image, or nothing."""
        return self.samples[0].file if self.samples else ""

    @property
    def record_key(self) -> tuple[int, str]:
        """What tells its record from those of all collections."""
        return self.listing.collection.key, self.record.id

    @property
    def label(self) -> str:
        """The record's id, with the view or file if this is only one of the record's images."""
        if len(self.samples) == len(self.listing.samples_of.get(self.record.id, ())):
            return self.record.id
        return f"{self.record.id} · {self.samples[0].view or self.file}"


def of_samples(listing: Listing) -> list[Unit]:
    """Return one unit for each image, in the order of `listing.samples`."""
    return [
        Unit(listing, listing.records[sample.record], (sample,), row)
        for row, sample in enumerate(listing.samples)
    ]


def of_records(listing: Listing) -> list[Unit]:
    """Return one unit for each record, in the catalogue's order."""
    first_rows: dict[str, int] = {}
    for row, item in enumerate(listing.items):
        first_rows.setdefault(item.record.id, row)
    return [
        Unit(listing, record, listing.samples_of.get(id, ()), first_rows[id])
        for id, record in listing.records.items()
    ]
