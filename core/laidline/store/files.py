"""The files beside the database. Each is written whole and renamed before a row names it."""

import hashlib
import io
import os
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from laidline.domain.records import Sample
from laidline.errors import LaidlineError, Remedy
from laidline.store.location import long_path, ordinary_text

T = TypeVar("T")

PATIENCE_S = 5.0
_PAUSE_S = 0.01
_PARSING = threading.Lock()
"""NumPy parses a header with `ast`, which Python 3.11 can crash in from two threads at once."""
_LARGEST_CACHED_BYTES = 1_000_000
"""A larger file leaves the system's cache once it is written, so an import reuses that memory."""


def patiently(act: Callable[[], T]) -> T:
    """Do something to a file, and try again for a few seconds while the system denies it.

    Windows refuses to replace a file that is being read, and to read one that is being replaced.
    Pages poll a job's files, and virus scanners open every new file.
    """
    give_up_at = time.monotonic() + PATIENCE_S
    while True:
        try:
            return act()
        except PermissionError:
            if time.monotonic() > give_up_at:
                raise
            time.sleep(_PAUSE_S)


def move(source: Path, to: Path) -> None:
    """Put a file in the place of another in one step. Both must lie on one disk."""
    patiently(lambda: source.replace(to))


def remove(path: Path) -> None:
    """Delete a file, if it is there. Windows refuses for as long as someone is reading it."""
    patiently(lambda: path.unlink(missing_ok=True))


@contextmanager
def synced(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Give a new file, and see that all of it is on the disk when the block ends."""
    path.touch(0o600 if private else 0o666)
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "linux" and path.stat().st_size > _LARGEST_CACHED_BYTES:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` only once it is whole and on the disk."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with synced(draft, private=private) as file:
            yield file
        move(draft, path)
    finally:
        remove(draft)


def path_text(path: Path) -> str:
    """Return a path as text that the database can hold, whatever the locale."""
    return ordinary_text(os.fsencode(path).decode(errors="backslashreplace"))


def sha256_of(source: Path | bytes) -> str:
    """Return the SHA-256 of a file or of bytes, in hexadecimal."""
    if isinstance(source, bytes):
        return hashlib.sha256(source).hexdigest()
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_no_original(sample: Sample) -> bool:
    """Return whether the sample came in a pack that held its window but not its image."""
    return sample.linked and not sample.source


class Files:
    """The paths of a workspace's files, and the reading and writing of its images.

    `state` is the folder for what changes while people only look, such as jobs. It is the
    workspace's own folder, unless that is read-only.
    """

    def __init__(self, root: Path, state: Path | None = None) -> None:
        self.root = long_path(root)
        self.state = long_path(state or root)
        self.jobs = self.state / "jobs"
        self.in_use = self.state / "in-use"
        """Its time says until when someone is waiting for a page."""

    def original(self, sha256: str) -> Path:
        """Return where the image file with this hash is kept."""
        return self.root / "originals" / sha256[:2] / sha256

    def _derived(self, name: str) -> Path:
        """A window that a read-only workspace lacks is cut into its cache."""
        own = self.root / name
        if self.state == self.root or own.exists():
            return own
        return self.state / name

    def window(self, key: str) -> Path:
        """Return where the window or the area with this key is kept."""
        return self._derived(f"windows/{key[:2]}/{key}.npy.zst")

    def thumbnail(self, key: str) -> Path:
        """Return where the JPEG of the window with this key is kept."""
        return self._derived(f"thumbnails/{key[:2]}/{key}.jpg")

    def stored(self) -> Iterator[tuple[str, Path]]:
        """Yield every original, window and thumbnail, with the hash or key that names it."""
        for folder in ("originals", "windows", "thumbnails"):
            for path in (self.root / folder).glob("*/*"):
                yield path.name.partition(".")[0], path

    def source_of(self, sample: Sample) -> Path:
        """Return a sample's image file. A linked one is checked, since anything may replace it."""
        if has_no_original(sample):
            raise LaidlineError(
                f"{sample.file}: this collection was passed on without its original images, so "
                "there is only the analysed window."
            )
        path = self.original(sample.sha256)
        if path.is_file():
            return path
        path = long_path(Path(os.fsdecode(sample.source.encode())))
        if sample.linked and path.is_file() and sha256_of(path) == sample.sha256:
            return path
        raise LaidlineError(f"{sample.file}: the original has moved or changed. Add it again.")

    def copy(self, source: Path | bytes, to: Path) -> None:
        """Write a file or bytes to `to`, whole or not at all, making its folder if need be."""
        to.parent.mkdir(parents=True, exist_ok=True)
        with replacing(to) as file:
            if isinstance(source, bytes):
                file.write(source)
            else:  # the system copies it without passing it through this process
                shutil.copyfile(source, file.name)

    def save_window(self, key: str, window: NDArray[np.uint16], thumbnail: bytes = b"") -> None:
        """Keep a window of 16-bit grey levels with its JPEG, or an area, which has none."""
        plain = io.BytesIO()
        np.save(plain, window)
        packed = pa.BufferOutputStream()
        with pa.CompressedOutputStream(packed, "zstd") as stream:
            stream.write(plain.getbuffer())
        self.copy(packed.getvalue().to_pybytes(), self.window(key))
        if thumbnail:
            self.copy(thumbnail, self.thumbnail(key))

    def load_window(self, key: str) -> NDArray[np.uint16]:
        """Return a stored window or area, with 65535 for white."""
        try:
            packed = pa.py_buffer(patiently(self.window(key).read_bytes))
            with pa.CompressedInputStream(packed, "zstd") as stream:
                file = io.BytesIO(stream.read())
            with _PARSING:
                return np.asarray(np.load(file), np.uint16)
        except (OSError, ValueError, EOFError) as error:
            raise LaidlineError(
                "A stored window is missing or damaged.", Remedy.RUN_CHECK
            ) from error

    def free_bytes(self) -> int:
        """Return how much room is left on the workspace's disk."""
        return shutil.disk_usage(self.root).free
