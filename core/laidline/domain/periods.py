"""Read a period: a day, a year, a decade, a century, part of one, or a span between two of them.

Text arrives in lower case and without accents. `years.py` deals with what may stand around it.
"""

import re
from typing import TypeAlias

Period: TypeAlias = tuple[int, int]
"""The first and the last year, both included."""

_PARTS_PERCENT = {
    "early|beginning|begin|start|anfang|fruhe[sn]?|debut": (0, 40),
    "mid|middle|mitte|milieu|midden": (30, 70),
    "late|end|ende|spate[sn]?|fin|einde?": (60, 100),
}
_ORDINALS = {
    "first|1st|1|erstes?|premiere?|1e?re?|eerste": 1,
    "second|2nd|2|zweites?|seconde|deuxieme|2e|tweede": 2,
    "third|3rd|3|drittes?|troisieme|3e|derde": 3,
    "fourth|4th|4|viertes?|quatrieme|4e|vierde": 4,
    "last|latter|final|letztes?|derniere?|laatste": -1,
}
_DIVISIONS = {
    "half|halfte|h|moitie|helft": 2,
    "third|drittel|tiers": 3,
    "quarter|viertel|quart|kwart": 4,
}
_CENTURY_NAMES = {
    "fifteenth|xv": 15,
    "sixteenth|xvi": 16,
    "seventeenth|xvii": 17,
    "eighteenth|xviii": 18,
    "nineteenth|xix": 19,
    "twentieth|xx": 20,
    "twenty-first|xxi": 21,
}
_CENTURY = re.compile(
    rf"(\d\d|{'|'.join(_CENTURY_NAMES)})"
    r"(?:(?:st|nd|rd|th|e|eme|de|ste)(?:[ -]?(?:centur(?:y|ies)|cent|siecles?|s|eeuw))?"
    r"|\.?[ -]?(?:centur(?:y|ies)|jh|jhdt?|jahrh|jahrhunderts?))\.?"
)
_PLURAL = r"(?:['`´]?s|ies|[ '-]?(?:er|iger)(?:[ -]?(?:jah?ren?|j\.?))?)"
"""What makes a decade of a year, as in `1950s` and `1950er-Jahre`."""
_DECADE = re.compile(rf"(\d{{3}})(?:0{_PLURAL}|[-_xu.])|(?:annees|jaren) (\d{{3}})0")
_DECADES_IN_FRENCH = re.compile(r"annees (\d{3}0) ?(?:[-/a]|et|ou) ?((?:\d\d)?\d0)\b")
_SHARED_ENDING = re.compile(r"(?<=0er)-(?= ?(?:/|bis|und|oder))")
"""The first hyphen of `1950er- bis 1960er-Jahre`."""
_LINKING_WORDS = r"[ .-]*(?:(?:of|the|des|der|du|de)\b ?)*"
_MONTH_OR_SEASON = re.compile(
    r"(?:jan|feb|fev|mar|maer|apr|avr|may|mai|jun|juin|jul|juil|aug|aout|sep|oct|okt|nov|dec|dez)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|uar|ruar|z|i|vier|rier|s|let|tembre|obre"
    r"|embre)?|spring|summer|autumn|fall|winter|fruhling|fruhjahr|sommer|herbst|printemps|ete"
    r"|automne|hiver|januari|februari|maart|mrt|mei|augustus"
    r"|early|mid|late|to|and|or|of|the|bis|au|xx|uu"
)
_DAY = re.compile(r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|er)?")
_TIME_OF_DAY = re.compile(r"(?<=\d)[ t]\d\d?:\d\d[\d:.+z-]*(?: ?[ap]m)?$")
_BETWEEN = re.compile(
    r"-+|/|\.\.|,|;|&|\b(?:to|and|or|through|thru|until|till|bis|und|oder|a|et|ou|tot|en)\b"
)
_LONGEST_SHORT_SPAN = 25
"""`1898-02` may cross into the next century, but `1935-06` is June."""


def _century(text: str) -> Period | None:
    unknown_digits = re.fullmatch(r"(\d\d)(?:--|__|\.\.|xx|uu|00'?s)", text)  # as "1900s"
    if unknown_digits:
        first = int(unknown_digits[1]) * 100
        return first, first + 99
    found = _CENTURY.fullmatch(text)
    if not found:
        return None
    named = [n for names, n in _CENTURY_NAMES.items() if re.fullmatch(names, found[1])]
    first = ((named[0] if named else int(found[1])) - 1) * 100
    return first, first + 99


def _decade(text: str) -> Period | None:
    found = _DECADE.fullmatch(text)
    if not found:
        return None
    first = int(found[1] or found[2]) * 10
    return first, first + 9


