"""Write an import's rows. Each commit also keeps what it replaced, so that it can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from laidline.domain.collection import Collection
from laidline.domain.records import Record, Sample
from laidline.domain.text import counted
from laidline.store import (
    bin,
    collections,
    contents,
    history,
    imports,
    renaming,
    statements,
    vectors,
)
from laidline.store.files import has_no_original
from laidline.store.workspace import Connection
from laidline.tables.merging import Effect
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding.plan import Plan
from laidline.workflows.collections.adding.storing import StoredImage
from laidline.workflows.context import Context


@dataclass(kw_only=True)
class Destination:
    """Where all the batches of one import go. A key is 0 until the first commit makes it."""

    name: str
    label: str
    job: str
    collection_key: int = 0
    import_key: int = 0


def _settings(collection: Collection) -> imports.Settings:
    um_per_px = collection.frame.um_per_px if collection.frame else None
    return imports.Settings(
        fields=collection.fields, columns=collection.columns, um_per_px=um_per_px
    )


class Committer:
    """Commits one plan: first its records, then its images a few at a time."""

    def __init__(self, ctx: Context, plan: Plan, destination: Destination) -> None:
        self._ctx = ctx
        self._who = ctx.actor.name
        self._plan = plan
        self._to = destination
        self._stored_ids = plan.records.draft.records.keys() & plan.listing.records.keys()
        self._samples = {sample.file: sample for sample in plan.listing.samples}
        """The stored samples, as the commits so far have left them."""

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        to = self._to
        contents.prepare_staging()
        with self._ctx.workspace.writing() as db:
            if not to.collection_key:
                to.collection_key = manage.create_in(self._ctx, db, to.name).key
            if not to.import_key:
                to.import_key = imports.begin(
                    db, to.collection_key, job=to.job, label=to.label, who=self._who
                )
            yield db

    def _finish(self, db: Connection, step: imports.Step, *, with_frame: bool) -> None:
        """Bring the collection's settings up to the plan, and keep the step for undoing."""
        plan = self._plan
        before = collections.get(db, self._to.collection_key)
        computed = plan.catalogue.computed if plan.catalogue else []
        is_recast = plan.columns != plan.listing.collection.columns
        after = collections.update(
            db,
            before.key,
            fields=tuple(dict.fromkeys((*plan.fields, *before.fields))),
            computed=tuple(dict.fromkeys((*before.computed, *computed))),
            columns=plan.columns if is_recast else before.columns,
            frame=plan.images.frame if with_frame else before.frame,
            scale_source=plan.images.scale_source if with_frame else before.scale_source,
        )
        step = replace(step, settings_before=_settings(before), settings_after=_settings(after))
        imports.add_step(db, before.key, self._to.import_key, step)

    def _stored_samples_after(self) -> list[Sample]:
        """Return the stored samples that change their record, view, rig or source."""
        plan = self._plan
        copies = {image.file: image.incoming for image in plan.images.images if image.unchanged}
        changed = []
        for old in plan.listing.samples:
            record, view = plan.records.draft.homes[old.file]
            copy = copies.get(old.file)
            if copy is None and (record, view) == (old.record, old.view):
                continue
            new = replace(old, record=record, view=old.view if old.view_set_by_hand else view)
            if copy and plan.options.rig:
                new = replace(new, rig=plan.options.rig)
            if copy and copy.source and (old.linked or not Path(old.source).is_file()):
                new = replace(new, source=copy.source)  # its folder has moved
                if has_no_original(old):  # a pack brought no pixels of its area
                    new = replace(new, area=None)
            if new != old:
                changed.append(new)
        return changed

    def records(self) -> None:
        """Commit the records, what becomes of the stored samples, and the settings."""
        plan = self._plan
        old = plan.listing.collection
        samples = self._stored_samples_after()
        with_frame = any(image.unchanged for image in plan.images.images)
        is_settled = plan.fields == old.fields and plan.columns == old.columns
        if with_frame and plan.images.frame != old.frame:
            is_settled = False
        is_news = plan.changed_records or samples or not is_settled
        if not is_news and not plan.records.said:
            return
        with self._transaction() as db:
            if is_news:
                self._put_records(db, samples, with_frame=with_frame)
            if plan.catalogue:
                sheet = plan.catalogue.file_name
                key = self._to.collection_key
                statements.put(db, key, self._to.import_key, sheet, plan.records.said)
        self._stored_ids |= {record.id for record in plan.changed_records}
        self._samples.update({sample.file: sample for sample in samples})

    def _put_records(self, db: Connection, samples: Sequence[Sample], *, with_frame: bool) -> None:
        plan = self._plan
        key = self._to.collection_key
        draft = plan.records.draft
        stored = plan.listing.records
        gone = [id for id in stored if id not in draft.records]
        replaced = [record.id for record in plan.changed_records if record.id in stored]
        before = [stored[id] for id in (*gone, *replaced)]
        positions = contents.positions(db, key, (*gone, *replaced))
        new_ids = draft.new_ids
        # Images that get their first ids take the catalogue's order. Other records stay in place.
        places = {
            new: positions[old]
            for old, new in new_ids.items()
            if old in positions and (stored[old].has_own_id or not draft.records[new].claims)
        }
        contents.check_unchanged(db, key, before)
        contents.remove(db, key, gone, [])
        contents.put_records(db, key, plan.changed_records, places)
        contents.put_samples(db, key, samples)
        renaming.follow(db, key, new_ids)
        step = imports.Step(
            records_before=before,
            records_after=plan.changed_records,
            positions=positions,
            new_ids=new_ids,
            samples_before=[self._samples[sample.file] for sample in samples],
            samples_after=samples,
        )
        self._finish(db, step, with_frame=with_frame)
        history.note_each(db, self._who, key, self._history())

    def _history(self) -> list[tuple[str, str]]:
        """Return the lines for the history, each with the record that it concerns."""
        plan = self._plan
        if plan.catalogue is None or not plan.changed_records:
            return []
        sheet = plan.catalogue.name
        lines = [
            (each.id, f'{sheet} changed {each.field}: "{each.now}" to "{each.catalogue}"')
            for each in plan.records.changes
            if each.effect is Effect.CORRECTS
        ]
        for old, new in plan.records.draft.new_ids.items():
            if plan.listing.records[old].claims:
                lines.append((new, f'{sheet} changed the id "{old}" to "{new}"'))
        for move in plan.records.moves:
            lines.append((move.new_record, f'{sheet} moved {move.file} from "{move.old_record}"'))
        return [
            *lines,
            ("", f"Imported {counted(len(plan.changed_records), 'record')} from {sheet}"),
        ]

    def images(self, stored: Sequence[StoredImage]) -> None:
        """Commit some images, with their vectors and the records that only they need."""
        samples = [each.sample for each in stored]
        ids = dict.fromkeys(sample.record for sample in samples)
        records = [Record(id) for id in ids if id not in self._stored_ids]
        before = [self._samples[sample.file] for sample in samples if sample.key]
        hashes = {sample.file: sample.sha256 for sample in samples}
        with self._transaction() as db:
            key = self._to.collection_key
            _put_vectors(db, stored)
            bin_keys = [
                bin.put(
                    db,
                    key,
                    f"The earlier version of {old.file}",
                    self._who,
                    bin.Things(samples=[old]),
                )
                for old in before
                if old.sha256 != hashes[old.file]
            ]
            contents.put_records(db, key, records)
            step = imports.Step(
                records_after=records,
                samples_before=before,
                samples_after=contents.put_samples(db, key, samples),
                bin_keys=bin_keys,
            )
            self._finish(db, step, with_frame=True)
            history.note(db, self._who, key, f"Added {counted(len(samples), 'image')}")
        self._stored_ids.update(ids)


def _put_vectors(db: Connection, stored: Sequence[StoredImage]) -> None:
    for method in dict.fromkeys(method for each in stored for method in each.vectors):
        rows = {key: row for each in stored for key, row in each.vectors.get(method, {}).items()}
        vectors.save(db, method, list(rows), np.concatenate(list(rows.values())))
