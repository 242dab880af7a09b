"""A workspace as one zip file, with the hash of everything in it."""

import hashlib
import json
import re
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import IO, BinaryIO

from laidline.errors import LaidlineError
from laidline.progress import Progress
from laidline.store.workspace import Workspace, format_of

MANIFEST, DATABASE = "manifest.json", "laidline.duckdb"
MAX_MANIFEST_BYTES = 200_000_000
_OURS = re.compile(r"(originals|windows|thumbnails)/[0-9a-f]{2}/[0-9a-f]{32,64}(\.npy\.zst|\.jpg)?")
"""No other name is ever written, so no archive can reach outside the workspace."""


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while piece := source.read(2**20):
        digest.update(piece)
        target.write(piece)
    return digest.hexdigest()


def write(workspace: Workspace, file: BinaryIO, progress: Progress) -> int:
    """The database is copied first. Each file that it names is by then whole, and final."""
    with (
        workspace.lock("backup", wait_s=-1),
        tempfile.TemporaryDirectory(prefix=".backup", dir=workspace.root) as scratch,
        zipfile.ZipFile(file, "w") as archive,
    ):
        workspace.copy_database(Path(scratch, DATABASE))
        named = (
            (path.relative_to(workspace.root).as_posix(), path)
            for _, path in workspace.files.stored()
        )
        paths = {DATABASE: Path(scratch, DATABASE)} | {n: p for n, p in named if _OURS.fullmatch(n)}
        hashes = {}
        for name, path in paths.items():
            entry = zipfile.ZipInfo(name)
            entry.compress_type = zipfile.ZIP_DEFLATED if name == DATABASE else zipfile.ZIP_STORED
            with path.open("rb") as source, archive.open(entry, "w", force_zip64=True) as target:
                hashes[name] = _copy(source, target)
            progress("Backing up", len(hashes), len(paths))
        archive.writestr(MANIFEST, json.dumps(hashes))
    return len(hashes)


def _unpack(archive: zipfile.ZipFile, scratch: Path, progress: Progress) -> list[str]:
    entries = [entry for entry in archive.infolist() if entry.filename != MANIFEST]
    if odd := [
        e.filename for e in entries if e.filename != DATABASE and not _OURS.fullmatch(e.filename)
    ]:
        raise LaidlineError(f'it holds "{odd[0]}", which has no place in a workspace.')
    if sum(entry.file_size for entry in entries) > shutil.disk_usage(scratch).free:
        raise LaidlineError("the disk has too little room for it.")
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise ValueError(MANIFEST)
    hashes = dict(json.loads(archive.read(MANIFEST)))
    if DATABASE not in hashes or sorted(hashes) != sorted(entry.filename for entry in entries):
        raise ValueError("files are missing")
    for done, entry in enumerate(entries, 1):
        (path := scratch / entry.filename).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, path.open("wb") as target:
            if _copy(source, target) != hashes[entry.filename]:
                raise ValueError(entry.filename)
        progress("Restoring", done, len(entries))
    return [name for name in hashes if name != DATABASE]


def restore(workspace: Workspace, file: Path, progress: Progress) -> int:
    """All of it is unpacked and verified before any is put in place, the database last."""
    with tempfile.TemporaryDirectory(prefix=".restore", dir=workspace.root) as scratch:
        try:
            with zipfile.ZipFile(file) as archive:
                names = _unpack(archive, Path(scratch), progress)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            RuntimeError,
            TypeError,
            ValueError,
        ) as error:
            raise LaidlineError("it is damaged, or is not a backup of Laidline's.") from error
        format_of(Path(scratch, DATABASE))
        for name in names:
            (workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).replace(workspace.root / name)
        workspace.adopt_database(Path(scratch, DATABASE))
    return len(names) + 1


def is_empty(workspace: Workspace) -> bool:
    return not workspace.fetch("SELECT 1 FROM collections UNION ALL SELECT 1 FROM models LIMIT 1")
