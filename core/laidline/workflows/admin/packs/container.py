"""The zip file of a pack: which names it may hold, how large each may be, and their hashes."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
import pyarrow as pa
from pydantic import ValidationError

from laidline.errors import LaidlineError
from laidline.imaging.window import Window
from laidline.store.archive import MANIFEST, UNREADABLE, copy_hashing
from laidline.workflows.collections.adding.editions.description import MAX_IMAGES, Description

SUFFIX = ".laidline"
FORMAT = "laidline-pack"
VERSION = 3
DESCRIPTION = "collection.json"
MODEL = "model.safetensors"
MEASURED = "measured.safetensors"

MAX_BYTES = {
    re.escape(MANIFEST): 100_000_000,
    re.escape(DESCRIPTION): 200_000_000,
    re.escape(MODEL): 200_000_000,
    re.escape(MEASURED): 500_000_000,
    r"windows/[0-9a-f]{32}\.npy\.zst": 3_000_000,
    r"originals/[0-9a-f]{64}": 500_000_000,
}
"""Every name that a pack may hold, with its largest size once unpacked."""
MAX_FILES = 2 * MAX_IMAGES + 4
_NPY_HEADER_BYTES = 1024
_DAMAGED = "it is damaged, or is not a collection that Laidline packed."


def window_entry(key: str) -> str:
    """Return the name in a pack of the window with this key."""
    return f"windows/{key}.npy.zst"


def original_entry(sha256: str) -> str:
    """Return the name in a pack of the image file with this hash."""
    return f"originals/{sha256}"


def _check_entry(name: str, size_bytes: int) -> None:
    for pattern, limit in MAX_BYTES.items():
        if re.fullmatch(pattern, name):
            if size_bytes > limit:
                raise LaidlineError(f"its {name} is over the limit of {limit // 10**6} MB.")
            return
    raise LaidlineError(f'it holds "{name[:100]}", which has no place in a pack.')


def _check_packed(entry: zipfile.ZipInfo) -> None:
    _check_entry(entry.filename, entry.file_size)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("a compression whose output cannot be bounded")


def decoded_window(stored_bytes: bytes, side_px: int) -> Window:
    """Return the (side, side) window in a `.npy.zst` file, reading no more than that can take."""
    with pa.CompressedInputStream(pa.py_buffer(stored_bytes), "zstd") as stream:
        plain = io.BytesIO(stream.read(2 * side_px**2 + _NPY_HEADER_BYTES))
    if np.lib.format.read_magic(plain) != (1, 0):
        raise ValueError("not a window")
    shape, is_by_column, kind = np.lib.format.read_array_header_1_0(plain)
    if shape != (side_px, side_px) or kind != np.dtype("<u2"):
        raise ValueError("not a window of this collection")
    pixels = np.frombuffer(plain.read(), kind).reshape(shape, order="F" if is_by_column else "C")
    if pixels.min() == pixels.max():
        raise ValueError("a blank window")
    return pixels


class Writer:
    """Puts files into a pack, each once."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.hashes: dict[str, str] = {}

    def put(self, name: str, content: bytes | Path) -> None:
        """Add a file, unless the pack has one of that name. The limits hold here as on opening."""
        if name in self.hashes:
            return
        _check_entry(name, len(content) if isinstance(content, bytes) else content.stat().st_size)
        entry = zipfile.ZipInfo(name)
        if name.endswith(".json"):  # all else is compressed already
            entry.compress_type = zipfile.ZIP_DEFLATED
        source = io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
        with source, self._archive.open(entry, "w") as target:
            self.hashes[name] = copy_hashing(source, target)


@contextmanager
def writing(file: BinaryIO) -> Iterator[Writer]:
    """Give a writer, and end the pack with the manifest of what it was given."""
    with zipfile.ZipFile(file, "w") as archive:
        writer = Writer(archive)
        yield writer
        manifest = {"format": FORMAT, "version": VERSION, "files": dict(writer.hashes)}
        writer.put(MANIFEST, json.dumps(manifest).encode())


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Turn whatever a malformed part of a pack raises into one message."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join([DESCRIPTION, *map(str, first["loc"])])[:200]
        raise LaidlineError(f"it is damaged ({where}: {first['msg']}).") from error
    except UNREADABLE as error:
        raise LaidlineError(_DAMAGED) from error


class Reader:
    """A pack whose names and sizes have been checked. Each file is verified as it is read."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        entries = archive.infolist()
        if len(entries) > MAX_FILES:
            raise LaidlineError(f"it holds more than {MAX_IMAGES:,} images.")
        self._hashes = self._manifest()["files"]
        for entry in entries:
            _check_packed(entry)
        if sorted([*self._hashes, MANIFEST]) != sorted(archive.namelist()):
            raise ValueError("files are missing, or are there twice")
        self.size_bytes = sum(entry.file_size for entry in entries)

    def _manifest(self) -> dict[str, Any]:
        entry = self._archive.getinfo(MANIFEST)
        _check_packed(entry)
        with self._archive.open(entry) as file:
            manifest = json.loads(file.read(entry.file_size))
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise ValueError("another kind of zip file")
        if isinstance(manifest["version"], int) and manifest["version"] > VERSION:
            raise LaidlineError("it was packed by a newer Laidline. Upgrade to open it.")
        if manifest["version"] not in (1, 2, VERSION) or not isinstance(manifest["files"], dict):
            raise ValueError("no version of the format")
        return manifest

    def holds(self, name: str) -> bool:
        """Return whether the pack has a file of this name."""
        return name in self._hashes

    def copy(self, name: str, target: IO[bytes]) -> str:
        """Write one of the pack's files to `target`, and return its verified SHA-256."""
        with self._archive.open(name) as source:
            sha256 = copy_hashing(source, target)
        if sha256 != self._hashes[name]:
            raise ValueError(f"{name} has changed")
        return sha256

    def read(self, name: str) -> bytes:
        """Return the verified content of one of the pack's files."""
        content = io.BytesIO()
        self.copy(name, content)
        return content.getvalue()

    def description(self) -> Description:
        """Return what the pack says about its collection."""
        return Description.model_validate_json(self.read(DESCRIPTION))


@contextmanager
def reading(source: Path | IO[bytes]) -> Iterator[Reader]:
    """Give a reader of a pack. Damage that the block comes upon is refused with a message."""
    with refusing_damage(), zipfile.ZipFile(source) as archive:
        yield Reader(archive)
