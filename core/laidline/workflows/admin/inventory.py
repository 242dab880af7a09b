"""Find what a backup should hold, and verify each part before it goes in."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from laidline.domain.records import Sample
from laidline.domain.text import counted
from laidline.errors import LaidlineError
from laidline.progress import Progress
from laidline.store import archive, database, integrity
from laidline.store.files import Files, has_no_original, sha256_of
from laidline.store.location import DATABASE
from laidline.store.workspace import Folder, Workspace, explained
from laidline.workflows.threads import in_threads


@dataclass
class Inventory:
    """The sound files of a workspace, and what is wrong with the rest."""

    paths: dict[str, Path] = field(default_factory=dict)
    """Where each file lies, by its name in the backup."""
    losses: list[str] = field(default_factory=list)
    """A sentence for each thing that is missing or damaged, and cannot be made again."""
    notes: list[str] = field(default_factory=list)
    linked: int = 0
    is_empty: bool = False


def _verify_database(copy: Path, scratch: Path, found: Inventory) -> list[Sample]:
    """Open a second copy as a workspace and read all of it. Return every sample that it names."""
    trial = scratch / "trial"
    trial.mkdir()
    with explained(copy.parent):
        database.fold_in_log(copy)
    database.copy(copy, trial / DATABASE)
    with explained(trial):
        database.migrate(trial / DATABASE, keep_old=False)
    workspace = Workspace(trial)
    integrity.read_every_block(workspace)
    found.is_empty = not integrity.holds_rows(workspace)
    return integrity.every_sample(workspace)


def _rescue_database(copy: Path, scratch: Path, found: Inventory) -> None:
    """The damaged file goes in too, since a specialist may get more out of it."""
    found.paths[archive.DAMAGED_DATABASE] = copy
    rescued = scratch / "rescued.duckdb"
    try:
        with explained(scratch):
            lost = integrity.rescue(copy, rescued)
    except database.DamagedError:
        found.losses.append("Its database cannot be read.")
        return
    found.paths[DATABASE] = rescued
    found.losses.append(f"Part of its database cannot be read ({', '.join(lost)}).")


def _take_database(folder: Folder, scratch: Path, found: Inventory) -> list[Sample]:
    if not folder.database.exists():
        found.losses.append("Its database is missing.")
        return []
    copy = scratch / DATABASE
    with folder.lock("database"):
        database.copy(folder.database, copy)
    try:
        samples = _verify_database(copy, scratch, found)
    except database.DamagedError:
        _rescue_database(copy, scratch, found)
        return []
    found.paths[DATABASE] = copy
    return samples


def _is_sound(files: Files, key: str, path: Path) -> bool:
    with suppress(OSError, LaidlineError):
        if path == files.original(key):
            return sha256_of(path) == key
        if path == files.window(key):
            return files.load_window(key).size > 0
        return bool(path.read_bytes())
    return False


def _name(files: Files, path: Path) -> str:
    return path.relative_to(files.root).as_posix()


def _take_images(files: Files, found: Inventory, progress: Progress) -> None:
    stored = [(key, path) for key, path in files.stored() if archive.belongs(_name(files, path))]
    verdicts = in_threads(lambda each: _is_sound(files, *each), stored)
    for done, ((_, path), is_sound) in enumerate(zip(stored, verdicts, strict=True), 1):
        if is_sound:
            found.paths[_name(files, path)] = path
        progress("Verifying", done, len(stored))


def _note_what_is_lacking(files: Files, samples: Sequence[Sample], found: Inventory) -> None:
    sound = set(found.paths.values())
    to_rebuild = 0
    for sample in samples:
        has_original = files.original(sample.sha256) in sound
        has_window = files.window(sample.window) in sound
        lacks_area = has_original and sample.area and files.window(sample.area) not in sound
        if not has_original and not sample.linked:
            found.losses.append(f"The original of {sample.file} is missing or damaged.")
        elif not has_original and not has_window:
            found.losses.append(f"The window of {sample.file} is missing or damaged.")
        elif not has_window or lacks_area or files.thumbnail(sample.window) not in sound:
            to_rebuild += 1
        if sample.linked and not has_original and not has_no_original(sample):
            found.linked += 1
    if found.linked:
        found.notes.append(
            f"It leaves out {counted(found.linked, 'linked original')}, outside the workspace."
        )
    if to_rebuild:
        found.notes.append(
            f"The window or thumbnail of {counted(to_rebuild, 'image')} is missing or damaged. "
            "A check makes them again."
        )


def take(folder: Folder, scratch: Path, progress: Progress) -> Inventory:
    """Copy the database into `scratch`, and verify it and every image.

    The database comes first, since each file that it names is by then whole, and final.
    """
    found = Inventory()
    samples = _take_database(folder, scratch, found)
    _take_images(folder.files, found, progress)
    _note_what_is_lacking(folder.files, samples, found)
    return found
