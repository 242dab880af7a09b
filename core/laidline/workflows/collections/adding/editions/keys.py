"""Give an edition's records the keys under which the one before it was kept.

Keys differ only where a pack of version 1 or 2 had none, or where the other lab has built its
collection anew. The records are then known by what they hold.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeAlias

from laidline.domain.records import new_record_key
from laidline.workflows.collections.adding.editions.description import Description, PackedRecord

Marks: TypeAlias = Callable[[PackedRecord], Sequence[Hashable]]

_BY_IMAGE: tuple[Marks, ...] = (
    lambda record: [(image.file, image.sha256) for image in record.images],
    lambda record: [image.sha256 for image in record.images],
)
_BY_TEXT: tuple[Marks, ...] = (
    lambda record: [(record.id, frozenset(record.fields.items()))],
    lambda record: [frozenset(record.fields.items())] if record.fields else [],
    lambda record: [record.id],
)


def _is_plausible(earlier: PackedRecord, later: PackedRecord, *, shares_an_image: bool) -> bool:
    """Two keys mean two papers, unless these have one image and either one id or no discord."""
    if earlier.key and later.key:
        agree = all(later.fields.get(name, text) == text for name, text in earlier.fields.items())
        return shares_an_image and (earlier.id == later.id or agree)
    files = [{image.file for image in each.images} for each in (earlier, later)]
    return shares_an_image or not all(files) or not files[0].isdisjoint(files[1])


def _sole_bearers(records: Mapping[str, PackedRecord], marks: Marks) -> dict[Hashable, str]:
    """Return, for each mark that only one of the records has, that record's id."""
    pairs = [(mark, id) for id, record in records.items() for mark in dict.fromkeys(marks(record))]
    counts = Counter(mark for mark, _ in pairs)
    return {mark: id for mark, id in pairs if counts[mark] == 1}


def _predecessors(
    earlier: Sequence[PackedRecord], later: Sequence[PackedRecord]
) -> dict[str, PackedRecord]:
    """Return each later record's earlier self, by its later id. The surest sign comes first."""
    by_key = {key: record for record in earlier for key in record.keys}
    found = {each.id: by_key[key] for each in later for key in each.keys[::-1] if key in by_key}
    later_keys = {key for record in later for key in record.keys}
    gone = {record.id: record for record in earlier if later_keys.isdisjoint(record.keys)}
    new = {record.id: record for record in later if record.id not in found}
    for marks in (*_BY_IMAGE, *_BY_TEXT):
        old_ids = _sole_bearers(gone, marks)
        for mark, id in _sole_bearers(new, marks).items():
            old = gone.get(old_ids.get(mark, ""))
            if (
                old
                and id in new
                and _is_plausible(old, new[id], shares_an_image=marks in _BY_IMAGE)
            ):
                found[id] = gone.pop(old.id)
                del new[id]
    return found


def with_known_keys(later: Description, earlier: Description | None) -> Description:
    """Return an edition in which every record has a key, and all that it had before."""
    predecessors = _predecessors(earlier.records if earlier else [], later.records)
    taken = {key for record in later.records for key in record.keys}
    records = []
    for record in later.records:
        known = predecessors[record.id].keys if record.id in predecessors else ()
        more = [key for key in known if key not in taken]
        taken.update(more)
        if not more and not record.keys:
            more = [new_record_key()]
        merged_keys = (*record.merged_keys, *more)
        records.append(record.model_copy(update={"merged_keys": merged_keys}) if more else record)
    return later.model_copy(update={"records": records})
