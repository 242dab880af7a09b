"""Show a number or a date as one of Excel's format codes does, such as `"P-"0000` or `mmm-yy`.

The libraries that read workbooks give a cell's code, but do not apply it.
"""

import calendar
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import takewhile

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL
)
_PLACEHOLDERS = ("0", "#", "?")
_CONDITION = re.compile(r"\[([<>=]+)(-?[\d.]+)\]")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def general(number: float) -> str:
    """Return a number with the fifteen digits that a spreadsheet keeps, and no format."""
    if number.is_integer() and abs(number) < 1e21:
        return str(int(Decimal(f"{number:.15g}")))
    return f"{number:.15g}"


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """Return what a token that stands for no digit prints."""
    if token.startswith('"'):
        return token.strip('"')
    if token.startswith("\\"):
        return token[1:]
    if token.startswith("[$"):  # a currency, then a locale
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token


def _meets(number: float, tokens: list[str]) -> bool:
    for condition in filter(None, map(_CONDITION.fullmatch, tokens)):
        limit = float(condition[2])
        if number == limit:
            return "=" in condition[1]
        return ("<" if number < limit else ">") in condition[1]
    return True


def _section_for(number: float, code: str) -> tuple[list[str], str]:
    """Return the tokens that apply to a number, and the sign that they leave to be written."""
    sections = _sections(code)[:3]
    sign = "-" if number < 0 else ""
    if _CONDITION.search(code):
        return next((tokens for tokens in sections if _meets(number, tokens)), ["General"]), sign
    if number < 0 and len(sections) > 1:
        return sections[1], ""
    if number == 0 and len(sections) > 2:
        return sections[2], ""
    return sections[0], sign


def _whole_part(digits: str, tokens: list[str]) -> str:
    """Fill the placeholders from the right. The leftmost takes the digits that are left over."""
    places = [at for at, token in enumerate(tokens) if token in _PLACEHOLDERS]
    if not places:
        return "".join(map(_literal, tokens)) + digits
    # Every place from the first 0 on shows a digit, so `00#` gives 007.
    digits = digits.rjust(sum("0" in tokens[: at + 1] for at in places), "0")
    grouped = "," in tokens[places[0] : places[-1]]
    if grouped:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    parts = ["" if token == "," else _literal(token) for token in tokens]
    for at in reversed(places):
        parts[at] = digits[-1:]
        digits = digits[:-1]
    parts[places[0]] = digits + parts[places[0]]
    return "".join(parts)


def _decimal_part(digits: str, tokens: list[str]) -> str:
    remaining = iter(digits.rstrip("0"))
    parts = []
    for token in tokens:
        if token in _PLACEHOLDERS:
            parts.append(next(remaining, "0" if token == "0" else ""))
        elif token != ",":
            parts.append(_literal(token))
    return "".join(parts)


def _as_fraction(number: float, code: re.Match[str]) -> str:
    whole = int(number) if code[1] else 0
    if code[2].isdecimal():
        denominator = int(code[2])
        numerator = round((number - whole) * denominator)
    else:
        nearest = Fraction(number - whole).limit_denominator(10 ** len(code[2]) - 1)
        numerator, denominator = nearest.as_integer_ratio()
    if not numerator:
        return str(whole)
    return f"{whole or ''} {numerator}/{denominator}"


def _thousands_dropped(tokens: list[str]) -> int:
    """Return how many commas follow the last digit. Each divides the number by a thousand."""
    last = max(at for at, token in enumerate(tokens) if token in _PLACEHOLDERS)
    return len(list(takewhile(lambda token: token == ",", tokens[last + 1 :])))


def shown_number(number: float, code: str) -> str:
    """Return the text that a cell with this format code shows for a number."""
    tokens, sign = _section_for(number, code)
    size = abs(number)
    lowered = [token.lower() for token in tokens]
    if not set(tokens) & set(_PLACEHOLDERS):
        parts = [general(size) if t.lower() in ("general", "@") else _literal(t) for t in tokens]
        return (sign + "".join(parts)).strip()
    fraction = re.fullmatch(r"(#+(?:\\? |\" \"))?[?#]+/([?#]+|[1-9]\d*)", "".join(tokens))
    if fraction:
        return sign + _as_fraction(size, fraction).strip()

    end = next((at for at, token in enumerate(lowered) if token in ("e+", "e-")), len(tokens))
    point = tokens.index(".") if "." in tokens[:end] else end
    decimal_tokens = tokens[point + 1 : end]
    decimals = sum(token in _PLACEHOLDERS for token in decimal_tokens)
    if end < len(tokens):
        return f"{number:.{decimals}E}"
    value = Decimal(f"{size:.15g}") * 100 ** tokens.count("%")
    value /= 1000 ** _thousands_dropped(tokens)
    rounded = _ROUNDING.quantize(value, Decimal(1).scaleb(-decimals))
    whole_digits, _, decimal_digits = f"{rounded:f}".partition(".")
    text = _whole_part(whole_digits.lstrip("0"), tokens[:point])
    if point < end:
        text += "." + _decimal_part(decimal_digits, decimal_tokens)
    return (sign + text).strip()


def _date_token(moment: datetime, token: str, *, is_minute: bool, twelve_hours: bool) -> str:
    kind = token[0].lower()
    length = len(token)
    if token.lower() == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if kind == "y":
        return str(moment.year) if length > 2 else f"{moment.year % 100:02}"
    if kind == "m" and length > 2:
        return (calendar.month_name if length == 4 else calendar.month_abbr)[moment.month]
    if kind == "d" and length > 2:
        return (calendar.day_name if length > 3 else calendar.day_abbr)[moment.weekday()]
    numbers = {
        "m": moment.minute if is_minute else moment.month,
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if twelve_hours else moment.hour,
        "s": moment.second,
    }
    return f"{numbers[kind]:0{length}}" if kind in numbers else _literal(token)


def _is_in_a_time(tokens: list[str], at: int) -> bool:
    """Return whether a token follows hours or comes before seconds, where `mm` means minutes."""
    before = [token[0].lower() for token in tokens[:at] if token.isalpha()]
    after = [token[0].lower() for token in tokens[at + 1 :] if token.isalpha()]
    return before[-1:] == ["h"] or after[:1] == ["s"]


def shown_date(moment: datetime, code: str) -> str:
    """Return the text that a cell with this format code shows for a date."""
    tokens = _sections(code)[0]
    twelve_hours = "am/pm" in code.lower()
    parts = []
    for at, token in enumerate(tokens):
        is_minute = _is_in_a_time(tokens, at)
        parts.append(_date_token(moment, token, is_minute=is_minute, twelve_hours=twelve_hours))
    return "".join(parts).strip()


def is_duration(code: str) -> bool:
    """Return whether a format code counts hours, minutes or seconds without end, as `[h]:mm`."""
    return any(map(_ELAPSED.fullmatch, _sections(code)[0]))


def shown_duration(days: float, code: str) -> str:
    """Return the text that a cell with this format code shows for a length of time."""
    seconds = round(abs(days) * 86_400)
    clock = datetime.min + timedelta(seconds=seconds)
    parts = ["-" if days < 0 else ""]
    for token in _sections(code)[0]:
        elapsed = _ELAPSED.fullmatch(token)
        if elapsed:
            count = seconds // _SECONDS_IN[elapsed[1][0].lower()]
            parts.append(str(count).zfill(len(elapsed[1])))
        else:
            parts.append(_date_token(clock, token, is_minute=True, twelve_hours=False))
    return "".join(parts).strip()
