"""Turn a text file's bytes into text, and tell the user which encoding that took."""

import codecs
import re
from dataclasses import dataclass

from charset_normalizer import from_bytes

from laidline.errors import Remedy, TableError

USUAL = {
    "windows-1252": "Western European",
    "mac-roman": "Western European, from a Mac",
    "windows-1250": "Central European",
    "mac-centeuro": "Central European, from a Mac",
    "iso-8859-2": "Central European, from Unix",
    "cp850": "Western European, from MS-DOS",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "utf-8": "Unicode",
}
"""The encodings that a page offers, with where each is used. A command takes any of Python's."""
NOT_A_TABLE = "the file is not a table. Save it as CSV (UTF-8) or as xlsx."

_CELL_WITH_ACCENTS = re.compile(r'[^\t\r\n,;|"]{0,30}[^\0-\x7f\xa0][^\t\r\n,;|"]{0,30}')
_ACCENT = re.compile(r"[^\0-\x7f\xa0]")
_CELLS_SHOWN = 3


@dataclass(frozen=True)
class Doubt:
    """The encoding of a file that is not Unicode, which only a reader can tell to be right."""

    encoding: str
    cells: tuple[str, ...]
    """The first few cells with accents, as they were read."""

    @property
    def sentence(self) -> str:
        """What was taken, and what came of it."""
        cells = ", ".join(f'"{cell}"' for cell in self.cells)
        return (
            f"The file is not Unicode. It was read in the encoding {self.encoding}, "
            f"which gives {cells}."
        )


def check_name(encoding: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError) as error:
        raise TableError(
            f'"{encoding}" is not an encoding. The usual ones are {", ".join(USUAL)}.'
        ) from error


def _as_named(data: bytes, encoding: str) -> str:
    check_name(encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        lines = data[: getattr(error, "start", 0) + 1].splitlines()
        raise TableError(
            f"line {len(lines)} has a character that is not in the encoding {encoding}. If the "
            "other lines are in it, type that character again.",
            Remedy.NAME_ENCODING,
        ) from error


def _as_found(data: bytes) -> tuple[str, str]:
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    # Nearly any bytes are valid Windows-1252, so that reading comes last.
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if best is not None:
        return str(best), "windows-1252" if best.encoding == "cp1252" else best.encoding
    if b"\0" in data:
        raise TableError(NOT_A_TABLE)
    raise TableError(
        "the file's encoding is neither Unicode nor windows-1252, so its accents cannot be read. "
        "It may be mac-roman, from a Mac, or windows-1250, from Central Europe.",
        Remedy.NAME_ENCODING,
    )


def _cells_with_accents(text: str) -> tuple[str, ...]:
    cells: list[str] = []
    end = 0
    while len(cells) < _CELLS_SHOWN and (accent := _ACCENT.search(text, end)):
        cell = _CELL_WITH_ACCENTS.search(text, max(end, accent.start() - 30))
        assert cell is not None
        cells.append(" ".join(cell[0].split()))
        end = cell.end()
    return tuple(dict.fromkeys(cells))


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, Doubt | None]:
    """Return a file in UTF-8, from the encoding that is named or else from the usual one."""
    text, taken = (_as_named(data, encoding), encoding) if encoding else _as_found(data)
    cells = () if codecs.lookup(taken).name.startswith("utf") else _cells_with_accents(text)
    return text.encode(errors="replace"), Doubt(taken, cells) if cells else None
