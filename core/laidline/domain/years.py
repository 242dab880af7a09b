"""The range of years that a catalogue's date stands for."""

import re
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import normalize

from laidline.domain.text import folded

CIRCA_YEARS = 5
"""How far either side of its year an approximate date reaches."""

_CIRCA = re.compile(r"\b(?:circa|ca|c|about|around|approx\w*|um|vers|probably)(?![a-z])\.?|[~?]")
_BEFORE = re.compile(r"(before|pre|vor|avant|<|not after|by|until)[\s.-]*(\d{4})")
_AFTER = re.compile(r"(after|post|nach|après|>|not before|since|from)[\s.-]*(\d{4})")
_SPAN = re.compile(r"(?:between |from )?(\d{4})('?s)? ?(?:-|/|to|and|or) ?(\d{4}|\d\d?)('?s)?")
_PART = r"(?:(early|mid|late)[ -]*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|fall|winter)"
_DAYS = (
    r"(\d{4})[-/.]\d\d?[-/.]\d\d?(?:[ t][\d:.+z-]+)?",
    r"(?:\d\d?[-/.] ?){1,2}(\d{4})(?: [\d:]+)?",
    rf"(?:\d\d?\w*[ .-]+)?{_MONTH}\w*[ .,-]+(?:\d\d?\w*[ ,]+)?(\d{{4}})",
    r"(\d{4})(?:[.,]0+)?",
)
_YES = frozenset({"1", "1.0", "1,0", "y", "yes", "true", "x", "ja", "oui", "wahr", "vrai", "✓"})


@dataclass(frozen=True)
class Years:
    """Both ends are included. None is an open end, as in `before 1940`."""

    first: int | None
    last: int | None
    approximate: bool = False


def _share(start: int, length: int, part: str | None) -> tuple[int, int]:
    tenths = {"early": (0, 4), "mid": (3, 7), "late": (6, 10), None: (0, 10)}[part]
    return start + length * tenths[0] // 10, start + length * tenths[1] // 10 - 1


def _span(found: re.Match[str]) -> tuple[int, int] | None:
    first, end = int(found[1]), found[3]
    last = int(found[1][: 4 - len(end)] + end) + (9 if found[4] else 0)
    if last >= first:
        return first, last
    if len(end) == 2 and last + 100 - first <= 25:  # 1898-02
        return first, last + 100
    return (first, first) if len(end) <= 2 and 1 <= int(end) <= 12 else None  # 1935-06


def _bounds(text: str) -> tuple[int | None, int | None] | None:
    if found := _BEFORE.fullmatch(text):
        return None, int(found[2]) - (found[1] not in ("not after", "by", "until"))
    if found := _AFTER.fullmatch(text):
        return int(found[2]) + (found[1] not in ("not before", "since", "from")), None
    if found := re.fullmatch(rf"{_PART}(\d{{3}})(?:0'?s|0er|[-_xu])", text):
        century = text.endswith("s") and found[2].endswith("0")  # "1900s": take the wider sense
        return _share(int(found[2]) * 10, 100 if century else 10, found[1])
    if found := re.fullmatch(r"(\d\d)(?:--|__|xx|uu)", text):
        return _share(int(found[1]) * 100, 100, None)
    if found := re.fullmatch(rf"{_PART}(\d\d)(?:st|nd|rd|th)(?:[ -]cent(?:ury|\.)?)?", text):
        return _share((int(found[2]) - 1) * 100, 100, found[1])
    if found := _SPAN.fullmatch(text):
        return _span(found)
    year = next((int(f[1]) for form in _DAYS if (f := re.fullmatch(form, text))), None)
    return None if year is None else (year, year)


def is_unreadable(text: str) -> bool:
    """It has digits, so it was meant as a date, and yet gives no years."""
    return any(map(str.isdigit, text)) and years(text) is None


@lru_cache(maxsize=65536)
def years(text: str, approximate_cell: str = "") -> Years | None:
    """None for `n.d.` and for anything else that is not clearly a date."""
    text = re.sub(r"[\[\]()]", "", folded(normalize("NFKC", text))).replace("’", "'")
    text = re.sub(r"[‐-―−]", "-", text)
    flag = folded(approximate_cell)
    approximate = bool(_CIRCA.search(text) or _CIRCA.match(flag)) or flag in _YES
    bounds = _bounds(" ".join(_CIRCA.sub(" ", text).split()))
    if bounds is None or not all(1000 <= year <= 2200 for year in bounds if year is not None):
        return None
    reach = CIRCA_YEARS if approximate else 0
    first, last = bounds
    return Years(first and first - reach, last and last + reach, approximate)
