"""The range of years that a catalogue's date gives its paper."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from laidline.domain.periods import period
from laidline.domain.text import counted, first_few, unaccented

CIRCA_YEARS = 5
"""How far either side of its year an approximate date reaches."""
SHELF_YEARS = 5
"""How long before its package's expiry date a paper may have been made."""

_PLAUSIBLE = range(1000, 2201)
_LONGEST_DATE = 160
_CIRCA = re.compile(
    r"\b(?:circa|ca|c|about|around|approx[a-z]*|um|etwa|vers|omstreeks|rond|probably|possibly"
    r"|wohl|vermutlich|gegen|env|environ|v(?=\. ?\d{4}))(?![a-z])\.?|[~?%]"
)
_RESPELLINGS = {
    r"[\[\]{}]": "",
    r"[‐-―−]": "-",
    r"(?<=\d(?:st|nd|rd|th))[ -]?c\b\.?": " century",
    r"^([12])[,.' ](\d{3}(?:[.,]00?)?)$": r"\1\2",  # a year under a format for thousands
    "printed and published": "printed",
    r"^(?:dated|made|created|executed|datiert|dat\.|en) (?:in )?(?=\D*\d)": "",
    r" \(?(?:dated|made|created|datiert|herstellung|entstehung)\)?$": "",
    r"\bin (?:or after|of na)\b": "not before",
    r"\bin (?:or before|of voor)\b": "not after",
    r"^(\d{4}) \(?(avant|apres)\)?$": r"\2 \1",
    r"^(\d{4}) entre\W+(\d{4}) et$": r"\1-\2",
}
"""Other ways to write what is read below. The last two are those of France's museums."""
_YES = frozenset({"1", "1.0", "1,0", "y", "yes", "true", "x", "ja", "oui", "wahr", "vrai", "✓"})
_PRINTING = re.compile(
    r"\b(?:(?:re)?print(?:ed|ing)?|restrike|(?:neu|nach)?(?:abzug|druck)|abgezogen|gedruckt"
    r"|(?:re)?tirage|tiree?|imprimee?|(?:af)?gedrukt|afdruk)\b"
)
_PUBLISHING = re.compile(
    r"\b(?:(?:re-?)?(?:published|issued)|publication|publ?|erschienen|veroffentlicht|publiziert"
    r"|herausgegeben|publiee?|editee?|gepubliceerd|uitgegeven)\b\.?"
)
_NEGATIVE = re.compile(r"\b(?:neg|negative?|negatif|image|taken|photographed|aufnahme)\b\.?:?")
_LATER = re.compile(r"\b(?:later|modern|posthumous(?:ly)?|spater(?:er)?|posterieur|ulterieur)\b")
_EXPIRY = re.compile(
    r"(?:exp|expiry|expire[sd]|expiration)(?:\.? date)?[.: ]+(.+)"
    r"|(?:use|develop) (?:by|before) (.+)"
    r"|(.+) (?:exp\.?|expiry|expiration)"
)
_NOT_BEFORE = re.compile(
    r"(?:not? (?:before|earlier than)|since|from|nicht vor|ab|seit|depuis|>=|≥) ?(.+)"
    r"|(.+?) ?(?:(?:or|and) (?:later|after)|onwards?|oder spater|ou apres|/?\.\.|[/+-])"
)
_NOT_AFTER = re.compile(
    r"(?:not? (?:after|later than)|by|until|up to|nicht nach|bis|<=|≤|\.\./?|/) ?(.+)"
    r"|(.+?) (?:(?:or|and) (?:earlier|before)|oder fruher|ou avant)"
)
_BEFORE_WORD = r"(?:before|pre|prior to|earlier than|ante|vor|voor|avant|<)[ .-]*"
_AFTER_WORD = r"(?:after|post|later than|nach|na|apres|>)[ .-]*"
_BEFORE = re.compile(rf"{_BEFORE_WORD}(.+)")
_AFTER = re.compile(rf"{_AFTER_WORD}(.+)")
_UP_TO_A_BOUND = re.compile(
    rf"(.+?)(?<!not)(?:[,;]?(?: and| but)? | ?- ?)((?:{_BEFORE_WORD}|not after).+)"
)
_PAST_A_WHOLE_YEAR = re.compile(rf"(?:{_BEFORE_WORD}|{_AFTER_WORD})\d{{4}}\.?")
_DAY_NUMBER = re.compile(r"\d{4,5}(?:[.,]\d+)?")


