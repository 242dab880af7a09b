"""Back a workspace up, and restore one.

Both work on the workspace's folder and never open its database in place, so they also serve a
workspace that is damaged, read-only or of an older format.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from laidline.domain.actors import Role
from laidline.errors import LaidlineError, Remedy
from laidline.progress import Progress, silent
from laidline.store import archive, database, integrity, links, location
from laidline.store.destination import Destination
from laidline.store.files import move, path_text, remove, synced
from laidline.store.scratch import scratch_folder
from laidline.store.workspace import LOCK_WAIT_S, Folder, Workspace, explained, now
from laidline.workflows.admin import inventory
from laidline.workflows.context import Context

_LAST_BACKUP = "last-backup.json"
_RESTORING = "restoring"
"""Marks a folder whose images came from a restore that has not put the database in place yet."""
_NAMED_LOSSES = 5


@dataclass(frozen=True, kw_only=True)
class Backup:
    """A backup that has been verified and written."""

    file: Path
    files: int
    linked: int
    """How many originals were added as links, and so are not in it."""
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class Whereabouts:
    """Where a workspace lies, and when it was last backed up."""

    folder: Path
    read_only: bool
    backed_up: datetime | None
    """In this computer's time zone. None if it never was."""
    backup_file: str | None


def whereabouts(ctx: Context) -> Whereabouts | None:
    """Return where the workspace is and how it is kept, or None for anyone but the owner."""
    if ctx.actor.role is not Role.OWNER:
        return None
    workspace = ctx.workspace
    time = file = None
    for folder in (workspace.files.root, workspace.files.state):
        with suppress(OSError, ValueError):
            last = json.loads((folder / _LAST_BACKUP).read_bytes())
            time = datetime.fromisoformat(last["time"]).astimezone()
            file = last["file"]
    return Whereabouts(
        folder=workspace.root, read_only=workspace.read_only, backed_up=time, backup_file=file
    )


def destination_for(root: Path, file: Path) -> Destination:
    """Return where a backup may go: outside the workspace, and in place of no other file."""
    destination = Destination.checked(file, suffixes=[".zip"], workspace=root)
    if destination.exists and archive.names_in(destination.path) is None:
        raise LaidlineError(f"{file} is there already, and is not a backup. Choose another name.")
    return destination


def _refuse_to_lose_images(found: inventory.Inventory, file: Path) -> None:
    if found.is_empty and len(archive.names_in(file) or ()) > 1:
        raise LaidlineError(
            f"This workspace is empty, and {file} is the backup of one that is not. "
            "Choose another name."
        )


def _damage_report(found: inventory.Inventory, file: Path, rescued: Path) -> LaidlineError:
    losses = found.losses[:_NAMED_LOSSES]
    if len(found.losses) > len(losses):
        losses.append(f"{len(found.losses) - len(losses):,} more files are missing or damaged.")
    fate = "is unchanged" if file.exists() else "was not written"
    return database.DamagedError(
        f"The workspace is damaged, so {file} {fate}. {' '.join(losses)} "
        f"What could be saved is in {rescued}.",
        Remedy.RESTORE_BACKUP,
    )


def write_backup(
    folder: Folder, file: Path, progress: Progress, *, private: bool = False
) -> tuple[Path, inventory.Inventory]:
    """Verify a workspace and write it to `file`, or beside that if it is damaged. Return where."""
    destination = destination_for(folder.root, file)
    with folder.lock("backup", wait_s=-1), destination.scratch(private=private) as scratch:
        found = inventory.take(folder, scratch, progress)
        _refuse_to_lose_images(found, destination.path)
        draft = scratch / "draft.zip"
        with synced(draft, private=private) as opened:
            archive.write(opened, found.paths, progress)
        if found.losses:
            mark = f"damaged-{datetime.now():%Y%m%d-%H%M%S}"
            destination = destination_for(folder.root, file.with_suffix(f".{mark}.zip"))
        destination.adopt(draft)
    return destination.path, found


