"""Carry out a plan. Images are committed a few at a time, so running it again finishes it."""

import time
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from laidline.domain.records import Record, Sample
from laidline.domain.text import counted
from laidline.errors import ImageError, TableError
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from laidline.imaging.display import thumbnail
from laidline.methods.base import Method, Vectors, Windows, fingerprint, measured_parts
from laidline.progress import Progress, silent
from laidline.store import bin, collections, contents, history, vectors
from laidline.store.files import sha256_of
from laidline.store.workspace import explained
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding.images import Planned
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.collections.adding.plan import Plan, plan
from laidline.workflows.collections.adding.remarks import remarks
from laidline.workflows.collections.adding.request import Batch, Incoming, Options, Refusal
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, methods
from laidline.workflows.threads import in_threads

COMMIT_EVERY_S = 2.0
LARGE_PIXELS = 30_000_000
_one_large_image = Lock()


class _Stored(NamedTuple):
    sample: Sample
    vectors: dict[str, Vectors]
    """By fingerprint, for those that were not already known."""


class _Writer:
    def __init__(self, ctx: Context, planned: Plan, options: Options, outcome: Outcome) -> None:
        self.ctx, self.plan, self.options, self.outcome = ctx, planned, options, outcome
        self.key, self.files = planned.listing.collection.key, ctx.workspace.files
        self._ids = set(planned.listing.records) | set(planned.records.records)
        self._methods: dict[str, tuple[Method, set[str]]] = {}

    def _housed(self, sample: Sample) -> Sample:
        record, view = self.plan.records.homes.get(sample.file, (sample.record, sample.view))
        return replace(sample, record=record, view=sample.view if sample.view_set_by_hand else view)

    def _seen_again(self, sample: Sample, copy: Incoming | None) -> Sample:
        """An unchanged file may have moved, or its rig may only now be named."""
        if copy is None:
            return sample
        moved = copy.source and (sample.linked or not Path(sample.source).is_file())
        return replace(
            sample,
            source=copy.source if moved else sample.source,
            rig=self.options.rig or sample.rig,
        )

    def _rig(self, image: Planned) -> str:
        """Unless named: the rig that gave images like it. Another scale is another rig."""
        implied = captures.implied_rig(
            self.plan.listing, image.width, image.height, image.um_per_px
        )
        by_scale = f"{image.um_per_px:g} µm a pixel" if image.um_per_px else ""
        return self.options.rig or (image.previous and image.previous.rig) or implied or by_scale

    def _records_for(self, samples: Sequence[Sample]) -> list[Record]:
        ids = [id for id in dict.fromkeys(s.record for s in samples) if id not in self._ids]
        self._ids.update(ids)
        return [Record(id) for id in ids]

    def catalogue(self) -> None:
        """The records, the old samples that move between them, and the collection's settings."""
        plan, old = self.plan, self.plan.listing
        copies = {i.file: i.incoming for i in plan.images if i.unchanged}
        after = [self._seen_again(self._housed(s), copies.get(s.file)) for s in old.samples]
        moved = [new for new, before in zip(after, old.samples, strict=True) if new != before]
        kept = {sample.record for sample in after} | set(plan.records.records)
        emptied = [
            id for id in old.samples_of if id not in kept and old.is_named_by_file(old.records[id])
        ]
        settled = replace(
            old.collection, fields=plan.fields, columns=plan.columns, frame=plan.frame
        )
        records = plan.changed_records
        marked = set(plan.computed) <= set(old.collection.computed)
        if not records and not moved and marked and settled == old.collection:
            return
        with self.ctx.workspace.writing() as db:
            contents.put_records(db, self.key, records + self._records_for(moved))
            contents.put_samples(db, self.key, moved)
            contents.remove(db, self.key, emptied, [])
            now = collections.get(db, self.key)
            fields = tuple(dict.fromkeys((*plan.fields, *now.fields)))
            computed = tuple(dict.fromkeys((*now.computed, *plan.computed)))
            collections.update(
                db,
                self.key,
                fields=fields,
                computed=computed,
                columns=plan.columns,
                frame=plan.frame,
            )
            if plan.catalogue and records:
                what = f"Imported {counted(len(records), 'record')} from {plan.catalogue.name}"
                history.note(db, self.ctx.actor.name, self.key, what)
        self.outcome.records += len(records)

    def _store(self, image: Planned) -> _Stored | Refusal:
        incoming, old, frame = image.incoming, image.previous, self.plan.frame
        assert frame is not None
        try:
            stamp, sha256 = incoming.stamp, sha256_of(incoming.content)
            with _one_large_image if image.width * image.height > LARGE_PIXELS else nullcontext():
                pixels = window.cut(Photograph(incoming.content), image.box, frame)
        except ImageError as error:
            return Refusal.of(incoming.name, error)
        except OSError as error:
            return Refusal(incoming.name, f"the file cannot be read ({error.strerror}).")
        linked = self.options.link and bool(incoming.source)
        original, key = self.files.original(sha256), window.window_key(sha256, image.box, frame)
        if copied := not linked and not (original.exists() and sha256_of(original) == sha256):
            self.files.copy(incoming.content, original)
        if incoming.stamp != stamp:
            if copied:
                original.unlink()
            return Refusal(incoming.name, "the file changed while it was read. Add it again.")
        self.files.save_window(key, pixels, thumbnail(pixels))
        record, view = (old.record, old.view) if old else ("", "")
        sample = Sample(
            old.key if old else 0,
            record,
            image.file,
            view,
            self._rig(image),
            sha256,
            image.width,
            image.height,
            image.um_per_px,
            image.box,
            key,
            incoming.source,
            stamp,
            linked,
        )
        one = Windows(pixels[None], frame.reduction)
        measured = {
            name: m.describe(one) for name, (m, known) in self._methods.items() if key not in known
        }
        return _Stored(
            self._housed(replace(sample, view_set_by_hand=bool(old and old.view_set_by_hand))),
            measured,
        )

    def _commit(self, stored: Sequence[_Stored]) -> None:
        samples = [each.sample for each in stored]
        listing, who = self.plan.listing, self.ctx.actor.name
        with self.ctx.workspace.writing() as db:
            for name in self._methods:
                if fresh := {
                    each.sample.window: each.vectors[name]
                    for each in stored
                    if name in each.vectors
                }:
                    vectors.save(db, name, list(fresh), np.concatenate(list(fresh.values())))
            for new in (sample for sample in samples if sample.key):
                old = self._housed(listing.samples[listing.position(new.key)])
                if old.sha256 != new.sha256:
                    bin.put(db, self.key, f"The earlier version of {old.file}", who, ([], [old]))
            contents.put_records(db, self.key, self._records_for(samples))
            contents.put_samples(db, self.key, samples)
            collections.update(db, self.key)
            history.note(db, who, self.key, f"Added {counted(len(samples), 'image')}")
        self.outcome.added += len(samples)

    def _is_whole(self, image: Planned) -> bool:
        old = image.previous
        if old is None or not image.unchanged:
            return False
        paths = [self.files.window(old.window), self.files.thumbnail(old.window)]
        original = self.files.original(old.sha256)
        intact = old.linked or (original.exists() and sha256_of(original) == old.sha256)
        return intact and all(path.exists() for path in paths)

    def images(self, progress: Progress) -> None:
        todo = [image for image in self.plan.images if not self._is_whole(image)]
        self.outcome.unchanged += len(self.plan.images) - len(todo)
        if not todo:
            return
        from laidline.device import one_thread_each

        for method in (*self._quick_methods(), *captures.measured_on_import()):
            self._methods[fingerprint(method)] = (
                method,
                vectors.windows(self.ctx.workspace, fingerprint(method)),
            )
        ready: list[_Stored] = []
        # Each commit makes the pages read the collection again, which a large one feels.
        every_s = COMMIT_EVERY_S * (1 + len(self.plan.listing.samples) / 2500)
        committed_at = time.monotonic()
        results = in_threads(self._store, todo)
        with one_thread_each(), closing(results):
            for done, result in enumerate(results, 1):
                if isinstance(result, Refusal):
                    self.outcome.refused.append(result)
                else:
                    ready.append(result)
                if ready and (done == len(todo) or time.monotonic() - committed_at > every_s):
                    self._commit(ready)
                    ready, committed_at = [], time.monotonic()
                progress("Adding images", done, len(todo))

    def _quick_methods(self) -> list[Method]:
        """Measured on the way in, the collection can be searched all through a long import."""
        chosen = methods.choice(self.ctx, None, self.plan.listing.collection)
        method = None if chosen.slow else methods.method_for(self.ctx, chosen, self.key)
        return measured_parts(method) if method else []


