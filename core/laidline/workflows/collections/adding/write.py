"""Carry out an import. Images are committed a few at a time, so running it again finishes it."""

import time
from collections.abc import Sequence
from contextlib import closing, nullcontext

from laidline.domain.actors import Role
from laidline.domain.text import counted, first_few
from laidline.errors import CancelledError, LaidlineError
from laidline.progress import Progress, silent
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding import image_files, remarks
from laidline.workflows.collections.adding.commits import Committer, Destination
from laidline.workflows.collections.adding.editions import received
from laidline.workflows.collections.adding.images import PlannedImage
from laidline.workflows.collections.adding.outcome import Note, Outcome, Refusal
from laidline.workflows.collections.adding.plan import Plan, plan_what_can_be_read
from laidline.workflows.collections.adding.request import Batch, Options
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts
from laidline.workflows.threads import in_threads

COMMIT_EVERY_S = 2.0
SAMPLES_PER_DELAY = 250
"""A commit makes the server read and calibrate the collection again, so a larger one has fewer."""
LONGEST_UNCOMMITTED_S = 120.0


def _label(batches: Sequence[Batch]) -> str:
    """Return what an import is called in the history."""
    images = [image for batch in batches for image in batch.images]
    parts = [batch.catalogue.name for batch in batches if batch.catalogue]
    parts += [batch.edition.label for batch in batches if batch.edition]
    folders = list(dict.fromkeys(image.folder for image in images if image.folder))
    if len(images) == 1:
        parts.insert(0, images[0].name)
    elif images and folders:
        parts.insert(0, f"{counted(len(images), 'image')} in {first_few(folders, 3)}")
    elif images:
        parts.insert(0, counted(len(images), "image"))
    return first_few(parts)


def _next_commit_at(sample_count: int) -> float:
    every_s = COMMIT_EVERY_S * (1 + sample_count / SAMPLES_PER_DELAY)
    return time.monotonic() + min(every_s, LONGEST_UNCOMMITTED_S)


def _commit(committer: Committer, ready: list[image_files.StoredImage]) -> None:
    """Commit the images and empty the list, so that an interrupted commit is never repeated."""
    images = ready.copy()
    ready.clear()
    if images:
        committer.images(images)


def _was_only_linked(image: PlannedImage) -> bool:
    return bool(image.previous and image.previous.linked and image.unchanged)


def _add_images(
    ctx: Context, plan: Plan, committer: Committer, outcome: Outcome, progress: Progress
) -> None:
    todo = [image for image in plan.images.images if not image_files.is_whole(ctx, plan, image)]
    outcome.unchanged += len(plan.images.images) - len(todo)
    if not todo:
        return
    from laidline.device import one_thread_each

    due_at = _next_commit_at(len(plan.listing.samples))
    ready: list[image_files.StoredImage] = []
    copied = 0
    results = in_threads(image_files.ImageStore(ctx, plan).store, todo)
    with one_thread_each(), closing(results):
        try:
            for done, result in enumerate(results, 1):
                if isinstance(result, Refusal):
                    outcome.refused.append(result)
                else:
                    ready.append(result)
                    if _was_only_linked(result.planned):
                        copied += 1
                    else:
                        outcome.added += 1
                if done == len(todo) or time.monotonic() >= due_at:
                    _commit(committer, ready)
                    due_at = _next_commit_at(len(plan.listing.samples) + done)
                progress("Adding images", done, len(todo))
        except (CancelledError, KeyboardInterrupt):
            _commit(committer, ready)
            raise
    outcome.unchanged += copied
    if copied and not plan.options.link:
        outcome.tell([Note(f"Copied {counted(copied, 'linked original')} into the workspace.")])


def _name_now(ctx: Context, destination: Destination) -> str:
    """Return the collection's name, which someone may have changed since the import began."""
    if destination.collection_key:
        return manage.with_key(ctx, destination.collection_key).name
    return destination.name


def _note_the_kind(ctx: Context, destination: Destination, options: Options) -> None:
    if options.prints and destination.collection_key:
        manage.set_kind(ctx, _name_now(ctx, destination), of_prints=True)


def add(
    ctx: Context,
    collection: str | int,
    batches: Sequence[Batch],
    options: Options,
    progress: Progress = silent,
    *,
    simulated: bool = False,
    wait_s: float = -1,
    job: str = "",
    holds_the_lock: bool = False,
) -> Outcome:
    """Add images and catalogues to a collection, which is given by its name or by its key.

    A name that is not in use makes a collection, as soon as there is something to put in it.
    The runs of one `job` count as one import.
    """
    ctx.require(Role.EDITOR, "add to a collection")
    ctx.workspace.require_writable()
    outcome = Outcome()
    with nullcontext() if holds_the_lock else ctx.workspace.changing_images(progress, wait_s):
        found = (
            ctx.find(collection)
            if isinstance(collection, str)
            else manage.with_key(ctx, collection)
        )
        destination = Destination(
            name=found.name if found else manage.new_name(ctx, str(collection)),
            label=_label(batches),
            job=job,
            collection_key=found.key if found else 0,
        )
        outcome.tell(map(Note, old_cuts.catch_up(ctx, progress)))
        for batch in batches:
            name = _name_now(ctx, destination)
            plan = plan_what_can_be_read(ctx, name, batch, options, progress, simulated=simulated)
            outcome.refused += plan.refused
            outcome.tell(remarks.on_plan(plan))
            if plan.is_empty:
                continue
            committer = Committer(ctx, plan, destination)
            committer.records()
            _note_the_kind(ctx, destination, options)
            outcome.records += sum(plan.record_counts)
            if plan.edition:
                outcome.added, outcome.unchanged = plan.image_counts
            try:
                _add_images(ctx, plan, committer, outcome, progress)
            finally:  # without a catalogue, the first image makes the collection
                _note_the_kind(ctx, destination, options)
            if destination.collection_key and plan.to_write:
                listing = ctx.listing(_name_now(ctx, destination))
                outcome.tell(remarks.on_images(ctx, listing, {i.file for i in plan.to_write}))
        outcome.tell(map(Note, old_cuts.catch_up(ctx, progress, retry=True)))
    return outcome


def hear_the_edition_again(ctx: Context, name: str) -> None:
    """Tell the edition in force to whatever has missed it, by lying in the bin or under an import.

    What that changes is undone with the edition. The caller holds the lock on images.
    """
    collection = ctx.collection(name)
    entry = received.in_force(ctx, collection)
    if entry is None:
        return
    batch = Batch(edition=received.load(ctx, collection, entry))
    try:
        plan = plan_what_can_be_read(ctx, name, batch, Options())
    except LaidlineError:  # its images do not fit the window here, as adding the pack would say
        return
    assert plan.edition is not None
    windows = {sample.window for sample in plan.edition.samples} - set(plan.listing.windows)
    if all(ctx.workspace.files.window(key).exists() for key in windows):  # else it needs the pack
        to = Destination(
            name=name, label="", job="", collection_key=collection.key, import_key=entry.import_key
        )
        Committer(ctx, plan, to).records()


def rehearse(
    ctx: Context, name: str, batches: Sequence[Batch], options: Options, progress: Progress = silent
) -> Outcome:
    """Return how `add` would go, as far as the files' headers tell. Nothing is written."""
    outcome = Outcome()
    for batch in batches:
        plan = plan_what_can_be_read(ctx, name, batch, options, progress)
        added, unchanged = plan.image_counts
        outcome.added += added
        outcome.unchanged += unchanged
        outcome.records += sum(plan.record_counts)
        outcome.refused += plan.refused
        outcome.tell(remarks.on_plan(plan))
    return outcome
