"""Match what a catalogue says about an image to the names of files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from laidline.domain.text import folded, tidy

IMAGE_SUFFIXES = (
    *("tif", "tiff", "btf"),
    *("png", "jpg", "jpeg", "jpe", "jfif", "bmp", "webp"),
    *("jp2", "j2k", "jpf", "jpx"),
    *("heic", "heif", "hif", "avif"),
)
VIEWS = ("rr", "rt", "vr", "vt", "recto", "verso")
IS_AN_ARCHIVE = "the file is a zip or another archive. Unpack it first, and add what it holds."
EXPORT_AS_TIFF = (
    "If it is a camera's raw file or a microscope's own format, export it as a TIFF, from the "
    "program that came with the instrument or from Fiji."
)

_SUFFIX = re.compile(rf"\.({'|'.join(IMAGE_SUFFIXES)})$", re.IGNORECASE)
_VIEW = re.compile(rf"(?<=.)[_ -]({'|'.join(VIEWS)})$", re.IGNORECASE)
_ADDRESS = re.compile(r"file:|https?://[^\[\]/]+/", re.IGNORECASE)


def has_image_suffix(name: str) -> bool:
    """Return whether a name ends like an image that can be read."""
    return bool(_SUFFIX.search(name))


def numbered_names(file: str) -> Iterator[str]:
    """Yield a file's name, and then `name (2).png`, `name (3).png` and so on."""
    yield file
    stem = without_suffix(file)
    for number in count(2):
        yield f"{stem} ({number}){file.removeprefix(stem)}"


def without_suffix(name: str) -> str:
    """Return a name without an image's suffix. No other ending goes: `1998.10` is an id."""
    return _SUFFIX.sub("", name)


def view_of(name: str) -> str:
    """Return the view that ends a name, as `rr` ends `17a_rr.tif`, or an empty text."""
    found = _VIEW.search(without_suffix(name))
    return found[1].lower() if found else ""


def without_view(name: str) -> str:
    """Return the part of a name that all views of one sheet share."""
    return _VIEW.sub("", without_suffix(name))


def path_in(cell: str) -> str:
    """Return the path of a `file:` or web address, and any other cell as it is.

    The path is only ever compared with the names of files. Nothing is fetched.
    """
    if not _ADDRESS.match(cell):
        return cell
    if cell.lower().startswith("file:"):  # a `#` or `?` in these is part of the file's name
        return unquote(cell[len("file:") :])
    return unquote(urlsplit(cell).path)


@dataclass(frozen=True, kw_only=True)
class _Name:
    text: str
    folders: tuple[str, ...]
    stem: str
    suffix: str

    @classmethod
    def of(cls, text: str) -> "_Name":
        *parts, base = re.split(r"[/\\]", folded(text))
        stem = without_suffix(base)
        folders = tuple(part for part in parts if part not in ("", "."))
        return cls(text=text, folders=folders, stem=stem, suffix=base[len(stem) :])


class Looseness(NamedTuple):
    """How far a file's name is from what a cell says. The lesser is the better match."""

    adds_a_view: bool
    other_suffix: bool
    other_folders: bool
    minus_shared_folders: int
    other_spelling: bool


@dataclass(frozen=True)
class Candidates:
    """The files of one view that fit a cell equally well. More than one is ambiguous."""

    files: tuple[str, ...]
    looseness: Looseness


def _looseness(name: _Name, wanted: _Name, *, is_id: bool) -> Looseness | None:
    """Return None where the two lie in different folders."""
    shared = min(len(name.folders), len(wanted.folders))
    if shared and name.folders[-shared:] != wanted.folders[-shared:]:
        return None
    if is_id and len(wanted.folders) > len(name.folders):  # the id 1998/10 is not 10.png
        return None
    return Looseness(
        adds_a_view=name.stem != wanted.stem,
        other_suffix=bool(wanted.suffix) and name.suffix != wanted.suffix,
        other_folders=name.folders != wanted.folders,
        minus_shared_folders=-shared,
        other_spelling=tidy(wanted.text) not in (name.text, without_suffix(name.text)),
    )


class FileIndex:
    """Some files' names, ready to be looked up by what a cell says."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_stem: dict[str, list[_Name]] = defaultdict(list)
        for file in files:
            name = _Name.of(file)
            self._by_stem[name.stem].append(name)
            if view_of(name.stem):
                self._by_stem[_VIEW.sub("", name.stem)].append(name)

    def find(self, cell: str, *, is_id: bool = False) -> list[Candidates]:
        """Return the files that a cell may mean, with one entry for each view that it reaches."""
        wanted = _Name.of(cell)
        by_view: dict[str, list[tuple[Looseness, str]]] = defaultdict(list)
        for name in self._by_stem.get(wanted.stem, ()):
            looseness = _looseness(name, wanted, is_id=is_id)
            if looseness is not None:
                by_view[view_of(name.stem)].append((looseness, name.text))
        found = []
        for options in by_view.values():
            least = min(looseness for looseness, _ in options)
            files = tuple(file for looseness, file in options if looseness == least)
            found.append(Candidates(files, least))
        exact = [entry for entry in found if not entry.looseness.adds_a_view]
        return exact if exact and wanted.suffix else found
