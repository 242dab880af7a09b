"""What the user asks to add, and the files that this turns out to be."""

import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.geometry import Scale
from laidline.errors import LaidlineError, Remedy
from laidline.store.files import path_text
from laidline.store.location import long_path
from laidline.tables import grid
from laidline.workflows.collections.adding.editions.description import Arrival
from laidline.workflows.collections.adding.file_kinds import Kind, is_litter, kind_of, way_out
from laidline.workflows.collections.adding.outcome import Refusal
from laidline.workflows.context import Context

_CATALOGUE_STEMS = ("catalogue", "catalog")
_FIRST_CHOICE_SUFFIXES = (".csv", ".tsv", ".xlsx")


@dataclass(frozen=True)
class Incoming:
    """A file to add. `name` is relative to the folder that was given, with forward slashes."""

    name: str
    content: Path | bytes
    source: str = ""
    """Where it lies on the server. Empty for an upload."""
    folder: str = ""
    """The name of the folder that was given, to tell it from a namesake."""
    record: str = ""
    """The id of the existing record that a new image joins, where the user has chosen one."""

    @property
    def size(self) -> int:
        """Its length in bytes."""
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @property
    def stamp(self) -> str:
        """Its size and time of change. Empty for an upload."""
        if not self.source or isinstance(self.content, bytes):
            return ""
        status = self.content.stat()
        return f"{status.st_size}:{status.st_mtime_ns}"

    def read_table(self) -> bytes:
        """Return its bytes, unless it is too large for a table."""
        grid.check_bytes(self.size)
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user has said about an import. With the defaults, it only adds and corrects."""

    columns: Columns = field(default_factory=Columns)
    sheet: str | None = None
    encoding: str | None = None
    scale: Scale = field(default_factory=Scale)
    um_per_px_by_size: Mapping[str, float] = field(default_factory=dict)
    """The scale of the new images of each size that is not the collection's, by `size_name`."""
    rig: str = ""
    link: bool = False
    overwrite_edits: bool = False
    replace_namesakes: bool = False
    """A different image under a name already in use is its new version, wherever it came from."""
    move_images: bool = False
    """An image goes to the record that its row names, even if it belongs to another."""
    prints: bool = False
    """The collection is of prints, from now on."""


@dataclass(frozen=True)
class Batch:
    """Images, and the catalogue that describes them."""

    images: Sequence[Incoming] = ()
    catalogue: Incoming | None = None
    catalogue_folder: str = ""
    """Set when the catalogue was found in a folder, and so speaks first of that folder."""
    refused: Sequence[Refusal] = ()
    unread_tables: Sequence[Incoming] = ()
    """Other spreadsheets that lie among the images. Any of them may be a catalogue."""
    unread_packs: Sequence[Incoming] = ()
    """Whole collections that lie among the images. Each is added by itself."""
    documents: Sequence[Incoming] = ()
    """Notes, sidecars and the like, which are only mentioned."""
    edition: Arrival | None = None
    """Another lab's pack, which comes with nothing else."""


def _printable(name: str) -> str:
    """Return one spelling of accents, on every system and in every locale."""
    valid = name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", valid)


def _of_kind(kind: Kind, files: Sequence[Incoming]) -> list[Incoming]:
    return [file for file in files if kind_of(file.name) is kind]


def _only_one(tables: Sequence[Incoming]) -> Incoming | None:
    """Return the spreadsheet. Beside any other kind, a `.txt` is more likely someone's notes."""
    tables = [table for table in tables if not table.name.lower().endswith(".txt")] or tables
    if len(tables) > 1:
        names = " and ".join(table.name for table in tables)
        raise LaidlineError(f"{names} could each be the catalogue.", Remedy.CHOOSE_CATALOGUE)
    return next(iter(tables), None)


def _is_the_same(table: Incoming, catalogue: Incoming | None) -> bool:
    """A catalogue that was uploaded has no path to know it by."""
    if catalogue is None or catalogue.source:
        return catalogue is not None and table.source == catalogue.source
    is_namesake = PurePosixPath(table.name).name == PurePosixPath(catalogue.name).name
    return is_namesake and table.size == catalogue.size


