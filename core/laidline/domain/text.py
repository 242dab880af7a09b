"""Text as people type it, made comparable."""

import re
import unicodedata
from collections.abc import Container, Iterable, Sequence

_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u2060\ufeff")
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)
"""Letters that Unicode does not take apart into a plain letter and an accent."""
_NOT_RECORDED = frozenset(
    {"-", "–", "—", "?", "n/a", "na", "nan", "null", "n.d.", "n/k", "tbd"}
    | {"-1", "-1.0", "9999", "9999.0", "-999", "-9999", "99999", "??", "--", "#n/a", "no data"}
    | {"unknown", "unidentified", "unspecified", "not known", "not recorded", "not specified"}
    | {"not measured", "not examined", "not tested", "not stated", "unrecorded", "undetermined"}
    | {"unbekannt", "inconnu"}
)


def tidy(text: str) -> str:
    """Return text without the stray spaces and invisible marks that nobody meant to type."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
        text = text.replace("\xa0", " ").replace("\u202f", " ")
    return text.strip().replace("\r\n", "\n")


def folded(text: str) -> str:
    """Return what two spellings share if they differ only in letter case or spacing."""
    return " ".join(tidy(text).casefold().split())


def stated(cell: str) -> str:
    """Return a cell's folded text, or nothing if it only says that the value is not known."""
    text = folded(cell)
    return "" if text.strip("[]().") in _NOT_RECORDED or text in _NOT_RECORDED else text


def unaccented(text: str) -> str:
    """Return folded text without its accents, so that a search for Lumiere finds Lumière."""
    if text.isascii():
        return folded(text)
    letters = unicodedata.normalize("NFKD", folded(text)).casefold()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters)).translate(_PLAIN_LETTERS)


def words(name: str) -> str:
    """Return a column's name as bare words: `Accession_No.` gives `accession no`."""
    return " ".join(re.findall(r"[^\W_]+|#", folded(name)))


def find(name: str, among: Iterable[str]) -> str | None:
    """Return the entry that `name` means, whatever its letter case."""
    among = list(among)
    if name in among:
        return name
    wanted = folded(name)
    return next((entry for entry in among if folded(entry) == wanted), None)


def unused(name: str, taken: Container[str]) -> str:
    """Return `name`, or else the first of `name (2)`, `name (3)` and so on that is free."""
    number = 1
    candidate = name
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def natural(text: str) -> tuple[str | int, ...]:
    """Return a sort key that puts `9` before `17a` before `100`."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return tuple(int(part) if at % 2 else part for at, part in enumerate(parts))


def counted(number: int, noun: str) -> str:
    """Return a number with its noun: `1 image`, `2,000 images`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def in_a_list(items: Sequence[str]) -> str:
    """Return the items as a sentence lists them: `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} and {items[-1]}"


def first_few(items: Sequence[str], most: int = 5) -> str:
    """Return the first items as a sentence lists them, with the number of the rest."""
    if len(items) > most:
        return in_a_list([*items[:most], f"{len(items) - most:,} more"])
    return in_a_list(items)
