"""Read LibreOffice's ods workbooks, which hold each cell's value beside the text that it shows."""

from datetime import datetime
from zipfile import ZipFile

from laidline.tables.formats import link_formulas, values, xml
from laidline.tables.sheet import MAX_CELL_CHARACTERS, Place, Sheet, check_shape

_NUMBERS = ("float", "percentage", "currency")


def _text_in(element: xml.Element) -> str:
    parts = [element.text or ""]
    for child in element:
        name = xml.name_of(child)
        if name == "s":
            spaces = int(xml.attributes(child).get("c", 1))
            parts.append(" " * min(spaces, MAX_CELL_CHARACTERS))
        elif name != "annotation":
            parts.append({"tab": "\t", "line-break": "\n"}.get(name) or _text_in(child))
        parts.append(child.tail or "")
    return "".join(parts)


def _put_cell(sheet: Sheet, place: Place, cell: xml.Element, stated: dict[str, str]) -> None:
    shown = "\n".join(_text_in(paragraph) for paragraph in cell.iterchildren("{*}p"))
    kind = stated.get("value-type")
    if "formula" in stated:
        link_formulas.note_formula(
            sheet, place, stated["formula"], calculated=bool(kind or len(cell))
        )
    for link in cell.iterfind("{*}p//{*}a"):
        # A relative link counts from inside the workbook, as if that were a folder.
        sheet.links[place] = xml.attributes(link).get("href", "").removeprefix("../")
    if kind in _NUMBERS and "value" in stated:
        values.put_number(sheet, place, float(stated["value"]), shown.strip())
    elif kind == "date" and "date-value" in stated:
        moment = datetime.fromisoformat(stated["date-value"]).replace(tzinfo=None)
        values.put_date(sheet, place, moment, shown.strip())
    elif kind == "boolean":
        sheet.put(place, stated.get("boolean-value", shown).upper())
    else:
        sheet.put(place, shown or stated.get("string-value", ""))


def _put_row(sheet: Sheet, rows: range, element: xml.Element, merged: dict[Place, int]) -> None:
    """Write a row in each of its places. Rows and cells say how often they repeat."""
    column = 1
    for cell in element:
        stated = xml.attributes(cell)
        columns = range(column, column + int(stated.get("number-columns-repeated", 1)))
        column = columns.stop
        is_filled = any(cell.itertext()) or "value-type" in stated or "formula" in stated
        if xml.name_of(cell) != "table-cell" or not is_filled:
            continue
        check_shape(rows.stop - 1, columns.stop - 1)
        for row in rows:
            for each in columns:
                _put_cell(sheet, (row, each), cell, stated)
        if "number-rows-spanned" in stated:
            merged[rows.start, columns.start] = rows.start + int(stated["number-rows-spanned"]) - 1


def read(archive: ZipFile) -> dict[str, Sheet]:
    """Return the visible sheets of an ods workbook, by name."""
    sheets = {}
    hidden_styles = set()
    sheet = Sheet()
    merged: dict[Place, int] = {}
    next_row = 1
    for element in xml.elements(archive.read("content.xml"), "style", "table-row", "table"):
        name = xml.name_of(element)
        stated = xml.attributes(element)
        if name == "style":
            if any(xml.attributes(child).get("display") == "false" for child in element):
                hidden_styles.add(stated.get("name"))
        elif name == "table-row":
            rows = range(next_row, next_row + int(stated.get("number-rows-repeated", 1)))
            _put_row(sheet, rows, element, merged)
            next_row = rows.stop
        else:
            for place, last_row in merged.items():
                sheet.merge_down(place, last_row)
            if stated.get("style-name") not in hidden_styles:
                sheets[stated.get("name", "")] = sheet
            sheet = Sheet()
            merged = {}
            next_row = 1
    return sheets