def _batch(files: Sequence[Incoming], given: Incoming | None, folder: str = "") -> Batch:
    """Sort a folder's files. Its catalogue is the one so named, or a spreadsheet that is alone."""
    images = _of_kind(Kind.IMAGE, files)
    tables = _of_kind(Kind.TABLE, files)
    named = [t for t in tables if t.name.rpartition(".")[0].casefold() in _CATALOGUE_STEMS]
    first_choice = [table for table in named if table.name.lower().endswith(_FIRST_CHOICE_SUFFIXES)]
    catalogue = given or _only_one(first_choice or named or ([] if images else tables))
    unreadable = _of_kind(Kind.UNREADABLE, files)
    return Batch(
        images,
        catalogue,
        "" if given else folder,
        refused=[Refusal(file.name, way_out(file.name)) for file in unreadable],
        unread_tables=[t for t in tables if t is not catalogue and not _is_the_same(t, given)],
        unread_packs=_of_kind(Kind.PACK, files),
        documents=_of_kind(Kind.DOCUMENT, files),
    )


def _file(path: Path, name: str, folder: Path) -> Incoming:
    return Incoming(_printable(name), path, path_text(path), _printable(folder.name))


def _walk(root: Path, workspace: Path, refused: list[Refusal]) -> Iterator[Incoming]:
    """Yield the files under a folder, and add the folders that cannot be read to `refused`."""

    def unreadable(error: OSError) -> None:
        refused.append(Refusal(_printable(error.filename), f"cannot be read ({error.strerror})."))

    seen = {long_path(workspace)}
    for folder, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        real = long_path(Path(folder).resolve())
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in sorted(files):
            if not is_litter(name):
                path = Path(folder, name)
                yield _file(path, path.relative_to(root).as_posix(), root)


def table_at(ctx: Context, path: Path) -> Incoming:
    """Return a spreadsheet that lies on the server."""
    ctx.require(Role.OWNER, "read a path on the server")
    found = long_path(path.expanduser().resolve())
    if not found.is_file():
        raise LaidlineError(f"{path}: there is no such file.")
    return _file(found, path.name, found.parent)


def from_paths(ctx: Context, paths: Sequence[Path], catalogue: Incoming | None) -> list[Batch]:
    """Return one batch for each folder that has a catalogue of its own, and one for the rest."""
    ctx.require(Role.OWNER, "read a path on the server")
    batches = []
    rest: list[Batch] = []
    tables: list[Incoming] = []
    refused: list[Refusal] = []
    for given in paths:
        path = long_path(given.expanduser().resolve())
        if path.is_dir():
            files = list(_walk(path, ctx.workspace.root, refused))
            batch = _batch(files, catalogue, path_text(path))
            if catalogue is None and batch.catalogue:
                batches.append(batch)
                continue
            rest.append(batch)
            if not batch.images:
                refused.append(Refusal(_printable(str(given)), "the folder holds no images."))
        elif not path.is_file():
            refused.append(Refusal(_printable(str(given)), "there is no such file or folder."))
        elif kind_of(path.name) is Kind.TABLE:
            tables.append(_file(path, given.name, path.parent))
        elif not is_litter(given.name):  # named by the user, so it is tried whatever its suffix
            rest.append(Batch([_file(path, given.name, path.parent)]))
    catalogue = catalogue or _only_one(tables)
    tables = [*(table for batch in rest for table in batch.unread_tables), *tables]
    if rest or catalogue or refused or not batches:
        batches.append(
            Batch(
                [image for batch in rest for image in batch.images],
                catalogue,
                refused=[*refused, *(refusal for batch in rest for refusal in batch.refused)],
                unread_tables=[table for table in tables if not _is_the_same(table, catalogue)],
                unread_packs=[pack for batch in rest for pack in batch.unread_packs],
                documents=[document for batch in rest for document in batch.documents],
            )
        )
    return batches


def from_uploads(files: Sequence[tuple[str, Path | bytes]], catalogue: Incoming | None) -> Batch:
    """Return uploads as a batch. Their names come from the browser, and none is used as a path."""
    paths = [PurePosixPath(_printable(name).replace("\\", "/")).parts or ("",) for name, _ in files]
    tops = {parts[0] for parts in paths}
    is_one_folder = len(tops) == 1 and all(len(parts) > 1 for parts in paths)
    uploads = []
    for parts, (_, content) in zip(paths, files, strict=True):
        if any(is_litter(part) and part != ".." for part in parts):
            continue
        if is_one_folder:
            uploads.append(Incoming("/".join(parts[1:]), content, folder=parts[0]))
        else:
            uploads.append(Incoming("/".join(parts), content))
    return _batch(uploads, catalogue, folder=tops.pop() if is_one_folder else "")
