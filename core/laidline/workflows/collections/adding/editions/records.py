"""Bring an edition's records into a collection. A record is found by its key, never by its id."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.listing import Listing
from laidline.domain.records import Claim, Received, Record
from laidline.domain.text import counted, first_few, unused
from laidline.tables.cell_merge import Change, clashes, merged, own_part, united
from laidline.workflows.collections.adding.editions.description import (
    Arrival,
    Description,
    PackedRecord,
)
from laidline.workflows.collections.adding.editions.images import ImageMerger


def _counterparts(listing: Listing, packed: Sequence[PackedRecord]) -> dict[str, list[Record]]:
    """Return the records here of each packed one, by its id. It has several after a merger."""
    ids = {key: record.id for record in packed for key in record.keys}
    ids_by_image = {(i.file, i.sha256): record.id for record in packed for i in record.images}
    found: dict[str, list[Record]] = {}
    unknown = []
    for record in listing.records.values():
        id = next(filter(None, map(ids.get, record.keys)), None)
        if id:
            found.setdefault(id, []).append(record)
        elif not record.received:
            unknown.append(record)
    for record in unknown:  # the very same image may have been added here first
        samples = listing.samples_of.get(record.id, ())
        id = next(filter(None, (ids_by_image.get((s.file, s.sha256)) for s in samples)), None)
        if id:
            found.setdefault(id, [record])
    return found


def _came_before(packed: Sequence[PackedRecord], earlier: Sequence[PackedRecord]) -> set[str]:
    """Return the ids of the records that the earlier edition brought, but for parts of a split."""
    earlier_ids = {key: record.id for record in earlier for key in record.keys}
    pairs = {(earlier_ids[key], r.id) for r in packed for key in r.keys if key in earlier_ids}
    heirs = Counter(old for old, _ in pairs)
    return {id for old, id in pairs if heirs[old] == 1}


def _takes_the_id(record: Record, packed: PackedRecord) -> bool:
    """Return whether the id is news, for a record whose id was not changed here."""
    if record.received is None:
        return not record.revision or not record.has_own_id
    if packed.id == record.received.id:
        return False
    return record.received.id in (record.id, re.sub(r" \(\d+\)$", "", record.id))


class RecordMerger:
    """Works out the records and images of a collection after an edition."""

    def __init__(self, listing: Listing, earlier: Description | None, arrival: Arrival) -> None:
        self._later = arrival.description
        self._numbered = self._later.numbered_fields
        self.records = {record.key: record for record in listing.records.values()}
        """By key. New ones come last."""
        self.packed: dict[str, PackedRecord] = {}
        """What the edition says of each record, by key."""
        self.withdrawn: list[Record] = []
        self.changes: list[Change] = []
        self.notes: list[str] = []
        earlier_records = earlier.records if earlier else []
        owners = self._find(listing, earlier_records)
        earlier_keys = {key for record in earlier_records for key in record.keys}
        self._left_out = {
            key
            for key, record in self.records.items()
            if key not in self.packed and not earlier_keys.isdisjoint(record.keys)
        }
        self.images = ImageMerger(listing, owners, arrival.originals)

    def _find(self, listing: Listing, earlier: Sequence[PackedRecord]) -> dict[str, Record]:
        """Give each packed record one here. Return what each stored one becomes, by its key."""
        owners = dict(self.records)
        counterparts = _counterparts(listing, self._later.records)
        deleted = _came_before(self._later.records, earlier) - counterparts.keys()
        for packed in self._later.records:
            if packed.id in deleted:
                continue
            found = sorted(counterparts.get(packed.id, []), key=lambda r: r.key != packed.key)
            record, *others = found or [Record(packed.id, key=packed.keys[0])]
            for other in others:
                if not clashes(own_part(record), own_part(other)):
                    record = united(record, own_part(self.records.pop(other.key)))
                    owners[other.key] = record
            self.records[record.key] = record
            self.packed[record.key] = packed
        if deleted:
            ids = [f'"{each.id}"' for each in self._later.records if each.id in deleted]
            self.notes.append(f"What was deleted here stays deleted: {first_few(ids)}.")
        return owners

    def merge(self, *, overwrite_edits: bool) -> None:
        """Merge the images, then let go of what is left out, then merge the ids and the cells."""
        for key, packed in self.packed.items():
            self.images.hear(key, packed.images)
        self.images.withdraw(self.packed.keys() | self._left_out)
        self.images.add_new()
        self._let_go()
        self._give_ids()
        owners = {key: own for own, packed in self.packed.items() for key in packed.keys}
        owners |= {key: key for key in self.records}
        for key, packed in self.packed.items():
            record = self._with_cells(self.records[key], packed, overwrite_edits)
            keys = dict.fromkeys((*record.keys, *packed.keys))
            self.records[key] = replace(
                record,
                merged_keys=tuple(each for each in keys if owners.get(each, key) == key)[1:],
                claims=self._claims(record, packed),
                id_from_file=record.id_from_file and not packed.catalogued,
            )

    def _let_go(self) -> None:
        """Withdraw the records that are left out. One with anything of its own stays."""
        pictured = {sample.record_key for sample in self.images.samples.values()}
        staying = []
        for key, record in list(self.records.items()):
            said = record.received
            if said is None or key in self.packed:
                continue
            if key in self._left_out and key not in pictured and not own_part(record).edited:
                self.withdrawn.append(self.records.pop(key))
                continue
            if key in self._left_out:
                said = replace(said, images=())
                staying.append(f'"{record.id}"')
            # Its number would now join it to whichever papers have that number in this edition.
            fields = {n: value for n, value in record.fields.items() if n not in self._numbered}
            cells = {n: value for n, value in said.cells.items() if n not in self._numbered}
            self.records[key] = replace(record, fields=fields, received=replace(said, cells=cells))
        if staying:
            self.notes.append(f"Left out, but kept for what was added here: {first_few(staying)}.")

    def _give_ids(self) -> None:
        """A record that is here keeps its id against a newcomer, which gets a number after it."""
        wanted = {k: p.id for k, p in self.packed.items() if _takes_the_id(self.records[k], p)}
        in_use = {record.id for key, record in self.records.items() if key not in wanted}
        taken = in_use | set(wanted.values())
        renumbered = []
        for key, id in wanted.items():
            record = self.records[key]
            free_id = unused(id, taken) if id in in_use else id
            taken.add(free_id)
            if free_id != id:
                self.notes.append(
                    f'"{id}" is another paper here, so the "{id}" of this edition becomes '
                    f'"{free_id}".'
                )
            if record.revision and free_id != record.id:
                renumbered.append(f'"{record.id}" to "{free_id}"')
            self.records[key] = replace(record, id=free_id)
        if renumbered:
            count = counted(len(renumbered), "id")
            self.notes.append(f"It changes {count}: {first_few(renumbered)}.")

    def _with_cells(self, record: Record, packed: PackedRecord, overwrite_edits: bool) -> Record:
        said = record.received.cells if record.received else {}
        cells = {field.name: packed.fields.get(field.name, "") for field in self._later.fields}
        record, changes = merged(
            record,
            {name: value for name, value in cells.items() if value != said.get(name, "")},
            said_before=said,
            may_erase=True,
            overwrite_edits=overwrite_edits,
            is_from_another_lab=True,
        )
        if record.revision:
            self.changes += [change for change in changes if change.field not in self._numbered]
        received = Received(
            id=packed.id,
            cells={name: value for name, value in {**said, **cells}.items() if value},
            images=tuple(self.images.said[record.key]),
        )
        return replace(record, received=received)

    def _claims(self, record: Record, packed: PackedRecord) -> tuple[Claim, ...]:
        """An edition's claims have the row 0. Those of the spreadsheets here stay."""
        claims = [claim for claim in record.claims if claim.row]
        if not packed.catalogued:
            return tuple(claims)
        for said in self.images.said[record.key]:
            here = self.images.samples.get(said.stored_as)
            if here is None or here.record_key == record.key:
                claims.append(Claim(said.stored_as, said.view, 0))
        claims = claims or [Claim("", "", 0)]
        return record.claims if set(claims) == set(record.claims) else tuple(claims)
