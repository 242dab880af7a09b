"""Restore a backup over the workspace that is in use. What it holds is first set aside whole."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from laidline.domain.actors import OWNER, Actor, Role
from laidline.errors import LaidlineError, NotAllowedError
from laidline.progress import Progress, silent
from laidline.store import archive, atlases, links, location
from laidline.store.files import remove
from laidline.store.scratch import scratch_folder
from laidline.store.workspace import LOCK_WAIT_S, Folder, explained
from laidline.workflows.admin import backups

_TRIES = 3


@dataclass(frozen=True, kw_only=True)
class Replacement:
    """What a restore did with the workspace that was there."""

    set_aside: Path
    """A backup of it, by which the restore can be taken back."""
    ended_links: int


def root_in_use() -> Path:
    """Return the folder of the workspace that is used when none is named."""
    return location.root_of(None)


def backups_near(file: Path) -> list[Path]:
    """Return the backups in a file's folder, the newest first."""
    found = [each for each in file.parent.glob("*.zip") if archive.names_in(each)]
    return sorted(found, key=lambda each: each.stat().st_mtime, reverse=True)


def _set_aside(folder: Folder, progress: Progress) -> Path:
    """Of a damaged workspace, all that can be saved is set aside, with its damaged database.

    Nobody chose where this copy goes, so it stays as private as the workspace beside it.
    """
    name = f"{folder.root.name}-set-aside-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    return backups.write_backup(folder, folder.root.with_name(name), progress, private=True)[0]


def _end_links(folder: Folder) -> int:
    """A link names its collections by keys, which may mean others in the backup."""
    with folder.lock("links"):
        known = links.every(folder)
        owners = [link for link in known if link.actor == OWNER]
        if owners != known:
            links.save(folder, owners)
    return len(known) - len(owners)


def _remove_other_images(folder: Folder, names: set[str]) -> None:
    atlases.clear(folder.files)
    for _, path in list(folder.files.stored()):
        name = path.relative_to(folder.files.root).as_posix()
        if archive.belongs(name) and name not in names:
            remove(path)


def replace_with(root: Path, file: Path, actor: Actor, progress: Progress = silent) -> Replacement:
    """Put a backup in the place of a workspace, even of one that no longer opens.

    The backup is verified first. Until the last step, a failure leaves the workspace as it was.
    """
    if actor.role is not Role.OWNER:
        raise NotAllowedError("Only the owner can restore a backup.")
    names = backups.names_in_backup(file)
    folder = Folder(root)
    folder.require_writable()
    with (
        explained(folder.root),
        folder.changing_images(progress, LOCK_WAIT_S),
        scratch_folder(folder.files.root) as scratch,
    ):
        backups.unpack_verified(file, scratch, progress)
        for _ in range(_TRIES):
            stamp = folder.stamp()
            set_aside = _set_aside(folder, progress)
            backups.put_images_in_place(scratch, folder)
            with folder.lock("database"):
                if folder.stamp() == stamp:
                    ended_links = _end_links(folder)
                    backups.put_database_in_place(scratch, folder)
                    _remove_other_images(folder, set(names))
                    return Replacement(set_aside=set_aside, ended_links=ended_links)
            remove(location.long_path(set_aside))
    raise LaidlineError("Nothing was restored, since somebody keeps changing the workspace.")
