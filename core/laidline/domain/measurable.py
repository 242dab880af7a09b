"""Read cells as quantities or colours, and guess which fields describe the paper itself."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from unicodedata import normalize

from laidline.domain.column import NUMERIC_SHARE, TAGS
from laidline.domain.column_names import named
from laidline.domain.date_titles import date_title, speaks_of_a_date
from laidline.domain.measurements import Kind
from laidline.domain.numbers import numbers
from laidline.domain.text import folded, stated, words

MOST_CATEGORIES = 50
"""A field with more values than this holds names or remarks."""
_CELLS_TO_GUESS_FROM = 300
_BLANK_SHARE_OF_MARKS = 0.8

_MM_IN = {"mm": 1.0, "cm": 10.0, "μm": 0.001, "um": 0.001, "micron": 0.001, "microns": 0.001}
_MM_IN |= {"mil": 0.0254, "in": 25.4}
_UNIT = re.compile(rf"{'|'.join(_MM_IN)}|gu|gsm|g/m2|%|°|nm")
_UNIT_IN_TITLE = re.compile(r"(.+?)\s*[(\[]([^()\[\]]{1,8})[)\]]|(.+?)[ _,]+([^ _,]+)")
_QUANTITY = re.compile(r"(.*\d)\s*(\D.*)")
_HEX = re.compile(r"#([0-9a-f]{6})|(?=\d*[a-f])(?!\d+e\d+$)([0-9a-f]{6})")
_RGB = re.compile(r"rgb ?\((\d{1,3})[, ]+(\d{1,3})[, ]+(\d{1,3})\)")
_COLOUR_TITLE = re.compile(r"colou?r|hex|farbe|couleur|tint|tone")
_MARK_TITLE = re.compile(
    r"back ?p|watermark|stamp|logo|imprint|inscription|\bmark(?:s|ings?)?\b|wasserzeichen|stempel"
    r"|filigran|aufdruck"
)
_OF_EVERY_PAPER = re.compile(
    r"colou?r|tint|tone\b|gloss|sheen|textur|thick|weight|surf|finish|size|dim|format|base"
    r"|process|type|grade|contrast|fib(?:er|re)|fluor"
)
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:id|no|nr|num|number|#|code|key|index|group|cluster|box|folder|drawer|shelf|page"
    r"|row|lot|batch|sheet|package|edition|designation|product|price|count|copies|year|date|decade"
    r"|century|expiry|origin|source|owner|donor|location|artist|photographer|title|notes?|level)"
    r"|.{1,3}id"
)
_YES = frozenset({"1", "1.0", "y", "yes", "true", "x", "ja", "oui", "✓"})
_NO = frozenset({"0", "0.0", "n", "no", "false", "none", "nein", "non"})
YES = "yes"
NO = "no"
YES_OR_NO = (YES, NO)
NONE = "none"
"""How a blank in a field of marks is shown."""


def _plain_unit(unit: str) -> str:
    return normalize("NFKC", unit).casefold().strip()


def name_and_unit(title: str) -> tuple[str, str]:
    """Return a title without its unit, and that unit: `Thickness (mm)` or `thickness_mm`."""
    found = _UNIT_IN_TITLE.fullmatch(title)
    if found and _UNIT.fullmatch(_plain_unit(found[2] or found[4])):
        return found[1] or found[3], found[2] or found[4]
    return title, ""


def converted(value: float, unit: str, wanted: str) -> float:
    """Return a value in the wanted unit, or NaN if it has another that cannot be converted."""
    unit = _plain_unit(unit)
    wanted = _plain_unit(wanted)
    if not unit or not wanted or unit == wanted:
        return value
    if unit in _MM_IN and wanted in _MM_IN:
        return value * _MM_IN[unit] / _MM_IN[wanted]
    return math.nan


def quantities(cells: Sequence[str], unit: str = "") -> tuple[list[float], str]:
    """Return each cell's number or NaN, in `unit` or else the cells' commonest, and that unit."""
    spellings = list(dict.fromkeys(cells))
    figures = []
    units = []
    for cell in spellings:
        found = _QUANTITY.fullmatch(cell)
        if found and (_UNIT.fullmatch(_plain_unit(found[2])) or folded(found[2]) == folded(unit)):
            figures.append(found[1])
            units.append(found[2])
        else:
            figures.append(cell)
            units.append("")
    stated = Counter(filter(None, units))
    if stated and not unit:
        unit = stated.most_common(1)[0][0]
    pairs = zip(numbers(figures), units, strict=True)
    values = [converted(value, own, unit) if own else value for value, own in pairs]
    by_spelling = dict(zip(spellings, values, strict=True))
    return [by_spelling[cell] for cell in cells], unit


def colour(cell: str) -> tuple[int, int, int] | None:
    """Return the red, green and blue of `#f0e9d6` or `rgb(240, 233, 214)`, from 0 to 255."""
    text = folded(cell)
    as_hex = _HEX.fullmatch(text)
    if as_hex:
        red, green, blue = bytes.fromhex(as_hex[1] or as_hex[2])
        return red, green, blue
    as_rgb = _RGB.fullmatch(text)
    if as_rgb and all(int(channel) < 256 for channel in as_rgb.groups()):
        return int(as_rgb[1]), int(as_rgb[2]), int(as_rgb[3])
    return None


def category(cell: str) -> str:
    """Return what all spellings of a category share, or nothing if the cell records none."""
    text = stated(cell)
    if text in _YES:
        return YES
    return NO if text in _NO else text


def some_of(cells: Iterable[str]) -> list[str]:
    """Return enough of a field's cells to guess its kind from. Each of them records something."""
    return list(islice((cell for cell in cells if cell and stated(cell)), _CELLS_TO_GUESS_FROM))