def add(
    ctx: Context,
    name: str,
    batches: Sequence[Batch],
    options: Options,
    progress: Progress = silent,
    *,
    simulated: bool = False,
    wait_s: float = -1,
) -> Outcome:
    """Add images and catalogues to a collection, which is made if need be."""
    outcome = Outcome()
    with explained(ctx.workspace.root), ctx.workspace.lock("images", wait_s):
        for batch in batches:
            try:
                planned = plan(ctx, name, batch, options, progress, simulated=simulated)
            except (
                TableError
            ) as error:  # the images still go in; a mended catalogue joins them later
                table = batch.catalogue.name if batch.catalogue else ""
                outcome.refused.append(Refusal.of(table, error))
                planned = plan(
                    ctx,
                    name,
                    replace(batch, catalogue=None),
                    options,
                    progress,
                    simulated=simulated,
                )
            outcome.refused += planned.refused
            if not planned.images and not planned.records.records:
                continue
            if not planned.listing.collection.key:
                planned = replace(planned, listing=ctx.listing(manage.create(ctx, name).name))
            writer = _Writer(ctx, planned, options, outcome)
            writer.catalogue()
            writer.images(progress)
            listing = ctx.listing(planned.listing.collection.name)
            outcome.notes += planned.notes + remarks(
                ctx, listing, {image.file for image in planned.to_write}
            )
    return outcome
