"""The one way to write a file for the user, which never destroys another."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from laidline.errors import LaidlineError
from laidline.store.files import move, synced
from laidline.store.location import long_path, ordinary_text
from laidline.store.scratch import scratch_folder

_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com[1-9]|lpt[1-9]) *\.', re.I)
"""A colon would hide the content inside another file, and Explorer cannot open or delete the
names of devices."""


class SuffixError(LaidlineError):
    """A file's name does not end as a file of that kind does."""


def _is_same(path: Path, other: Path) -> bool:
    """Ask the disk, which knows of links and of names that differ only in case."""
    return path.exists() and other.exists() and path.samefile(other)


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LaidlineError(f"{path} cannot be written ({error.strerror or error}).") from error


@dataclass(frozen=True)
class Destination:
    """A path that is safe to write to. Make one with `checked`, before the work begins."""

    path: Path

    @classmethod
    def checked(
        cls, path: Path, *, suffixes: Sequence[str], workspace: Path, inputs: Iterable[Path] = ()
    ) -> "Destination":
        """Refuse the workspace's files, the inputs, a folder, and a name of another kind."""
        forbidden = _FORBIDDEN_ON_WINDOWS.search(path.name)
        if forbidden and sys.platform == "win32":
            part = forbidden[0].rstrip(" .")
            raise LaidlineError(f'{path}: Windows forbids "{part}" there. Choose another name.')
        with _naming_failures(path):
            real = long_path(path.expanduser().resolve())
            if any(_is_same(folder, workspace) for folder in (real, *real.parents)):
                raise LaidlineError(f"{path} lies in the workspace. Choose a place outside it.")
            if real.suffix.lower() not in suffixes:
                raise SuffixError(f"{path}: choose a name that ends in {' or '.join(suffixes)}.")
            if any(_is_same(real, each.expanduser()) for each in inputs):
                raise LaidlineError(f"{path} is one of the files to be read. Choose another name.")
            if real.is_dir():
                raise LaidlineError(f"{path} is a folder. Choose another name.")
            if not real.parent.is_dir():
                raise LaidlineError(f"{path} cannot be written: there is no such folder.")
        return cls(Path(ordinary_text(str(real))))

    @property
    def exists(self) -> bool:
        """Whether writing would replace a file."""
        return long_path(self.path).exists()

    @property
    def suffix(self) -> str:
        """The end of the name in lower case, such as ".csv"."""
        return self.path.suffix.lower()

    @contextmanager
    def scratch(self, *, private: bool = False) -> Iterator[Path]:
        """Give a folder on the destination's disk for a draft. A failure names the destination."""
        parent = long_path(self.path.parent)
        with _naming_failures(self.path), scratch_folder(parent, private=private) as folder:
            yield folder

    def adopt(self, draft: Path) -> None:
        """Put a finished file from `scratch` in place."""
        with _naming_failures(self.path):
            try:
                move(draft, long_path(self.path))
            except PermissionError as error:  # Windows says only that access is denied
                raise LaidlineError(
                    f"{self.path} cannot be replaced. Close it if it is open in another program, "
                    "or choose another name."
                ) from error

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """Give a file that takes the destination's place only once it is whole."""
        with self.scratch() as folder:
            with synced(folder / "draft") as file:
                yield file
            self.adopt(folder / "draft")
