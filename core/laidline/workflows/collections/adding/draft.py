"""A collection's records, and the places of its images, as an import would leave them."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import NamedTuple

from laidline.domain.filenames import FileIndex, view_of, without_suffix
from laidline.domain.listing import Listing
from laidline.domain.records import Claim, Record, Sample
from laidline.domain.text import unused
from laidline.tables.cell_merge import united


class Home(NamedTuple):
    """The record that an image belongs to, and which view of it the image is."""

    record: str
    view: str


def free_id(file: str, taken: Container[str]) -> str:
    """Return a file's path without its suffix, unless that is another record's id."""
    bare = without_suffix(file)
    return unused(file, taken) if bare in taken else bare


class Draft:
    """A copy of a collection that can be changed. No change to it loses a field or an image."""

    def __init__(self, listing: Listing) -> None:
        self.stored = {record.key: record for record in listing.records.values()}
        """The records as they are now, by key."""
        self.become(listing.records.values(), listing.samples)

    def become(self, records: Iterable[Record], samples: Iterable[Sample]) -> None:
        """Hold these records and images, in place of all that it held."""
        self.records = {record.id: record for record in records}
        self.homes = {sample.file: Home(sample.record, sample.view) for sample in samples}
        """By the name under which each image is stored."""
        self._ids = {key: id for id, record in self.records.items() for key in record.keys}
        self._files: dict[str, list[str]] = defaultdict(list)
        for file, home in self.homes.items():
            self._files[home.record].append(file)

    def by_key(self, key: str) -> Record | None:
        """Return the record that has this key, or that it has been merged into."""
        record = self.records.get(self._ids.get(key, ""))
        return record if record and key in record.keys else None

    @property
    def new_ids(self) -> dict[str, str]:
        """The id that each renamed or merged record now has, by its stored one."""
        pairs = ((old, self.by_key(key)) for key, old in self.stored.items())
        return {old.id: new.id for old, new in pairs if new and new.id != old.id}

    @property
    def changed(self) -> list[Record]:
        """The records that are new or different, each with the revision that is stored."""
        pairs = [(self.stored.get(record.key), record) for record in self.records.values()]
        return [
            replace(new, revision=old.revision if old else 0) for old, new in pairs if new != old
        ]

    @property
    def gone(self) -> list[Record]:
        """The stored records that it no longer holds, or only as a part of another."""
        kept = {record.key for record in self.records.values()}
        return [record for key, record in self.stored.items() if key not in kept]

    def files_of(self, id: str) -> list[str]:
        """Return the names of a record's images."""
        return list(self._files.get(id, ()))

    def holder(self, file: str) -> Record | None:
        """Return the record of an image, or None for a new image that has none yet."""
        home = self.homes.get(file)
        return self.records[home.record] if home else None

    def waiting_claims(self, id: str) -> list[Claim]:
        """Return a record's claims on files that have not come."""
        named = [claim for claim in self.records[id].claims if claim.file]
        files = self.files_of(id)
        if not named or not files:
            return named
        if {claim.file for claim in named} <= set(files):
            return []
        index = FileIndex(files)
        return [claim for claim in named if not index.find(claim.file)]

    def put(self, record: Record) -> None:
        """Add a record, or replace the one of its id."""
        self.records[record.id] = record
        self._ids.update(dict.fromkeys(record.keys, record.id))

    def place(self, file: str, id: str, stated_view: str = "") -> None:
        """Give an image to a record, which is made if need be. A record it leaves lets go of it."""
        if id not in self.records:
            self.put(Record(id))
        old = self.homes.get(file)
        self.homes[file] = Home(id, stated_view or (old.view if old else view_of(file)))
        if old and old.record == id:
            return
        self._files[id].append(file)
        if old:
            self._files[old.record].remove(file)
            self.drop_claims(old.record, file)

    def drop_claims(self, id: str, file: str) -> None:
        """Stop a record from asking for a file. It stays a row of the catalogue."""
        record = self.records[id]
        index = FileIndex([file])
        claims = [claim for claim in record.claims if not index.find(claim.file)]
        if record.claims and not claims:
            claims = [Claim(file="", view="", row=record.claims[0].row)]
        self.put(replace(record, claims=tuple(claims)))

    def rename(self, old_id: str, new_id: str) -> None:
        """Give a record another id, with its images. If that id is in use, the two become one."""
        record = self.records.pop(old_id)
        if new_id in self.records:
            self.put(united(self.records[new_id], record))
        else:
            self.put(replace(record, id=new_id))
        for file in self._files.pop(old_id, []):
            self.homes[file] = Home(new_id, self.homes[file].view)
            self._files[new_id].append(file)

    def drop_emptied(self) -> None:
        """Drop each record that only stood in for images which have all gone elsewhere."""
        for id, files in self._files.items():
            if not files and id in self.records and not self.records[id].has_own_id:
                del self.records[id]
