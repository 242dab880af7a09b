"""Write an import's rows. Each commit also keeps what it replaced, so that it can be undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from laidline.domain.collection import Collection
from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.store import (
    bin,
    collections,
    contents,
    editions,
    history,
    imports,
    judgements,
    statements,
    vectors,
)
from laidline.store.files import has_no_original
from laidline.store.workspace import Connection
from laidline.tables.cell_merge import Effect
from laidline.workflows.collections import manage, reframe
from laidline.workflows.collections.adding.editions.edition_plan import EditionPlan
from laidline.workflows.collections.adding.image_files import StoredImage
from laidline.workflows.collections.adding.plan import Plan
from laidline.workflows.context import Context


@dataclass(kw_only=True)
class Destination:
    """Where all the batches of one import go. The first commit makes the keys that are missing."""

    name: str
    label: str
    job: str
    collection_key: int = 0
    import_key: int | None = None


class Committer:
    """Commits one plan: first its records, then its images a few at a time."""

    def __init__(self, ctx: Context, plan: Plan, destination: Destination) -> None:
        self._ctx = ctx
        self._who = ctx.actor.name
        self._plan = plan
        self._to = destination
        self._stored_keys = set(plan.records.draft.stored)
        self._samples = {sample.key: sample for sample in plan.listing.samples}
        """The stored samples, as the commits so far have left them."""

    @contextmanager
    def _transaction(self) -> Iterator[tuple[Connection, int]]:
        """Give a connection, and the key of the import."""
        to = self._to
        contents.prepare_staging()
        with self._ctx.workspace.writing() as db:
            if not to.collection_key:
                to.collection_key = manage.create_in(self._ctx, db, to.name).key
            if to.import_key is None:
                to.import_key = imports.begin(
                    db, to.collection_key, job=to.job, label=to.label, who=self._who
                )
            yield db, to.import_key

    def _put_settings(self, db: Connection, *, with_frame: bool) -> Collection:
        """Bring the collection's settings up to the plan, and keep what others have set since."""
        plan = self._plan
        key = self._to.collection_key
        now = collections.get(db, key)
        read = plan.listing.collection
        wanted = plan.edition.settings if plan.edition else read
        computed = (*wanted.computed, *(plan.catalogue.computed if plan.catalogue else ()))
        computed += tuple(name for name in now.computed if name not in read.computed)
        wanted = replace(
            wanted,
            fields=tuple(dict.fromkeys((*plan.fields, *now.fields))),
            computed=tuple(dict.fromkeys(computed)),
            columns=plan.columns,
        )
        if with_frame:
            wanted = replace(wanted, frame=plan.images.frame, scale_source=plan.images.scale_source)
        return collections.follow(db, key, read, wanted)

    def _step(self, db: Connection, samples: Sequence[Sample], *, with_frame: bool) -> imports.Step:
        """Write samples and settings, once their records are in. Return that part of a step."""
        key = self._to.collection_key
        replaced = [self._samples[each.key] for each in samples if each.key in self._samples]
        hashes = {sample.key: sample.sha256 for sample in samples}
        bin_keys = [
            bin.put(db, key, f"The earlier version of {old.file}", self._who, samples=[old])
            for old in replaced
            if old.sha256 != hashes[old.key]
        ]
        written = contents.put_samples(db, key, samples)
        self._samples.update({sample.key: sample for sample in written})
        judgements.tie_to_records(db, key)
        return imports.Step(
            samples_before=replaced,
            samples_after=written,
            bin_keys=bin_keys,
            settings_before=collections.get(db, key),
            settings_after=self._put_settings(db, with_frame=with_frame),
        )

    def _packed_samples(self, edition: EditionPlan) -> list[Sample]:
        """Return the samples that an edition adds or changes, each cut to the frame that holds."""
        former_keys = self._plan.records.sample_keys
        changed = []
        for planned in edition.samples:
            sample = replace(planned, key=planned.key or former_keys.get(planned.file, 0))
            if edition.recut_to:
                sample = reframe.recut(self._ctx, sample, edition.recut_to)
            if sample != self._samples.get(sample.key):
                changed.append(sample)
        return changed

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
        """Commit the records, the settings, what was said, and all samples that need no cutting."""
        plan = self._plan
        old = plan.listing.collection
        edition = plan.edition
        samples = self._packed_samples(edition) if edition else self._stored_samples_after()
        with_frame = any(image.unchanged for image in plan.images.images)
        is_settled = plan.fields == old.fields and plan.columns == old.columns
        if with_frame and plan.images.frame != old.frame:
            is_settled = False
        if edition and (edition.is_new or edition.settings != old):
            is_settled = False
        is_news = plan.changed_records or samples or not is_settled
        if not is_news and not plan.records.said:
            return
        with self._transaction() as (db, import_key):
            key = self._to.collection_key
            if is_news:
                step = self._put_records(db, samples, with_frame=with_frame)
                imports.add_step(db, key, import_key, step)
                history.note_each(db, self._who, key, self._history())
            if plan.catalogue:
                records = plan.records.draft.records
                said = {records[id].key: each for id, each in plan.records.said.items()}
                statements.put(db, key, import_key, plan.catalogue.file_name, said)
            if edition:
                packed = edition.arrival.description
                entry = editions.Entry(import_key, packed.series, is_undone=False)
                text = packed.model_dump_json()
                editions.note_received(db, key, entry, text, edition.arrival.originals)
        self._stored_keys |= {record.key for record in plan.changed_records}

    def _withdraw(self, db: Connection) -> int | None:
        """Move what an edition leaves out to the bin, and return the key of that entry."""
        edition = self._plan.edition
        if not edition or not (edition.withdrawn_records or edition.withdrawn_samples):
            return None
        label = f"Left out of {edition.arrival.label}"
        key = self._to.collection_key
        return bin.put(
            db, key, label, self._who, edition.withdrawn_records, edition.withdrawn_samples
        )

    def _put_records(
        self, db: Connection, samples: Sequence[Sample], *, with_frame: bool
    ) -> imports.Step:
        plan = self._plan
        key = self._to.collection_key
        draft = plan.records.draft
        withdrawn = {r.key for r in plan.edition.withdrawn_records} if plan.edition else set()
        gone = [record for record in draft.gone if record.key not in withdrawn]
        pairs = [(draft.stored[new.key], new) for new in plan.changed_records if new.revision]
        before = [*gone, *(old for old, _ in pairs)]
        positions = contents.positions(db, key, before)
        # Images that get their first ids take the catalogue's order. Other records stay in place.
        named = [
            new.key for old, new in pairs if new.id != old.id and new.claims and not old.has_own_id
        ]
        entry = self._withdraw(db)
        contents.remove(db, key, gone, [])
        contents.put_records(db, key, plan.changed_records, dict.fromkeys(named))
        return replace(
            self._step(db, samples, with_frame=with_frame),
            records_before=before,
            records_after=plan.changed_records,
            positions=positions,
            withdrawn=entry,
        )

    def _history(self) -> list[tuple[str, str]]:
        """Return the lines for the history, each with the record that it concerns."""
        plan = self._plan
        if not plan.source_name or not (plan.changed_records or plan.edition):
            return []
        source = "An edition" if plan.edition else plan.source_name
        lines = [
            (each.id, f'{source} changed {each.field}: "{each.now}" to "{each.catalogue}"')
            for each in plan.records.changes
            if each.effect is Effect.CORRECTS
        ]
        for old, new in plan.records.draft.new_ids.items():
            if plan.listing.records[old].claims:
                lines.append((new, f'{source} changed the id "{old}" to "{new}"'))
        for move in plan.records.moves:
            lines.append((move.new_record, f'{source} moved {move.file} from "{move.old_record}"'))
        count = counted(sum(plan.record_counts), "record")
        return [*lines, ("", f"Imported {count} from {plan.source_name}")]

    def images(self, stored: Sequence[StoredImage]) -> None:
        """Commit some images, with their vectors and the records that only they need."""
        samples = [each.sample for each in stored]
        homes = (self._plan.records.draft.records[sample.record] for sample in samples)
        records = list({r.key: r for r in homes if r.key not in self._stored_keys}.values())
        with self._transaction() as (db, import_key):
            key = self._to.collection_key
            _put_vectors(db, stored)
            contents.put_records(db, key, records)
            step = replace(self._step(db, samples, with_frame=True), records_after=records)
            imports.add_step(db, key, import_key, step)
            history.note(db, self._who, key, f"Added {counted(len(samples), 'image')}")
        self._stored_keys.update(record.key for record in records)


def _put_vectors(db: Connection, stored: Sequence[StoredImage]) -> None:
    for method in dict.fromkeys(method for each in stored for method in each.vectors):
        rows = {key: row for each in stored for key, row in each.vectors.get(method, {}).items()}
        vectors.save(db, method, list(rows), np.concatenate(list(rows.values())))
