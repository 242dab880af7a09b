"""What the user asks to add, and the files that this turns out to be."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.filenames import has_image_suffix
from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError, Remedy
from laidline.store.files import path_text
from laidline.tables import grid
from laidline.workflows.context import Context

CATALOGUE_NAMES = tuple(
    f"{stem}.{suffix}" for stem in ("catalogue", "catalog") for suffix in ("csv", "tsv", "xlsx")
)
_LITTER = ("thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin")
_UNREADABLE_PICTURES = (".gif", ".psd", ".dng", ".cr2", ".cr3", ".nef", ".arw")


@dataclass(frozen=True)
class Refusal:
    """A file or a row that was left out: the cause, and what the user can do about it."""

    file: str
    reason: str
    remedy: Remedy | None = None

    @classmethod
    def of(cls, file: str, error: LaidlineError) -> "Refusal":
        """Return the refusal of a file for this error, which may already name the file."""
        return cls(file, error.cause.removeprefix(f"{file}: "), error.remedy)

    @property
    def error(self) -> LaidlineError:
        """The same failure, as an error that names the file."""
        return LaidlineError(self.reason, self.remedy).about(self.file)

    def __iter__(self) -> Iterator[str]:
        """Let a notebook write `for file, reason in outcome.refused`."""
        return iter((self.file, self.reason))


@dataclass(frozen=True)
class Incoming:
    """A file to add. `name` is relative to the folder that was given, with forward slashes."""

    name: str
    content: Path | bytes
    source: str = ""
    """Where it lies on the server. Empty for an upload."""
    folder: str = ""
    """The name of the folder that was given, to tell it from a namesake."""

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @property
    def stamp(self) -> str:
        status = self.content.stat() if self.source and isinstance(self.content, Path) else None
        return f"{status.st_size}:{status.st_mtime_ns}" if status else ""

    def read_table(self) -> bytes:
        grid.check_bytes(self.size)
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass(frozen=True)
class Options:
    columns: Columns = field(default_factory=Columns)
    sheet: str | None = None
    scale: Scale = field(default_factory=Scale)
    rig: str = ""
    link: bool = False
    overwrite_edits: bool = False
    replace_namesakes: bool = False
    """A different image under a name already in use is its new version, wherever it came from."""


@dataclass(frozen=True)
class Batch:
    """Images, and the catalogue that describes them."""

    images: Sequence[Incoming] = ()
    catalogue: Incoming | None = None
    catalogue_folder: str = ""
    """Set when the catalogue was found in a folder, and so speaks only of that folder."""
    refused: Sequence[Refusal] = ()


def _printable(name: str) -> str:
    """One spelling of accents on every system and in every locale."""
    return unicodedata.normalize(
        "NFC", name.encode(errors="surrogateescape").decode(errors="replace")
    )


def _is_litter(part: str) -> bool:
    return part.startswith((".", "~$")) or part.casefold() in _LITTER


def _is_picture(name: str) -> bool:
    """Unreadable kinds count, so that they are refused by name and not passed over."""
    return has_image_suffix(name) or name.lower().endswith(_UNREADABLE_PICTURES)


def _only_catalogue(files: Sequence[Incoming]) -> Incoming | None:
    if len(files) > 1:
        names = " and ".join(file.name for file in files)
        raise LaidlineError(f"{names} could each be the catalogue.", Remedy.CHOOSE_CATALOGUE)
    return next(iter(files), None)


def _file(path: Path, name: str, folder: Path) -> Incoming:
    return Incoming(_printable(name), path, path_text(path), _printable(folder.name))


def _walk(root: Path, workspace: Path, refused: list[Refusal]) -> Iterator[Incoming]:
    def unreadable(error: OSError) -> None:
        refused.append(Refusal(_printable(error.filename), f"cannot be read ({error.strerror})."))

    seen = {workspace}
    for folder, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        for path in (Path(folder, name) for name in sorted(files) if not _is_litter(name)):
            yield _file(path, path.relative_to(root).as_posix(), root)


def table_at(ctx: Context, path: Path) -> Incoming:
    ctx.require(Role.OWNER, "read a path on the server")
    if not path.is_file():
        raise LaidlineError(f"{path}: there is no such file.")
    return _file(path, path.name, path.parent)


def from_paths(ctx: Context, paths: Sequence[Path], catalogue: Incoming | None) -> list[Batch]:
    """One batch for each folder that has a catalogue of its own, and one for all the rest."""
    ctx.require(Role.OWNER, "read a path on the server")
    batches, images, tables = [], [], []
    refused: list[Refusal] = []
    for given in paths:
        path = given.expanduser().resolve()
        if path.is_dir():
            files = list(_walk(path, ctx.workspace.root, refused))
            pictures = [file for file in files if _is_picture(file.name)]
            named = [file for file in files if file.name.casefold() in CATALOGUE_NAMES]
            if catalogue is None and named:
                batches.append(Batch(pictures, _only_catalogue(named), path_text(path)))
            elif pictures:
                images += pictures
            else:
                refused.append(Refusal(_printable(str(given)), "the folder holds no images."))
        elif not path.is_file():
            refused.append(Refusal(_printable(str(given)), "there is no such file or folder."))
        elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
            tables.append(_file(path, given.name, path.parent))
        elif not _is_litter(given.name):
            images.append(_file(path, given.name, path.parent))
    rest = Batch(images, catalogue or _only_catalogue(tables), refused=refused)
    return [*batches, rest] if images or rest.catalogue or refused else batches


def from_uploads(files: Sequence[tuple[str, Path | bytes]], catalogue: Incoming | None) -> Batch:
    """Names come from the browser, and are only ever labels: none is used as a path."""
    parts = [PurePosixPath(_printable(name).replace("\\", "/")).parts or ("",) for name, _ in files]
    one_folder = len({p[0] for p in parts}) == 1 and all(len(p) > 1 for p in parts)
    uploads = [
        Incoming("/".join(p[one_folder:]), content, folder=p[0] if one_folder else "")
        for p, (_, content) in zip(parts, files, strict=True)
        if not any(_is_litter(part) and part != ".." for part in p)
    ]
    named = [upload for upload in uploads if upload.name.casefold() in CATALOGUE_NAMES]
    images = [upload for upload in uploads if _is_picture(upload.name)]
    return Batch(images, catalogue or _only_catalogue(named))
