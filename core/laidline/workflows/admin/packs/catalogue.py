"""A collection's records as a pack holds them, with no trace of the fields that are left out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from laidline.domain.arrays import Positions
from laidline.domain.collection import Columns
from laidline.domain.fields import FieldSetting
from laidline.domain.listing import Listing
from laidline.domain.record_dates import date_in, years_in
from laidline.domain.records import Record, Sample
from laidline.domain.text import unused
from laidline.identify import papers
from laidline.identify.papers import Bond
from laidline.workflows.collections.adding.editions.description import (
    NUMBERED_GROUPS,
    NUMBERED_TWINS,
    PackedField,
    PackedImage,
    PackedRecord,
)

_FOLDERS = re.compile(
    r"""
    (?: (?<!\w) (?: [a-z]:[\\/]+ | file:/+ )             # a drive, or a file's address,
      | (?<![^\s"'“‘„«(<\[=])                            # or at the start of a word
        (?: ~[\\/]+ | [\\/]{1,2} (?=[^\\/\s][^\\/"\n]*[\\/]) )  # a home, or a folder at the root;
    )
    (?: [^\\/"“”\n]+ [\\/]+ (?=[^\\/"“”]) )*             # and each folder after that
    """,
    re.IGNORECASE | re.VERBOSE,
)


def _without_folders(text: str) -> str:
    """Return a text with only the last name of each absolute path in it."""
    return _FOLDERS.sub("", text) or text


def _packed_ids(listing: Listing) -> dict[str, str]:
    """Return each record's id in the pack. One that was made from a file's cell may be a path."""
    taken = set(listing.records)
    ids = {}
    for id in listing.records:
        name = _without_folders(id)
        ids[id] = id if name == id else unused(name, taken)
        taken.add(ids[id])
    return ids


def _columns(listing: Listing, names: Sequence[str]) -> Columns:
    """Keep the roles of the columns that are packed. Those of ids and files are only titles."""
    columns = listing.collection.columns.among(names)
    approximate = columns.approximate if columns.approximate in names else ""
    return replace(columns, date=columns.date or "", approximate=approximate)


def _numbered(listing: Listing, groups: Positions, least: int) -> dict[str, str]:
    """Return a number for each group of `least` records or more, by id, that says nothing else."""
    sizes = np.bincount(groups)
    numbers: dict[int, int] = {}
    return {
        id: str(numbers.setdefault(group, len(numbers) + 1))
        for id, group in zip(listing.records, groups.tolist(), strict=True)
        if sizes[group] >= least
    }


def _is_intact(listing: Listing, field: str, names: Sequence[str]) -> bool:
    """Return whether a field is packed with every one of its values as it is."""
    return field in names and not any(map(_FOLDERS.search, listing.column(field).labels))


def _cells(
    listing: Listing, record: Record, names: Iterable[str], columns: Columns
) -> dict[str, str]:
    """A date stays approximate even where the column that says so is left out."""
    cells = {name: _without_folders(record.fields[name]) for name in names if name in record.fields}
    marked = replace(columns, approximate=listing.collection.columns.approximate)
    if columns.date and years_in(record.fields, columns) != years_in(record.fields, marked):
        cells[columns.date] = date_in(record.fields, marked)
    return cells


def _image(sample: Sample, window: str, area: str | None) -> PackedImage:
    return PackedImage(
        file=sample.file,
        view=sample.view,
        rig=sample.rig,
        sha256=sample.sha256,
        width=sample.width,
        height=sample.height,
        um_per_px=sample.um_per_px,
        box=sample.box,
        window=window,
        area=area,
    )


@dataclass(frozen=True, kw_only=True)
class Catalogue:
    """The part of a pack's description that depends on which fields are chosen."""

    fields: list[PackedField]
    records: list[PackedRecord]
    columns: Columns
    level: str | None
    twins_by: tuple[str, ...] | None


def catalogue_of(
    listing: Listing, names: Sequence[str], windows: Mapping[str, str], areas: Mapping[int, str]
) -> Catalogue:
    """Return the records with only the named fields.

    `windows` gives each window's packed key, and `areas` that of a sample's area, by its key.
    """
    collection = listing.collection
    columns = _columns(listing, names)
    fields = [
        PackedField(name=name, setting=listing.setting(name), computed=name in collection.computed)
        for name in names
    ]
    stand_ins: dict[str, dict[str, str]] = {}
    level = collection.level
    if level is not None and level in collection.fields and not _is_intact(listing, level, names):
        level, groups = unused(NUMBERED_GROUPS, names), papers.tied(listing, (level,))
        stand_ins[level] = _numbered(listing, groups, least=1)
    twins_by = collection.twins_by
    ties = papers.ties_of(listing, Bond.PAPER)
    telling = {name for tie in ties if tie != (collection.level,) for name in tie}
    if not all(_is_intact(listing, name, names) for name in telling):
        twins = _numbered(listing, papers.together(listing, Bond.PAPER), least=2)
        twins_by = (unused(NUMBERED_TWINS, names),) if twins else ()
        stand_ins |= dict.fromkeys(twins_by, twins)
    fields += [
        PackedField(name=name, setting=FieldSetting(measured=False), computed=False)
        for name in stand_ins
    ]

    ids = _packed_ids(listing)
    records = []
    for record in listing.records.values():
        cells = _cells(listing, record, names, columns)
        cells |= {name: own[record.id] for name, own in stand_ins.items() if record.id in own}
        samples = listing.samples_of.get(record.id, [])
        images = [
            _image(sample, windows[sample.window], areas.get(sample.key)) for sample in samples
        ]
        records.append(
            PackedRecord(
                id=ids[record.id],
                key=record.key,
                merged_keys=record.merged_keys,
                catalogued=record.has_own_id,
                fields=cells,
                images=images,
            )
        )
    return Catalogue(
        fields=fields, records=records, columns=columns, level=level, twins_by=twins_by
    )
