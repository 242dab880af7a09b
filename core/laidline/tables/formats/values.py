"""Put a workbook's numbers and dates into a sheet, as text."""

import re
from datetime import datetime, timedelta

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import WINDOWS_EPOCH, from_excel

from laidline.tables.formats.number_formats import (
    general,
    is_duration,
    shown_date,
    shown_duration,
    shown_number,
)
from laidline.tables.sheet import Place, Sheet

YEAR_LIKE_DAYS = range(1500, 2101)
"""Day numbers that were as likely typed as years. As days they all fall in 1904 and 1905."""
_FIRST_DAY = -328_716
_LAST_DAY = 2_958_465
"""The day numbers of 1000-01-01 and 9999-12-31. LibreOffice counts back for days before 1900."""
_PADDED = re.compile(r"-?\d+(?:\.\d+)?")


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
    elif not _FIRST_DAY <= number <= _LAST_DAY:
        sheet.put(place, general(number))
    elif is_duration(code):
        sheet.put(place, shown_duration(number, code))
    elif number < 0:
        moment = epoch + timedelta(days=number)
        put_date(sheet, place, moment, shown_date(moment, code), epoch)
    elif number < 1:
        moment = datetime.combine(epoch, from_excel(min(number, 0.99999)))
        sheet.put(place, shown_date(moment, code))
    else:
        moment = from_excel(number, epoch)
        put_date(sheet, place, moment, shown_date(moment, code), epoch)
