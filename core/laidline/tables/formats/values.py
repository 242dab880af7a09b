"""Put a workbook's numbers, dates and formulas into a sheet, as text."""

import re
from datetime import datetime

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

from laidline.tables.formats.number_formats import general, shown_date, shown_number
from laidline.tables.sheet import Place, Sheet

YEAR_LIKE_DAYS = range(1500, 2101)
"""Day numbers that were as likely typed as years. As days they all fall in 1904 and 1905."""
_LAST_DAY = 2_958_465
"""The day number of the last day of 9999."""
_PADDED = re.compile(r"-?\d+(?:\.\d+)?")
_TEXT = r'"((?:[^"]|"")*)"'
_HYPERLINK = re.compile(rf"(?:of:)?=?\s*HYPERLINK\(\s*{_TEXT}\s*(?:[,;]\s*(.*?))?\s*\)", re.I)


def put_number(sheet: Sheet, place: Place, number: float, shown: str) -> None:
    """Write a number. It keeps the zeros that it is shown with, but is never rounded."""
    only_padded = _PADDED.fullmatch(shown) and float(shown) == number
    text = shown if only_padded else general(number)
    sheet.put(place, text)
    if shown and shown != text:
        sheet.shown[place] = shown


def put_date(
    sheet: Sheet, place: Place, moment: datetime, shown: str, epoch: datetime = WINDOWS_EPOCH
) -> None:
    """Write a date as year, month and day, unless it may be a year typed into a date cell."""
    text = moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    day_number = (moment - epoch).days
    sheet.shown[place] = shown or text
    if day_number in YEAR_LIKE_DAYS and moment.time() == datetime.min.time():
        sheet.years_in_date_cells[place] = f"{day_number} or {text}"
    else:
        sheet.put(place, shown if shown == str(moment.year) else text)


def put_formatted(sheet: Sheet, place: Place, number: float, code: str, epoch: datetime) -> None:
    """Write one of Excel's numbers, which its format code may make a date or a time of day."""
    if code == "General":
        sheet.put(place, general(number))
    elif not is_date_format(code):
        put_number(sheet, place, number, shown_number(number, code))
    elif not 0 <= number <= _LAST_DAY:
        sheet.put(place, general(number))
    elif number < 1:
        moment = datetime.combine(epoch, from_excel(min(number, 0.99999)))
        sheet.put(place, shown_date(moment, code))
    else:
        moment = from_excel(number, epoch)
        put_date(sheet, place, moment, shown_date(moment, code), epoch)


def note_formula(sheet: Sheet, place: Place, formula: str, *, calculated: bool) -> None:
    """Keep the link that a formula makes, and remember a formula that has no result."""
    link = _HYPERLINK.fullmatch(formula)
    label = None
    if link:
        sheet.links[place] = link[1].replace('""', '"')
        label = re.fullmatch(_TEXT, link[2] or f'"{link[1]}"')
    if calculated:
        return
    sheet.uncalculated.append(place)
    if label:  # written out in the formula, so there is nothing to calculate
        sheet.put(place, label[1].replace('""', '"'))
