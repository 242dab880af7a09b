"""Match what a catalogue says about an image to the names of files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from laidline.domain.text import folded, tidy

IMAGE_SUFFIXES = (
    "tif",
    "tiff",
    "btf",
    "png",
    "jpg",
    "jpeg",
    "bmp",
    "webp",
    "jp2",
    "j2k",
    "jpf",
    "jpx",
    "heic",
    "heif",
    "avif",
)
VIEWS = ("rr", "rt", "vr", "vt", "recto", "verso")

_SUFFIX = re.compile(rf"\.({'|'.join(IMAGE_SUFFIXES)})$", re.IGNORECASE)
_VIEW = re.compile(rf"(?<=.)[_ -]({'|'.join(VIEWS)})$", re.IGNORECASE)


def has_image_suffix(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def without_suffix(name: str) -> str:
    """Only an image's suffix goes: `1998.10` is an id."""
    return _SUFFIX.sub("", name)


def view_of(name: str) -> str:
    found = _VIEW.search(without_suffix(name))
    return found[1].lower() if found else ""


def without_view(name: str) -> str:
    return _VIEW.sub("", without_suffix(name))


@dataclass(frozen=True)
class _Name:
    text: str
    folders: tuple[str, ...]
    stem: str
    suffix: str

    @classmethod
    def of(cls, text: str) -> "_Name":
        *folders, base = re.split(r"[/\\]", folded(text))
        stem = without_suffix(base)
        return cls(text, tuple(f for f in folders if f not in ("", ".")), stem, base[len(stem) :])


@dataclass(frozen=True)
class Found:
    """Files for one view. More than one is ambiguous. The least `looseness` wins a file."""

    files: tuple[str, ...]
    looseness: tuple[int, ...]


class FileIndex:
    def __init__(self, files: Iterable[str]) -> None:
        self._by_stem: dict[str, list[_Name]] = defaultdict(list)
        for name in (_Name.of(file) for file in files):
            self._by_stem[name.stem].append(name)
            if view_of(name.stem):
                self._by_stem[_VIEW.sub("", name.stem)].append(name)

    def find(self, cell: str, *, is_id: bool = False) -> list[Found]:
        """The files that a cell may mean: one entry for each view that it reaches."""
        wanted = _Name.of(cell)
        by_view: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for name in self._by_stem.get(wanted.stem, ()):
            shared = min(len(name.folders), len(wanted.folders))
            if shared and name.folders[-shared:] != wanted.folders[-shared:]:
                continue
            if is_id and len(wanted.folders) > len(name.folders):  # the id 1998/10 is not 10.png
                continue
            looseness = (
                name.stem != wanted.stem,
                bool(wanted.suffix) and name.suffix != wanted.suffix,
                name.folders != wanted.folders,
                -shared,
                tidy(cell) not in (name.text, without_suffix(name.text)),
            )
            by_view[view_of(name.stem)][looseness].append(name.text)
        found = [Found(tuple(tiers[min(tiers)]), min(tiers)) for tiers in by_view.values()]
        exact = [entry for entry in found if not entry.looseness[0]]
        return exact if exact and wanted.suffix else found
