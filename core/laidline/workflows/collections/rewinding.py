"""Work out what a collection was before an import. Nothing is written here."""

from dataclasses import replace

from laidline.domain.collection import Columns
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.errors import ConflictError
from laidline.store import imports
from laidline.tables.merging import edited_by_hand


def _edits_since(then: Record, now: Record) -> dict[str, str]:
    """Return the present value of each field that has changed."""
    names = {**then.fields, **now.fields}
    return {n: now.fields.get(n, "") for n in names if now.fields.get(n) != then.fields.get(n)}


class Rewind:
    """A collection in memory, taken back one step of an import at a time, the last step first."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.collection = listing.collection
        self.records = dict(listing.records)
        self.samples = {sample.key: sample for sample in listing.samples}
        self.positions: dict[str, int] = {}
        self.old_ids: dict[str, str] = {}
        """The id that each renamed record goes back to, by its present one."""
        self.added_records: list[Record] = []
        self.added_samples: list[Sample] = []
        self.later_versions: list[Sample] = []

    def take_back(self, step: imports.Step) -> None:
        """Take back one step, keeping what has been edited or deleted since."""
        self._samples(step)
        self._records(step)
        self._settings(step.settings_before, step.settings_after)

    def _samples(self, step: imports.Step) -> None:
        earlier = {sample.key: sample for sample in step.samples_before}
        for new in step.samples_after:
            now = self.samples.pop(new.key, None)
            old = earlier.get(new.key)
            if now is None:  # deleted since
                continue
            if old is None:
                self.added_samples.append(now)
                continue
            is_recut = old.sha256 != new.sha256 or old.um_per_px != new.um_per_px
            image = old if is_recut and now.sha256 == new.sha256 else now
            if image.sha256 != now.sha256:
                self.later_versions.append(now)
            self.samples[new.key] = replace(
                image,
                record=old.record,
                rig=old.rig,
                view=now.view if now.view_set_by_hand else old.view,
                view_set_by_hand=now.view_set_by_hand,
            )

    def _records(self, step: imports.Step) -> None:
        after = {record.id: record for record in step.records_after}
        now = {id: self.records.pop(id) for id in after if id in self.records}
        heirs = set()
        for old in step.records_before:
            heir = step.new_ids.get(old.id, old.id)
            if heir in after and heir not in now:  # deleted since
                continue
            if old.id in self.records:
                raise ConflictError(f'There is another "{old.id}" now. Delete that one first.')
            edits = _edits_since(after[heir], now[heir]) if heir in now else {}
            self.records[old.id] = edited_by_hand(old, edits)
            self.positions[old.id] = step.positions[old.id]
            heirs.add(heir)
        earlier_ids = {record.id for record in step.records_before}
        stayed = earlier_ids - step.new_ids.keys()
        back = {new: old for old, new in step.new_ids.items() if new not in stayed}
        self.old_ids = back | {id: back.get(old, old) for id, old in self.old_ids.items()}
        self.added_records += [record for id, record in now.items() if id not in heirs]

    def _settings(self, before: imports.Settings, after: imports.Settings) -> None:
        collection = self.collection
        unused = set(after.fields) - set(before.fields)
        if unused:
            unused -= {name for record in self.records.values() for name in record.fields}
        roles = dict(vars(collection.columns))
        for role, title in roles.items():
            if title == getattr(after.columns, role) or title in unused:
                roles[role] = getattr(before.columns, role)
        self.collection = replace(
            collection,
            fields=tuple(name for name in collection.fields if name not in unused),
            computed=tuple(name for name in collection.computed if name not in unused),
            level=None if collection.level in unused else collection.level,
            columns=Columns(**roles),
        )
        frame = collection.frame
        gave_the_scale = frame and before.um_per_px is None and frame.um_per_px == after.um_per_px
        is_relied_on = any(sample.um_per_px for sample in self.samples.values())
        if frame and gave_the_scale and self.samples and not is_relied_on:
            unscaled = replace(frame, um_per_px=None)
            self.collection = replace(self.collection, frame=unscaled, scale_source="")
