"""Open a pack as a new collection, or as a later edition of one that came in a pack."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from laidline.domain.actors import Role
from laidline.domain.collection import Collection
from laidline.domain.text import folded, unused
from laidline.errors import ConflictError, LaidlineError, Remedy
from laidline.imaging.display import thumbnail
from laidline.progress import Progress, silent
from laidline.store import editions
from laidline.store.files import Files, move, synced
from laidline.store.scratch import scratch_folder
from laidline.store.workspace import explained
from laidline.workflows.admin.packs import container, default_model, measured, updating
from laidline.workflows.admin.packs.description import Description, window_name
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods, spaces, upgrading
from laidline.workflows.threads import in_threads

_THUMBNAIL_BYTES = 100_000
"""More than any takes."""
_NAME_BEFORE_NUMBER = 90


@dataclass(frozen=True, kw_only=True)
class Preview:
    """What a pack holds, and where it would go."""

    description: Description
    has_originals: bool
    name: str
    updates: bool
    """Whether the collection of that name came in an earlier edition."""


def is_pack(name: str | Path) -> bool:
    """Return whether a file's name is that of a pack."""
    return str(name).lower().endswith(container.SUFFIX)


def _receivers(ctx: Context, description: Description) -> list[Collection]:
    keys = editions.receivers(ctx.workspace, description.series)
    return [collection for collection in ctx.collections() if collection.key in keys]


def _is_vacant(ctx: Context, collection: Collection) -> bool:
    is_empty = not ctx.listing(collection.name).records
    return is_empty and editions.received(ctx.workspace, collection.key) is None


def _name_for(ctx: Context, description: Description) -> str:
    """Return the collection that an earlier edition made, or else a name like the title."""
    names = [collection.name for collection in _receivers(ctx, description)]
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


def _earlier_edition(ctx: Context, name: str, later: Description) -> Description | None:
    """Return the edition that the named collection came in, or refuse it as the pack's place."""
    collection = ctx.find(name)
    if collection is None or _is_vacant(ctx, collection):
        return None
    stored = editions.received(ctx.workspace, collection.key)
    earlier = Description.model_validate_json(stored) if stored else None
    if earlier is None or earlier.series != later.series:
        raise ConflictError(
            f'"{collection.name}" holds other papers, and a pack is a collection of its own. '
            "Choose a new name."
        )
    if later.made < earlier.made:
        raise ConflictError(
            f'"{collection.name}" already holds a later edition, of {earlier.made:%d %B %Y}. '
            "To open this one beside it, choose a new name."
        )
    return earlier


@contextmanager
def _opened(source: Path | IO[bytes], label: str) -> Iterator[container.Reader]:
    if isinstance(source, Path) and not source.is_file():
        raise LaidlineError(f"{source}: there is no such file.")
    try:
        with container.reading(source) as reader:
            yield reader
    except LaidlineError as error:
        raise error.about(label) from error


def _originals_in(reader: container.Reader, description: Description) -> set[str]:
    hashes = {image.sha256 for image in description.images}
    return {sha256 for sha256 in hashes if reader.holds(container.original_entry(sha256))}


def preview(ctx: Context, source: Path | IO[bytes], label: str, name: str | None = None) -> Preview:
    """Say what adding a pack would do, without reading its images. `label` names it in errors."""
    ctx.require(Role.EDITOR, "add a collection")
    with explained(ctx.workspace.root), _opened(source, label) as reader:
        description = reader.description()
        has_originals = bool(_originals_in(reader, description))
    name = name or _name_for(ctx, description)
    earlier = _earlier_edition(ctx, name, description)
    if ctx.find(name) is None:
        manage.new_name(ctx, name)
    return Preview(
        description=description, has_originals=has_originals, name=name, updates=bool(earlier)
    )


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


def _stage(
    reader: container.Reader, description: Description, staged: Files, progress: Progress
) -> set[str]:
    """Verify and unpack every image into `staged`. Return the hashes of the originals."""
    if description.frame is None:
        return set()
    keys = {image.window for image in description.images}
    if reader.size_bytes + len(keys) * _THUMBNAIL_BYTES > staged.free_bytes():
        raise LaidlineError("the disk has too little room for it.")
    side_px = description.frame.window_px
    work = in_threads(lambda key: _stage_window(reader, staged, key, side_px), keys)
    with closing(work):
        for done, _ in enumerate(work, 1):
            progress("Verifying windows", done, len(keys))
    originals = _originals_in(reader, description)
    for done, sha256 in enumerate(originals, 1):
        _stage_original(reader, staged, sha256)
        progress("Verifying originals", done, len(originals))
    return originals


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
) -> tuple[str, Outcome]:
    """Add a pack, and return the name of its collection with what was done.

    With no `name`, it updates the collection that an earlier edition made, or makes one under its
    title. All of it is verified before anything changes. `label` names the file in errors.
    """
    label = label or file.name
    workspace = ctx.workspace
    preview(ctx, file, label, name)  # so that a refusal does not wait for the lock
    with (
        workspace.changing_images(progress),
        scratch_folder(workspace.files.root) as scratch,
    ):
        staged = Files(scratch)
        with _opened(file, label) as reader:
            description = reader.description()
            model = default_model.in_pack(reader, description)
            vectors = measured.in_pack(reader, description)
            originals = _stage(reader, description, staged, progress)
        name = name or _name_for(ctx, description)
        earlier = _earlier_edition(ctx, name, description)
        _put_in_place(staged, workspace.files)
        measured.keep(ctx, vectors)
        collection = ctx.find(name) or manage.create(ctx, name, simulated=description.simulated)
        arrival = updating.Arrival(description=description, originals=originals, model=model)
        outcome = updating.update(ctx, collection, earlier, arrival)
    upgrading.catch_up(ctx, progress)  # cuts the areas of the originals that came
    listing = ctx.listing(collection.name)
    if listing.samples and not methods.choice(ctx, None, listing.collection).slow:
        spaces.space(ctx, collection.name, progress=progress)  # the first search need not wait
    return collection.name, outcome
