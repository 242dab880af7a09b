"""Text as people type it, made comparable."""

import re
import unicodedata
from collections.abc import Container, Iterable

_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u2060\ufeff")


def tidy(text: str) -> str:
    """Without the stray spaces and invisible marks that nobody meant to type."""
    if text.isascii():
        return text.strip().replace("\r\n", "\n")
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.replace("\xa0", " ").replace("\u202f", " ").strip().replace("\r\n", "\n")


def folded(text: str) -> str:
    """Equal for two spellings that differ only in letter case or spacing."""
    return " ".join(tidy(text).casefold().split())


def words(name: str) -> str:
    """A column's name as bare words: `Accession_No.` gives `accession no`."""
    return " ".join(re.findall(r"[^\W_]+|#", folded(name)))


def find(name: str, among: Iterable[str]) -> str | None:
    """The entry that `name` means, whatever its letter case."""
    among = list(among)
    if name in among:
        return name
    return next((entry for entry in among if folded(entry) == folded(name)), None)


def unused(name: str, taken: Container[str]) -> str:
    """`name`, or `name (2)` and so on."""
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def natural(text: str) -> tuple[str | int, ...]:
    """A sort key that puts `9` before `17a` before `100`."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return tuple(int(part) if i % 2 else part for i, part in enumerate(parts))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
