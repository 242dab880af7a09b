"""Find where a HYPERLINK formula leads. A workbook stores only the label that it shows."""

import re

from openpyxl.utils import column_index_from_string

from laidline.tables.sheet import Place, Sheet

_TEXT = r'"((?:[^"]|"")*)"'
_CELL = r"(?:\[\.)?\$?([A-Z]{1,3})\$?([1-9]\d*)\]?"
"""As Excel writes it, `$A2`, or as LibreOffice does, `[.$A2]`."""
_PART = rf"(?:{_TEXT}|{_CELL})"
_HYPERLINK = re.compile(
    rf"(?:of:)?=?\s*HYPERLINK\(\s*(?P<target>{_PART}(?:\s*&\s*{_PART})*)"
    r"\s*(?:[,;]\s*(?P<label>.*?))?\s*\)",
    re.IGNORECASE,
)


def _parts(expression: str) -> list[str | Place]:
    parts: list[str | Place] = []
    for text, letters, row in re.findall(_PART, expression, re.IGNORECASE):
        if letters:
            parts.append((int(row), column_index_from_string(letters)))
        else:
            parts.append(text.replace('""', '"'))
    return parts


def note_formula(sheet: Sheet, place: Place, formula: str, *, calculated: bool) -> None:
    """Keep the link that a formula makes, and remember a formula that has no result."""
    link = _HYPERLINK.fullmatch(formula)
    if link:
        sheet.link_parts[place] = _parts(link["target"])
    if calculated:
        return
    sheet.uncalculated.append(place)
    label = re.fullmatch(_TEXT, link["label"] or link["target"]) if link else None
    if label:  # written out in the formula, so there is nothing to calculate
        sheet.put(place, label[1].replace('""', '"'))
