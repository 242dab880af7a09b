"""Work out what a collection was before an import. Nothing is written here.

Only what the import changed goes back, one cell at a time, so all that happened since stays.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from laidline.domain.collection import DATE_ROLES, Collection, Columns
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Frame
from laidline.domain.listing import Listing
from laidline.domain.records import Received, Record, Sample
from laidline.store import imports
from laidline.store.files import has_no_original
from laidline.tables.cell_merge import edited_by_hand, followed

_SETTINGS = ("default_method", "level", "twins_by", "edition", "carried")


def differing(first: Mapping[str, object], second: Mapping[str, object]) -> set[str]:
    """Return the names under which two mappings differ."""
    return {name for name in (*first, *second) if first.get(name) != second.get(name)}


def _cells_back(
    now: Mapping[str, str], after: Mapping[str, str], before: Mapping[str, str], forced: set[str]
) -> dict[str, str]:
    """Take back each change that still stands, and those of the `forced` names in any case."""
    names = forced | (differing(before, after) - differing(after, now))
    kept = {name: value for name, value in now.items() if name not in names}
    return kept | {name: value for name, value in before.items() if name in names}


def _received_back(now: Record, after: Record, before: Record, cells: set[str]) -> Received | None:
    if not (now.received and after.received and before.received):
        return followed(now.received, after.received, before.received)
    states = (now.received, after.received, before.received)
    return Received(
        id=followed(*(each.id for each in states)),
        cells=_cells_back(now.received.cells, after.received.cells, before.received.cells, cells),
        images=followed(*(each.images for each in states)),
    )


def _typed_since(after: Record, now: Record, names: Iterable[str]) -> dict[str, str]:
    return {n: now.fields.get(n, "") for n in names if now.fields.get(n) != after.fields.get(n)}


def taken_back(now: Record, after: Record, before: Record) -> Record:
    """Return a record without one change, from `before` to `after`. What was typed since stays."""
    cells = differing(before.fields, after.fields)
    absorbed = set(after.merged_keys) - set(before.merged_keys)
    record = replace(
        now,
        id=followed(now.id, after.id, before.id),
        fields=_cells_back(now.fields, after.fields, before.fields, cells),
        edited=_cells_back(now.edited, after.edited, before.edited, cells),
        claims=followed(now.claims, after.claims, before.claims),
        id_from_file=followed(now.id_from_file, after.id_from_file, before.id_from_file),
        merged_keys=tuple(key for key in now.merged_keys if key not in absorbed),
        received=_received_back(now, after, before, cells),
    )
    return edited_by_hand(record, _typed_since(after, now, cells))


def _image_back(now: Sample, after: Sample, before: Sample) -> Sample:
    """Return the file and the window that a sample goes back to. An original always stays."""
    cuts = [(each.sha256, each.box, each.um_per_px) for each in (after, before)]
    is_other_area = has_no_original(now) and after.area != before.area
    if now.sha256 != after.sha256 or (cuts[0] == cuts[1] and not is_other_area):
        return now
    if now.sha256 == before.sha256 and has_no_original(before) and not has_no_original(now):
        return replace(before, source=now.source, stamp=now.stamp, linked=now.linked, area=None)
    return before


class Rewind:
    """A collection in memory, taken back one step of an import at a time, the last step first."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.collection = listing.collection
        self.records = {record.key: record for record in listing.records.values()}
        self.samples = {sample.key: sample for sample in listing.samples}
        self.positions: dict[str, int] = {}
        self.added_records: list[Record] = []
        self.added_samples: list[Sample] = []
        self.later_versions: list[Sample] = []

    def take_back(self, step: imports.Step) -> None:
        """Take back one step, keeping what has been edited or deleted since."""
        self._records(step)
        self._samples(step)
        self._settings(step)

    def _records(self, step: imports.Step) -> None:
        heirs = {key: record for record in step.records_after for key in record.keys}
        now = {r.key: self.records[r.key] for r in step.records_after if r.key in self.records}
        for old in step.records_before:
            heir = heirs.get(old.key)
            if heir is None:  # it stood in for images that all went elsewhere
                self.records[old.key] = old
            elif heir.key not in now:  # deleted since
                continue
            elif heir.key == old.key:
                self.records[old.key] = taken_back(now[old.key], heir, old)
            else:
                present = now[heir.key]
                typed = _typed_since(heir, present, (*heir.fields, *present.fields))
                self.records[old.key] = edited_by_hand(old, typed)
            self.positions[old.key] = step.positions[old.key]
        earlier = {record.key for record in step.records_before}
        self.added_records += [self.records.pop(key) for key in now if key not in earlier]

    def _samples(self, step: imports.Step) -> None:
        earlier = {sample.key: sample for sample in step.samples_before}
        for new in step.samples_after:
            now = self.samples.get(new.key)
            old = earlier.get(new.key)
            if now is None:  # deleted since
                continue
            if old is None:
                self.added_samples.append(self.samples.pop(new.key))
                continue
            image = _image_back(now, new, old)
            if image.sha256 != now.sha256:
                self.later_versions.append(now)
            self.samples[new.key] = replace(
                image,
                file=now.file,
                record_key=old.record_key if old.record_key in self.records else now.record_key,
                rig=followed(now.rig, new.rig, old.rig),
                view=now.view if now.view_set_by_hand else followed(now.view, new.view, old.view),
                view_set_by_hand=now.view_set_by_hand,
            )
        homeless = [s.key for s in self.samples.values() if s.record_key not in self.records]
        self.added_samples += map(self.samples.pop, homeless)

    def _frame(self, step: imports.Step) -> Frame | None:
        """The frame stays while the images that are left rely on it."""
        now, before = self.collection.frame, step.settings_before.frame
        if not (now and before and self.samples) or now != step.settings_after.frame:
            return now
        if before.um_per_px is None and any(sample.um_per_px for sample in self.samples.values()):
            return now
        is_only_the_scale = replace(now, um_per_px=before.um_per_px) == before
        return before if is_only_the_scale or step.samples_before else now

    def _columns(self, before: Collection, after: Collection, unused: set[str]) -> Columns:
        """A role that came with its column stays while the records that are left use that."""
        kept = set(after.fields) - set(before.fields) - unused
        has_rows = any(record.has_own_id for record in self.records.values())
        roles = dict(vars(self.collection.columns))
        for role, title in roles.items():
            earlier = getattr(before.columns, role)
            is_used = has_rows if role in ("id", "file", "view") else title in kept
            goes_back = title == getattr(after.columns, role) and (earlier or not is_used)
            if goes_back or title in unused:
                roles[role] = earlier
        if roles["date"] != self.collection.columns.date:  # its years go back with it
            roles |= {role: getattr(before.columns, role) for role in DATE_ROLES}
        return Columns(**roles)

    def _settings(self, step: imports.Step) -> None:
        now, after, before = self.collection, step.settings_after, step.settings_before
        unused = set(after.fields) - set(before.fields)
        if unused:
            unused -= {name for record in self.records.values() for name in record.fields}
        states = (vars(now), vars(after), vars(before))
        settings = {name: followed(*(each[name] for each in states)) for name in _SETTINGS}
        field_settings = dict(now.field_settings)
        for name in differing(before.field_settings, after.field_settings) & set(before.fields):
            if field_settings.get(name) == after.field_settings.get(name):
                field_settings[name] = before.field_settings.get(name, FieldSetting())
        frame = self._frame(step)
        self.collection = replace(
            replace(now, **settings),
            fields=tuple(name for name in now.fields if name not in unused),
            computed=tuple(name for name in now.computed if name not in unused),
            level=None if settings["level"] in unused else settings["level"],
            columns=self._columns(before, after, unused),
            field_settings=field_settings,
            frame=frame,
            scale_source=now.scale_source if frame == now.frame else before.scale_source,
        )
