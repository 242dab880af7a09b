"""The files beside the database. Each is written whole and renamed before a row names it."""

import hashlib
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from laidline.domain.records import Sample
from laidline.errors import LaidlineError, Remedy


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def path_text(path: Path) -> str:
    """A path as text that the database can hold, whatever the locale."""
    return os.fsencode(path).decode(errors="backslashreplace")


def sha256_of(source: Path | bytes) -> str:
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Files:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.jobs = root / "jobs"
        self.in_use = root / "in-use"
        """Touched whenever someone opens a page or acts on one."""

    def original(self, sha256: str) -> Path:
        return self.root / "originals" / sha256[:2] / sha256

    def window(self, key: str) -> Path:
        return self.root / "windows" / key[:2] / f"{key}.npy.zst"

    def thumbnail(self, key: str) -> Path:
        return self.root / "thumbnails" / key[:2] / f"{key}.jpg"

    def stored(self) -> Iterator[tuple[str, Path]]:
        """Every original, window and thumbnail, with the hash or key that names it."""
        for folder in ("originals", "windows", "thumbnails"):
            for path in (self.root / folder).glob("*/*"):
                yield path.name.partition(".")[0], path

    def source_of(self, sample: Sample) -> Path:
        """The sample's image file. A linked one is checked, since anything may have replaced it."""
        path = self.original(sample.sha256)
        if path.is_file():
            return path
        path = Path(os.fsdecode(sample.source.encode()))
        if sample.linked and path.is_file() and sha256_of(path) == sample.sha256:
            return path
        raise LaidlineError(f"{sample.file}: the original has moved or changed. Add it again.")

    def copy(self, source: Path | bytes, to: Path) -> None:
        to.parent.mkdir(parents=True, exist_ok=True)
        reader = io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")
        with reader, replacing(to) as file:
            shutil.copyfileobj(reader, file, 2**20)

    def save_window(self, key: str, window: NDArray[np.uint16], thumbnail: bytes) -> None:
        plain, packed = io.BytesIO(), pa.BufferOutputStream()
        np.save(plain, window)
        with pa.CompressedOutputStream(packed, "zstd") as stream:
            stream.write(plain.getbuffer())
        self.copy(packed.getvalue().to_pybytes(), self.window(key))
        self.copy(thumbnail, self.thumbnail(key))

    def load_window(self, key: str) -> NDArray[np.uint16]:
        try:
            with pa.CompressedInputStream(pa.py_buffer(self.window(key).read_bytes()), "zstd") as s:
                return np.asarray(np.load(io.BytesIO(s.read())), np.uint16)
        except (OSError, ValueError, EOFError) as error:
            raise LaidlineError(
                "A stored window is missing or damaged.", Remedy.RUN_CHECK
            ) from error

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.root).free
