"""Read the xls workbooks of Excel 97 to 2003."""

import io
from typing import Any

import xlrd
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from laidline.errors import TableError
from laidline.tables.formats import values
from laidline.tables.sheet import Sheet


def _sheet(book: Any, stored: Any) -> Sheet:
    epoch = MAC_EPOCH if book.datemode else WINDOWS_EPOCH
    sheet = Sheet()
    for row, cells in enumerate(stored.get_rows(), 1):
        for column, cell in enumerate(cells, 1):
            place = (row, column)
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                unlisted = "yyyy-mm-dd" if cell.ctype == xlrd.XL_CELL_DATE else "General"
                code = getattr(number_format, "format_str", None) or unlisted
                values.put_formatted(sheet, place, float(cell.value), code, epoch)
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                sheet.put(place, "TRUE" if cell.value else "FALSE")
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                sheet.put(place, xlrd.error_text_from_code[cell.value])
            else:
                sheet.put(place, cell.value)
    for top, bottom, left, _ in stored.merged_cells:
        sheet.merge_down((top + 1, left + 1), bottom)
    for link in stored.hyperlink_list:
        target = link.url_or_path or ""
        if isinstance(target, bytes):  # a short path, in the workbook's own code page
            target = target.decode("cp1252", "replace")
        sheet.links[link.frowx + 1, link.fcolx + 1] = target
    return sheet


def read(data: bytes) -> dict[str, Sheet]:
    """Return the visible sheets of an xls workbook, by name."""
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd meets damage with assertions and errors of every kind
        raise TableError(
            "the workbook is damaged or has a password. Save it as xlsx, without one."
        ) from error
    return {each.name: _sheet(book, each) for each in book.sheets() if not each.visibility}