def seems_of_marks(title: str, cells: Sequence[str]) -> bool:
    """Guess whether a field of categories names marks, which most papers lack.

    A blank in such a field means that there is none. One that ever says "no" needs no blank for it.
    """
    values = {category(cell) for cell in set(cells)} - {""}
    if NO in values:
        return False
    if _MARK_TITLE.search(_spaced(title)):
        return True
    if values != {YES} and _OF_EVERY_PAPER.search(_spaced(title)):
        return False
    return cells.count("") >= _BLANK_SHARE_OF_MARKS * len(cells)


def kind_of(title: str, cells: Sequence[str], unit: str = "") -> Kind:
    """Return how a field's cells can be compared, if it is taken to describe the paper."""
    filled = [cell for cell in cells if category(cell)]
    enough = NUMERIC_SHARE * len(filled)
    if all(category(cell) in YES_OR_NO for cell in filled):
        return "category"
    if sum(map(math.isfinite, quantities(filled, unit)[0])) >= enough:
        return "number"
    if not _COLOUR_TITLE.search(folded(title)):  # "1a2b3c" is then more likely a code
        filled = [cell for cell in filled if cell.startswith(("#", "rgb", "RGB"))]
    return "colour" if sum(colour(cell) is not None for cell in filled) >= enough else "category"


def _spaced(title: str) -> str:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title))


def _is_bookkeeping(title: str) -> bool:
    """Return whether a title is that of an id, a date, a maker or the like."""
    spaced = _spaced(title)
    has_role = any(named(role, [spaced]) for role in ("id", "file", "maker"))
    has_role = has_role or bool(date_title(title) and speaks_of_a_date(title))
    return has_role or spaced == TAGS or bool(_BOOKKEEPING.fullmatch(spaced))


def _are_labels(cells: Sequence[str]) -> bool:
    """Return whether numbers are years, serial numbers or codes, and so measure nothing."""
    if any(re.match(r"0\d", cell) for cell in cells):
        return True
    values = [value for value in numbers(cells) if math.isfinite(value)]
    if not values:
        return False
    if all(1800 <= value <= 2100 for value in values):
        return True
    is_whole = all(value.is_integer() for value in values)
    is_serial = len(set(values)) == len(values) == max(values) - min(values) + 1
    return is_whole and is_serial and len(values) >= 10


def guessed(title: str, cells: Sequence[str], unit: str = "") -> Kind | None:
    """Return the kind of property of the paper that a field seems to hold, or None."""
    filled = [cell for cell in cells if category(cell)]
    if not filled or _is_bookkeeping(title):
        return None
    kind = kind_of(title, filled, unit)
    if kind == "number" and not (unit or name_and_unit(title)[1]) and _are_labels(filled):
        return None
    if kind == "category":
        count = len(set(map(category, filled)))
        if count > min(max(len(filled) / 2, 5), MOST_CATEGORIES):
            return None
    return kind
