"""Know a paper that is added again while it lies in the bin, and give it its identity back."""

from collections.abc import Mapping
from dataclasses import replace

from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.text import first_few
from laidline.tables.cell_merge import as_catalogued, edited_by_hand, may_be_one, own_part, typed_in
from laidline.workflows.collections.adding.record_plan import RecordPlan
from laidline.workflows.collections.binned import Binned


def _row(record: Record) -> tuple[str, frozenset[tuple[str, str]]]:
    """Return a record's id with all that catalogues have said of it."""
    return record.id, frozenset(as_catalogued(record).items())


def take_over(
    plan: RecordPlan, listing: Listing, binned: Binned, hashes: Mapping[str, str]
) -> None:
    """Give each new record the key of its binned self, and what was typed about it.

    It is known by its key, by an image, or if it has no image, by its whole row. `hashes` holds
    those of the new images, by name. The entries stay in the bin, since they may hold more.
    """
    draft = plan.draft
    samples = {new[0]: binned.samples[new] for new in hashes.items() if new in binned.samples}
    plan.sample_keys = {file: s.key for file, s in samples.items() if not listing.has(s.key)}
    by_row = {_row(r): r for r in binned.records.values() if r.has_own_id and not r.received}
    returned = []
    for record in [each for each in draft.records.values() if not each.revision]:
        files = draft.files_of(record.id)
        holders = (binned.records.get(samples[f].record_key) for f in files if f in samples)
        alike = (holder for holder in holders if holder and may_be_one(record, holder))
        former = next(filter(None, (*map(binned.records.get, record.keys), *alike)), None)
        if former is None and not files and not record.received:
            former = by_row.get(_row(record))
        if former is None or any(draft.by_key(key) not in (None, record) for key in former.keys):
            continue
        known_keys = record.keys if record.received else record.merged_keys
        key, *merged_keys = dict.fromkeys((*former.keys, *known_keys))
        typed = typed_in(own_part(former))
        draft.put(edited_by_hand(replace(record, key=key, merged_keys=tuple(merged_keys)), typed))
        if typed:
            returned.append(f'"{record.id}"')
    if returned:
        plan.notes.append(f"What was typed about {first_few(returned)} comes back from the bin.")