def _named_part(text: str) -> tuple[tuple[float, float], str]:
    """Return the part that the text starts with, in percent of the whole, and the rest."""
    for ordinals, ordinal in _ORDINALS.items():
        for divisions, count in _DIVISIONS.items():
            found = re.match(rf"(?:{ordinals})[ .-]+(?:{divisions})\b{_LINKING_WORDS}", text)
            number = count if ordinal < 0 else ordinal
            if found and number <= count:
                return (100 * (number - 1) / count, 100 * number / count), text[found.end() :]
    for names, percents in _PARTS_PERCENT.items():
        found = re.match(rf"(?:{names})(?![a-z]){_LINKING_WORDS}", text)
        if found:
            return percents, text[found.end() :]
    return (0, 100), text


def _decades_or_centuries(text: str, *, as_decade: bool = False) -> Period | None:
    (start_percent, end_percent), rest = _named_part(text)
    whole = _decade(rest) if as_decade else _century(rest) or _decade(rest)
    if whole is None:
        return None
    length = whole[1] - whole[0] + 1
    first = whole[0] + round(length * start_percent / 100)
    return first, whole[0] + round(length * end_percent / 100) - 1


def _short_span(text: str) -> Period | None:
    """Read `1922-23` or `1920s-30s`, whose end lacks its century."""
    between = r" ?(?:-|/|to|and|or|bis|und) ?'?"
    found = re.fullmatch(rf"(\d{{4}}){_PLURAL}?{between}(\d\d?)({_PLURAL})?", text)
    if not found:
        return None
    first = int(found[1])
    last = int(found[1][: -len(found[2])] + found[2])
    if found[3] and last % 10:  # "1935-1er" is no decade
        return None
    if found[3]:
        last += 9
    if last < first and len(found[2]) == 2 and last + 100 - first <= _LONGEST_SHORT_SPAN:
        last += 100
    return (first, last) if last >= first else None


def _within_a_year(text: str) -> Period | None:
    """Read one year with any days, months and seasons, such as `June 22-24, 1955`."""
    compact = re.fullmatch(r"(\d{4})(?:[.,]0+|(?:0[1-9]|1[0-2])[0-3]\d)", text)
    if compact:
        return int(compact[1]), int(compact[1])
    tokens = re.split(r"[ .,/-]+", _TIME_OF_DAY.sub("", text).strip(" ."))
    years = [int(token) for token in tokens if re.fullmatch(r"\d{4}", token)]
    others = [token for token in tokens if _DAY.fullmatch(token)]
    others += [token for token in tokens if _MONTH_OR_SEASON.fullmatch(token)]
    if len(years) == 1 and len(others) == len(tokens) - 1:
        return years[0], years[0]
    return None


def _single(text: str) -> Period | None:
    text = re.sub(r"^(?:(?:in )?(?:the|den)|les|die) ", "", text.strip())
    season_first = re.fullmatch(r"[a-z]+ (\d{4} ?[-/] ?\d\d)", text)  # "winter 1935-36"
    if season_first and _MONTH_OR_SEASON.match(text):
        return _short_span(season_first[1]) or _within_a_year(text)
    return _short_span(text) or _decades_or_centuries(text) or _within_a_year(text)


def _start_of_span(start: str, end: str) -> Period | None:
    """Read a span's start, which may lean on its end: `early to mid 1930s`, `18.-19. Jh.`"""
    start = start.strip()
    whole_of_end = _named_part(end.strip())[1]
    if _named_part(start)[1] == "" and start:
        return _decades_or_centuries(f"{start} {whole_of_end}")
    if _CENTURY.fullmatch(whole_of_end):
        return period(start) or _decades_or_centuries(f"{start} century")
    return period(start)


def _beside_each_other(
    start: Period, start_text: str, end: Period, end_text: str
) -> tuple[Period, Period]:
    """Read `1900s` as a decade where the other end of its span is a nearby decade or year."""
    texts = start_text.strip(), end_text.strip()
    if all(_century(_named_part(text)[1]) for text in texts):
        return start, end
    first, last = (_decades_or_centuries(text, as_decade=True) for text in texts)
    if first and first[0] // 100 == end[0] // 100:
        start = first
    is_near = last and (last[0] - start[0] <= _LONGEST_SHORT_SPAN or _decade(texts[0]))
    if last and is_near and _named_part(texts[0])[1]:
        end = last
    return start, end


def period(text: str) -> Period | None:
    """Return the years of a period, or None if the text is not clearly one."""
    text = _SHARED_ENDING.sub("", _DECADES_IN_FRENCH.sub(r"\1er-\2er", text))
    single = _single(text)
    if single:
        return single
    text = re.sub(r"^(?:between|from|zwischen|von|entre|de|tussen|van) ", "", text.strip())
    for divider in reversed(list(_BETWEEN.finditer(text))[:8]):
        start_text = text[: divider.start()]
        end_text = text[divider.end() :]
        end = _single(end_text)
        if end is None:
            continue
        start = _start_of_span(start_text, end_text)
        if start:
            start, end = _beside_each_other(start, start_text, end, end_text)
        if start and start[0] <= end[1]:
            return min(start[0], end[0]), max(start[1], end[1])
    return None
