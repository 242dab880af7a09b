"""The pages of small pictures that the wall opens with. They can always be made again."""

import shutil
from contextlib import suppress
from pathlib import Path

from laidline.store.files import Files, patiently

_FOLDER = "atlases"


def _path(files: Files, name: str) -> Path:
    return files.state / _FOLDER / name


def load(files: Files, name: str, digest: str) -> bytes | None:
    """Return a page, or None unless it was kept under this digest of its pictures."""
    try:
        kept, _, content = patiently(_path(files, name).read_bytes).partition(b"\n")
    except FileNotFoundError:
        return None
    return content if kept == digest.encode() else None


def save(files: Files, name: str, digest: str, content: bytes) -> None:
    """Keep a page, in the place of the earlier one of that name."""
    files.copy(f"{digest}\n".encode() + content, _path(files, name))


def clear(files: Files) -> None:
    """Remove every page, so that no trace is left of an image that is deleted for good."""
    with suppress(OSError):  # there may be none
        patiently(lambda: shutil.rmtree(files.state / _FOLDER))