@dataclass(frozen=True)
class Years:
    """A range of years with both ends included. None is an open end, as in `before 1940`."""

    first: int | None
    last: int | None
    approximate: bool = False

    @property
    def words(self) -> str:
        """The range as it is shown: `1935`, `1930 to 1940` or `1926 or later`."""
        if self.first is None:
            return f"{self.last} or earlier"
        if self.last is None:
            return f"{self.first} or later"
        if self.first == self.last:
            return str(self.first)
        return f"{self.first} to {self.last}"

    def overlaps(self, other: "Years") -> bool:
        """Return whether some year lies in both ranges."""
        starts_in_time = self.first is None or other.last is None or self.first <= other.last
        ends_in_time = self.last is None or other.first is None or other.first <= self.last
        return starts_in_time and ends_in_time

    def widened(self) -> "Years":
        """Return the range as an approximate one, unless it is that already."""
        if self.approximate:
            return self
        first = None if self.first is None else self.first - CIRCA_YEARS
        last = None if self.last is None else self.last + CIRCA_YEARS
        return Years(first, last, approximate=True)


def _period_in(form: re.Pattern[str], text: str) -> tuple[int, int] | None:
    """Return the period that stands in the one group of a form that matched, if it did."""
    found = form.fullmatch(text)
    return period(next(filter(None, found.groups()))) if found else None


def _step_past(bound: tuple[int, int], text: str) -> int:
    """Return 1 for `after 1930`, but 0 for `after June 1930`, which leaves a part of that year."""
    is_part_of_a_year = bound[0] == bound[1] and not _PAST_A_WHOLE_YEAR.fullmatch(text)
    return 0 if is_part_of_a_year else 1


def _bounds(text: str) -> Years | None:
    whole = period(text)
    if whole:
        return Years(*whole)
    expiry = _period_in(_EXPIRY, text)
    if expiry:
        return Years(expiry[0] - SHELF_YEARS, expiry[1])
    start = _period_in(_NOT_BEFORE, text)
    if start:
        return Years(start[0], None)
    end = _period_in(_NOT_AFTER, text)
    if end:
        return Years(None, end[1])
    between = _UP_TO_A_BOUND.fullmatch(text)
    if between:
        opening = _bounds(between[1])
        closing = _bounds(between[2])
        if opening and closing and opening.overlaps(closing):
            return Years(opening.first, closing.last)
    following = _period_in(_BEFORE, text)
    if following:
        return Years(None, following[0] - _step_past(following, text))
    preceding = _period_in(_AFTER, text)
    if preceding:
        return Years(preceding[1] + _step_past(preceding, text), None)
    return None


def _one_date(text: str) -> Years | None:
    """Read a date that may be approximate, and open at one end."""
    bare = re.sub(r"[()]", " ", _CIRCA.sub("", text))
    found = _bounds(" ".join(bare.split()).strip(",;: "))
    if found is None:
        return None
    if any(year not in _PLAUSIBLE for year in (found.first, found.last) if year is not None):
        return None
    return found.widened() if _CIRCA.search(text) else found


