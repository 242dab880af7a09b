"""Verify a pack and unpack its files, so that it can be added as any other import."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.text import folded, unused
from laidline.errors import LaidlineError, Remedy
from laidline.imaging.display import thumbnail
from laidline.progress import Progress, silent
from laidline.store.files import Files, move, synced
from laidline.store.scratch import scratch_folder
from laidline.store.workspace import explained
from laidline.workflows.admin.packs import container, default_model, measured
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding import plan, write
from laidline.workflows.collections.adding.editions import received
from laidline.workflows.collections.adding.editions.description import (
    Arrival,
    Description,
    window_name,
)
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.collections.adding.request import Batch, Options
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, spaces
from laidline.workflows.threads import in_threads

_THUMBNAIL_BYTES = 100_000
"""More than any takes."""
_NAME_BEFORE_NUMBER = 90


def is_pack(name: str | Path) -> bool:
    """Return whether a file's name is that of a pack."""
    return str(name).lower().endswith(container.SUFFIX)


def _is_vacant(ctx: Context, collection: Collection) -> bool:
    return not ctx.listing(collection.name).records and not received.in_force(ctx, collection)


def _came_in(ctx: Context, collection: Collection, series: str) -> bool:
    entry = received.last_seen(ctx, collection)
    if entry is None or entry.series != series:
        return False
    return _is_vacant(ctx, collection) or bool(
        received.source_of(ctx, ctx.listing(collection.name))
    )


def _name_for(ctx: Context, description: Description) -> str:
    """Return the collection that an earlier edition made, or else a name like the title."""
    names = [each.name for each in ctx.collections() if _came_in(ctx, each, description.series)]
    if len(names) > 1:
        cause = f"Several collections came from earlier editions of it: {', '.join(names)}."
        raise LaidlineError(cause, Remedy.CHOOSE_COLLECTION)
    if names:
        return names[0]
    namesake = ctx.find(description.title)
    if namesake is None or _is_vacant(ctx, namesake):
        return description.title
    stem = description.title[:_NAME_BEFORE_NUMBER].strip()
    taken = {folded(collection.name) for collection in ctx.collections()}
    return stem + unused(folded(stem), taken).removeprefix(folded(stem))


@contextmanager
def _opened(source: Path | IO[bytes], label: str) -> Iterator[container.Reader]:
    if isinstance(source, Path) and not source.is_file():
        raise LaidlineError(f"{source}: there is no such file.")
    try:
        with container.reading(source) as reader:
            yield reader
    except LaidlineError as error:
        raise error.about(label) from error


def read(
    ctx: Context, source: Path | IO[bytes], label: str, name: str | None = None
) -> tuple[str, Arrival]:
    """Return the name of the collection that a pack would go to, and what the pack says.

    Its images are not read. `label` names it in errors.
    """
    ctx.require(Role.EDITOR, "add a collection")
    with explained(ctx.workspace.root), _opened(source, label) as reader:
        description = reader.description()
        hashes = {image.sha256 for image in description.images}
        originals = frozenset(h for h in hashes if reader.holds(container.original_entry(h)))
    name = name or _name_for(ctx, description)
    found = ctx.find(name)
    arrival = Arrival(description=description, originals=originals)
    return found.name if found else manage.new_name(ctx, name), arrival


def _stage_window(reader: container.Reader, staged: Files, key: str, side_px: int) -> None:
    stored = reader.read(container.window_entry(key))
    if window_name(key, stored) != key:
        raise ValueError("a window is not what its name says")
    try:
        pixels = container.decoded_window(stored, side_px)
    except OSError as error:  # how Arrow reports a broken stream
        raise ValueError("a window cannot be unpacked") from error
    staged.copy(stored, staged.window(key))
    staged.copy(thumbnail(pixels), staged.thumbnail(key))


def _stage_original(reader: container.Reader, staged: Files, sha256: str) -> None:
    path = staged.original(sha256)
    path.parent.mkdir(parents=True, exist_ok=True)
    with synced(path) as file:
        if reader.copy(container.original_entry(sha256), file) != sha256:
            raise ValueError("an original is not what its name says")


def _stage(reader: container.Reader, arrival: Arrival, staged: Files, progress: Progress) -> None:
    """Verify and unpack every image into `staged`."""
    description = arrival.description
    if description.frame is None:
        return
    keys = {image.window for image in description.images}
    if reader.size_bytes + len(keys) * _THUMBNAIL_BYTES > staged.free_bytes():
        raise LaidlineError("the disk has too little room for it.")
    side_px = description.frame.window_px
    work = in_threads(lambda key: _stage_window(reader, staged, key, side_px), keys)
    with closing(work):
        for done, _ in enumerate(work, 1):
            progress("Verifying windows", done, len(keys))
    for done, sha256 in enumerate(arrival.originals, 1):
        _stage_original(reader, staged, sha256)
        progress("Verifying originals", done, len(arrival.originals))


def _put_in_place(staged: Files, files: Files) -> None:
    for _, path in list(staged.stored()):
        target = files.root / path.relative_to(staged.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        move(path, target)


def add(
    ctx: Context,
    file: Path,
    name: str | None = None,
    progress: Progress = silent,
    *,
    label: str | None = None,
    overwrite_edits: bool = False,
    job: str = "",
) -> tuple[str, Outcome]:
    """Add a pack as an import, and return the name of its collection with what was done.

    With no `name`, it updates the collection that an earlier edition made, or makes one under its
    title. All of it is verified before anything changes. `label` names the file in errors.
    """
    label = label or file.name
    workspace = ctx.workspace
    options = Options(overwrite_edits=overwrite_edits)
    read(ctx, file, label, name)  # so that a refusal does not wait for the lock
    with workspace.changing_images(progress), scratch_folder(workspace.files.root) as scratch:
        name, arrival = read(ctx, file, label, name)
        plan.plan(ctx, name, Batch(edition=arrival), options)  # refuses before anything is unpacked
        description = arrival.description
        staged = Files(scratch)
        with _opened(file, label) as reader:
            model = default_model.in_pack(reader, description)
            vectors = measured.in_pack(reader, description)
            _stage(reader, arrival, staged, progress)
        _put_in_place(staged, workspace.files)
        measured.keep(ctx, vectors)
        collection = ctx.find(name) or manage.create(ctx, name, simulated=description.simulated)
        if model:
            method = default_model.keep(ctx, collection, description, model)
            description = description.model_copy(update={"method": method})
        batch = Batch(edition=replace(arrival, description=description))
        key = collection.key
        outcome = write.add(ctx, key, [batch], options, progress, job=job, holds_the_lock=True)
    name = manage.with_key(ctx, key).name
    listing = ctx.listing(name)
    if listing.samples and not methods.choice(ctx, None, listing.collection).slow:
        spaces.space(ctx, name, progress=progress)  # the first search need not wait
    return name, outcome
