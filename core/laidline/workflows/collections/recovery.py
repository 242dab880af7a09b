"""Bring records and images back from the bin, into a collection that may have changed since.

What is the same paper becomes one record, and the rest stays apart under a free id or name.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.collection import DATE_ROLES, Collection, Columns
from laidline.domain.date_columns import DateColumns
from laidline.domain.filenames import FileIndex, numbered_names
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.domain.text import unused
from laidline.errors import NotFoundError
from laidline.store import bin, collections, contents, history
from laidline.tables.cell_merge import (
    as_catalogued,
    clashes,
    contradicted,
    may_be_one,
    own_part,
    united,
)
from laidline.tables.image_rows import Seeker, join
from laidline.workflows.collections import reframe
from laidline.workflows.collections.adding.draft import Draft
from laidline.workflows.collections.binned import Binned
from laidline.workflows.context import Context


def _as_an_earlier_state(record: Record, present: Record) -> Record:
    """Return what a record adds to its present self, whose word is the later one."""
    own = own_part(record) if present.received else record
    return replace(
        record,
        fields={name: value for name, value in own.fields.items() if name not in present.edited},
        edited={},
        claims=() if present.has_own_id else record.claims,
        key=present.key,
        merged_keys=(),
    )


class Homecoming:
    """A collection in memory, to which things come back."""

    def __init__(self, listing: Listing, binned: Binned) -> None:
        self._listing = listing
        self._binned = binned
        self._binned_images: dict[str, list[Sample]] = defaultdict(list)
        for sample in binned.samples.values():
            self._binned_images[sample.record_key].append(sample)
        self.draft = Draft(listing)
        self.samples: list[Sample] = []
        self.later_versions: list[Sample] = []

    def _is_the_row_of(self, present: Record, record: Record) -> bool:
        """Return whether nothing says that a record of the same id is another paper."""
        files = self.draft.files_of(present.id)
        binned_files = [sample.file for sample in self._binned_images[record.key]]
        if present.received or record.received or (files and binned_files):
            return False
        if contradicted(present, as_catalogued(record)):
            return False
        ours = files or [claim.file for claim in present.claims if claim.file]
        theirs = binned_files or [claim.file for claim in record.claims if claim.file]
        held, asked = (ours, theirs) if files else (theirs, ours)
        return not (held and asked) or any(map(FileIndex(held).find, asked))

    def _other_self(self, record: Record) -> Record | None:
        """Return the record that was made for the same paper while this one lay in the bin."""
        found = []
        for sample in self._binned_images[record.key]:
            here = self._listing.by_file.get(sample.file)
            holder = self.draft.holder(sample.file)
            if here and holder and here.sha256 == sample.sha256 and may_be_one(holder, record):
                found.append(holder)
        namesake = self.draft.records.get(record.id)
        if namesake and self._is_the_row_of(namesake, record):
            found.append(namesake)
        return next((present for present in found if not clashes(present, record)), None)

    def _put(self, record: Record) -> None:
        draft = self.draft
        present = next(filter(None, map(draft.by_key, record.keys)), None)
        if present:
            record = _as_an_earlier_state(record, present)
        present = present or self._other_self(record)
        if present is None:
            draft.put(replace(record, id=unused(record.id, draft.records)))
            return
        draft.put(united(present, record))
        if record.has_own_id and not present.has_own_id and record.id != present.id:
            draft.rename(present.id, unused(record.id, draft.records))

    def bring(self, things: bin.Things) -> None:
        """Bring back an entry. An image brings its record, even from another entry."""
        draft = self.draft
        # Those whose ids are free come first, so that no other is given one of them.
        for record in sorted(things.records, key=lambda each: each.id in draft.records):
            latest = self._binned.records[record.key]
            if latest is not record and not draft.by_key(record.key):
                self._put(latest)
            self._put(record)
        for sample in things.samples:
            self._bring_image(sample)
        self._join_waiting_rows({sample.file for sample in self.samples})

    def _bring_image(self, sample: Sample) -> None:
        listing, draft = self._listing, self.draft
        here = listing.by_file.get(sample.file)
        if listing.has(sample.key):
            here = listing.samples[listing.position(sample.key)]
        if here and here.sha256 == sample.sha256:
            return
        if here and here.key == sample.key:
            self.later_versions.append(here)
            self.samples.append(replace(sample, file=here.file))
            return
        key = sample.record_key
        if not draft.by_key(key):
            self._put(self._binned.records.get(key) or Record(sample.record, key=key))
        home = draft.by_key(key)
        assert home is not None
        name = next(name for name in numbered_names(sample.file) if name not in draft.homes)
        draft.place(name, home.id)
        self.samples.append(replace(sample, file=name))

    def _join_waiting_rows(self, returned: set[str]) -> None:
        """Join each image without a row to the row that waits for it, if either has come back."""
        draft = self.draft
        own = [record for record in draft.records.values() if not record.received]
        strays = [file for r in own if not r.has_own_id for file in draft.files_of(r.id)]
        if not strays:
            return
        seekers = []
        for record in own:
            claims = draft.waiting_claims(record.id) if draft.files_of(record.id) else record.claims
            seekers += [Seeker(record.id, claim) for claim in claims]
        for file, seeker in join(seekers, strays).rows.items():
            stray, row = draft.holder(file), draft.records.get(seeker.id)
            if not stray or not row or stray is row or stray.has_own_id or clashes(row, stray):
                continue
            if file in returned or row.key not in draft.stored:
                draft.rename(stray.id, row.id)


def _settings(here: Collection, was: Collection | None, records: Sequence[Record]) -> Collection:
    """Return a collection in which the fields that come back mean what they meant."""
    filled = dict.fromkeys(name for record in records for name in record.fields)
    if was is None:  # an earlier release binned them
        titles = [name for name in filled if name not in here.fields]
        guess = DateColumns(titles, [record.fields for record in records]).best().columns
        was = replace(here, columns=guess if guess.date else Columns())
    ordered = dict.fromkeys(name for name in (*was.fields, *filled) if name in filled)
    new = [name for name in ordered if name not in here.fields]
    fields = (*here.fields, *new)
    roles = dict(vars(here.columns))
    for role, title in vars(was.columns).items():
        is_there = role in ("id", "file", "view") or not title or title in fields
        is_of_another_date = role in DATE_ROLES and here.columns.date is not None
        if roles[role] is None and is_there and not is_of_another_date:
            roles[role] = title
    if here.edition is None and any(record.received for record in records):
        here = replace(
            here,
            edition=was.edition,
            carried=was.carried,
            twins_by=was.twins_by,
            default_method=was.default_method,
        )
    return replace(
        here,
        fields=fields,
        columns=Columns(**roles),
        computed=(*here.computed, *(name for name in new if name in was.computed)),
        level=here.level or (was.level if was.level in new else None),
    )


def restore_contents(ctx: Context, collection: str, entry: bin.Entry) -> None:
    """Put an entry's records and images back in their places, and bin any later versions.

    The caller holds the lock on images.
    """
    listing = ctx.listing(collection)
    here = listing.collection
    binned = Binned(ctx.workspace, here.key)
    things = binned.entries.get(entry.key)
    if things is None:
        raise NotFoundError("That is no longer in the bin.")
    homecoming = Homecoming(listing, binned)
    homecoming.bring(things)
    draft = homecoming.draft
    gone = {record.key for record in draft.gone}
    samples = {sample.key: sample for sample in listing.samples if sample.record_key in gone}
    for sample in homecoming.samples:  # the collection's window or scale may have changed since
        samples[sample.key] = reframe.recut(ctx, sample, here.frame) if here.frame else sample
    housed = [replace(each, record=draft.homes[each.file].record) for each in samples.values()]
    records = draft.changed
    places = {
        record.key: binned.positions[key]
        for record in records
        for key in record.keys[::-1]
        if key in binned.positions and key not in listing.by_key
    }
    who = ctx.actor.name
    with ctx.workspace.writing() as db:
        bin.remove(db, entry.key)
        for sample in homecoming.later_versions:
            bin.put(db, here.key, f"The later version of {sample.file}", who, samples=[sample])
        contents.remove(db, here.key, draft.gone, [])
        contents.put_records(db, here.key, records, places)
        contents.put_samples(db, here.key, housed)
        now = collections.get(db, here.key)
        collections.follow(db, here.key, now, _settings(now, things.settings, records))
        history.note(db, who, here.key, f"Restored: {entry.label}")