def _printing_date(before: str, word: str, after: str) -> Years | None:
    """Read the date of a printing, from the text on either side of the word for it."""
    said_of_print = re.split(r";| (?:from|of|after) [^,]*neg|,? \(?neg|, publ", after)[0]
    said_of_print = re.sub(
        r"^ by [^\d]*?(?=\d|\bca?\b\.? ?\d)(?<!by )|^ (?:[ie]n|de|von)\b", "", said_of_print
    )
    said_of_print = re.sub(r" by \D+$", "", said_of_print)
    printed = _one_date(said_of_print) or _one_date(_LATER.sub("", said_of_print))
    earlier = _PUBLISHING.sub("", _NEGATIVE.sub("", _LATER.sub("", before)))
    negative = _one_date(earlier.replace("vintage", ""))
    if printed:
        if re.search(r"\b(?:first|originally) $", before):  # this one may be of any later printing
            return replace(printed, last=None) if printed.first else None
        if printed.first is None and negative:
            return replace(printed, first=negative.first)
        return printed
    if any(map(str.isdigit, said_of_print)):
        return None
    is_a_label = before.endswith("(") and after.startswith(")")
    is_again = word.startswith(("re", "neu", "nach")) or _LATER.search(before + after)
    is_later = is_again or (word == "printed" and not is_a_label)
    if not is_later:  # the date comes first: "1931 (negative), 1974 (printed)"
        last_clause = re.split(r"[,;]|\)(?=.*\d)", before.replace("vintage", "").rstrip(",;( "))[-1]
        return _one_date(last_clause)
    if negative is None or negative.first is None:
        return None
    return replace(negative, last=None)


# A catalogue repeats a few hundred dates many thousand times, and reading one depends on nothing.
@lru_cache(maxsize=65536)
def years(text: str, approximate_cell: str = "") -> Years | None:
    """Return the years that a date gives the paper, or None if it is not clearly a date.

    Of a negative's date and a printing's, the paper has the printing's. `approximate_cell` is the
    record's cell in a column such as `circa`, where Axiell also writes `before` and `after`.
    """
    if len(text) > _LONGEST_DATE:
        return None
    text = unaccented(text)
    for spelling, usual in _RESPELLINGS.items():
        text = re.sub(spelling, usual, text)
    # A printing says more of the paper than a publication, and a reissue more than the first.
    printing = _PRINTING.search(text) or next(reversed([*_PUBLISHING.finditer(text)]), None)
    if printing:
        found = _printing_date(text[: printing.start()], printing[0], text[printing.end() :])
    else:
        found = _one_date(text)
    flag = unaccented(approximate_cell)
    if found and (flag in _YES or _CIRCA.match(flag)):
        return found.widened()
    # Dutch for "after" is "na", but "NA" is how R writes a blank.
    is_bound = approximate_cell != "NA" and re.fullmatch(f"{_BEFORE_WORD}|{_AFTER_WORD}", flag)
    if found and found.first == found.last and is_bound:
        return _one_date(f"{flag} {found.first}")
    return found


def dates_a_printing(text: str) -> bool:
    """Return whether a text is a date that says when the print was made."""
    return bool(_PRINTING.search(unaccented(text)) and years(text))


def is_unreadable(text: str) -> bool:
    """Return whether a cell has digits, so that it was meant as a date, and yet gives no years."""
    return any(map(str.isdigit, text)) and years(text) is None


def unread_notes(dates: Iterable[tuple[int, str]]) -> list[str]:
    """Return sentences that name the dates which give no years. Each comes with its row number."""
    day_numbers: list[str] = []
    others: list[str] = []
    for row, text in dates:
        if is_unreadable(text):
            is_day_number = _DAY_NUMBER.fullmatch(text)
            (day_numbers if is_day_number else others).append(f'"{text}" (row {row})')
    notes = []
    if day_numbers:
        notes.append(
            f"{counted(len(day_numbers), 'date')} left undated: {first_few(day_numbers)}. Such "
            "numbers are Excel's day numbers, counted from 1900 or from 1904. Format the column "
            "as dates in the spreadsheet, save it and add it again."
        )
    if others:
        notes.append(
            f"{counted(len(others), 'date')} kept as text but not understood: {first_few(others)}."
        )
    return notes
