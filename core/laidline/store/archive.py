"""The zip file of a backup: a database and images, with the hash of each."""

import hashlib
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, BinaryIO

from laidline.errors import LaidlineError
from laidline.progress import Progress
from laidline.store.files import synced
from laidline.store.location import DATABASE, long_path

MANIFEST = "manifest.json"
DAMAGED_DATABASE = "laidline.damaged.duckdb"
MAX_MANIFEST_BYTES = 200_000_000
NOT_A_BACKUP = "it is damaged, or is not a backup of Laidline's."
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)
"""What `zipfile` and `json` raise for a file that is damaged, or is of another kind."""

_IMAGE = re.compile(
    r"(originals|windows|thumbnails)/[0-9a-f]{2}/[0-9a-f]{32,64}(\.npy\.zst|\.jpg)?"
)


def belongs(name: str) -> bool:
    """Return whether a backup may hold this name. None that may leads out of the workspace."""
    return name in (DATABASE, DAMAGED_DATABASE) or bool(_IMAGE.fullmatch(name))


def copy_hashing(source: IO[bytes], target: IO[bytes]) -> str:
    """Copy an open file in pieces, and return the SHA-256 of what was copied."""
    digest = hashlib.sha256()
    for piece in iter(lambda: source.read(2**20), b""):
        digest.update(piece)
        target.write(piece)
    return digest.hexdigest()


def names_in(file: Path) -> list[str] | None:
    """Return the names of the files in a backup, or None if the file is not a backup."""
    try:
        with zipfile.ZipFile(long_path(file)) as archive:
            names = archive.namelist()
    except (*UNREADABLE, OSError):
        return None
    held = [name for name in names if name != MANIFEST]
    if MANIFEST in names and held and all(map(belongs, held)):
        return held
    return None


def write(file: BinaryIO, paths: Mapping[str, Path], progress: Progress) -> None:
    """Write files to a backup, each under its name in the workspace."""
    hashes: dict[str, str] = {}
    with zipfile.ZipFile(file, "w") as archive:
        for name, path in paths.items():
            entry = zipfile.ZipInfo(name)
            if name.endswith(".duckdb"):  # the images are compressed already
                entry.compress_type = zipfile.ZIP_DEFLATED
            with path.open("rb") as source, archive.open(entry, "w", force_zip64=True) as target:
                hashes[name] = copy_hashing(source, target)
            progress("Backing up", len(hashes), len(paths))
        archive.writestr(MANIFEST, json.dumps(hashes))


def _hashes(archive: zipfile.ZipFile, free_bytes: int) -> dict[str, str]:
    """Return the manifest, after checking it against the zip's own list of files."""
    entries = [entry for entry in archive.infolist() if entry.filename != MANIFEST]
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise ValueError("the manifest is too large")
    for entry in entries:
        if not belongs(entry.filename):
            raise LaidlineError(f'it holds "{entry.filename}", which has no place in a workspace.')
    if sum(entry.file_size for entry in entries) > free_bytes:
        raise LaidlineError("the disk has too little room for it.")
    hashes = json.loads(archive.read(MANIFEST))
    if not isinstance(hashes, dict) or sorted(hashes) != sorted(e.filename for e in entries):
        raise ValueError("files are missing")
    if DATABASE not in hashes:
        raise LaidlineError("it holds the images of a damaged workspace, but no usable database.")
    return hashes


def unpack(file: Path, to: Path, progress: Progress) -> int:
    """Unpack a backup into an empty folder, verifying every hash. Return the number of files."""
    try:
        with zipfile.ZipFile(long_path(file)) as archive:
            hashes = _hashes(archive, shutil.disk_usage(to).free)
            for done, (name, expected) in enumerate(hashes.items(), 1):
                path = to / name
                path.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as source, synced(path) as target:
                    if copy_hashing(source, target) != expected:
                        raise ValueError(f"{name} has changed")
                progress("Restoring", done, len(hashes))
    except UNREADABLE as error:
        raise LaidlineError(NOT_A_BACKUP) from error
    return len(hashes)