def back_up_folder(root: Path | None, file: Path, progress: Progress = silent) -> Backup:
    """Verify a workspace and write it to one zip file.

    If it is damaged, `file` is left as it was, what can be saved is written beside it, and
    `DamagedError` says so.
    """
    folder = Folder(root, create=False)
    written, found = write_backup(folder, file, progress)
    if found.losses:
        raise _damage_report(found, file, written)
    last = {"time": now(), "file": path_text(written)}
    with suppress(OSError):  # a backup from a full disk is still a backup
        folder.files.copy(json.dumps(last).encode(), folder.files.state / _LAST_BACKUP)
    return Backup(file=written, files=len(found.paths), linked=found.linked, notes=found.notes)


def backup(ctx: Context, file: Path, progress: Progress = silent) -> Backup:
    """Back up the workspace that is in use, as `back_up_folder` does. Only the owner may."""
    ctx.require(Role.OWNER, "make a backup")
    return back_up_folder(ctx.workspace.root, file, progress)


def _require_empty(folder: Folder) -> None:
    if links.every(folder):
        raise LaidlineError(
            "This workspace is not empty: it has links, which would open the restored collections.",
            Remedy.USE_NEW_WORKSPACE,
        )
    has_images = next(folder.files.stored(), None) is not None
    if has_images and not (folder.files.root / _RESTORING).exists():
        raise LaidlineError("This workspace is not empty.", Remedy.USE_NEW_WORKSPACE)
    if folder.database.exists() and integrity.holds_rows(Workspace(folder.root)):
        raise LaidlineError("This workspace is not empty.", Remedy.USE_NEW_WORKSPACE)


def unpack_verified(file: Path, to: Path, progress: Progress) -> int:
    """Unpack a backup into an empty folder as a sound workspace, and return its number of files."""
    try:
        count = archive.unpack(file, to, progress)
        with explained(to):
            database.migrate(to / location.DATABASE, keep_old=False)
        integrity.read_every_block(Workspace(to))
    except database.DamagedError as error:
        raise LaidlineError(
            f"Nothing was restored from {file.name}: its database is damaged. "
            "Use an earlier backup."
        ) from error
    except LaidlineError as error:
        raise error.about(f"Nothing was restored from {file.name}") from error
    return count


def put_images_in_place(unpacked: Path, folder: Folder) -> None:
    """Move a backup's images in. They go first, so that no database names a missing file."""
    root = folder.files.root
    for path in sorted(unpacked.rglob("*")):
        name = path.relative_to(unpacked).as_posix()
        if archive.belongs(name) and name != location.DATABASE:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            move(path, root / name)


def put_database_in_place(unpacked: Path, folder: Folder) -> None:
    """Make a backup's database the workspace's. Hold the database's lock."""
    folder.renew_stamp()
    remove(database.log_of(folder.database))
    move(unpacked / location.DATABASE, folder.database)


def names_in_backup(file: Path) -> list[str]:
    """Return the names of the files in a backup, or refuse what is none."""
    if not location.long_path(file).is_file():
        raise LaidlineError(f"{file}: there is no such file.")
    names = archive.names_in(file)
    if names is None:
        raise LaidlineError(f"Nothing was restored from {file.name}: {archive.NOT_A_BACKUP}")
    return names


def restore_folder(root: Path | None, file: Path, progress: Progress = silent) -> int:
    """Fill a new or empty workspace from a backup, and return the number of files.

    All of the backup is unpacked and verified before any of it is put in place.
    """
    names_in_backup(file)
    folder = Folder(root)
    folder.require_writable()
    with folder.changing_images(progress, LOCK_WAIT_S):
        _require_empty(folder)
        with scratch_folder(folder.files.root) as scratch:
            count = unpack_verified(file, scratch, progress)
            _require_empty(folder)  # a running server may have been used meanwhile
            (folder.files.root / _RESTORING).touch()
            put_images_in_place(scratch, folder)
            with folder.lock("database"):
                put_database_in_place(scratch, folder)
            remove(folder.files.root / _RESTORING)
    return count


def restore(ctx: Context, file: Path, progress: Progress = silent) -> int:
    """Fill the workspace that is in use, as `restore_folder` does. Only the owner may."""
    ctx.require(Role.OWNER, "restore a backup")
    return restore_folder(ctx.workspace.root, file, progress)
