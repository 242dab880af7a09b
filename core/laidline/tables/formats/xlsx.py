"""Read Excel's xlsx workbooks.

openpyxl gives merged cells, links and formulas only by building every cell that a sheet touches,
which a merged column makes a million. So the sheets are read here, in one pass each.
"""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zipfile import ZipFile

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel

from laidline.tables.formats import link_formulas, values, xml
from laidline.tables.sheet import Place, Sheet, cell_name, check_shape

_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
"""What writers escape: control characters, and the underscore. `x_x1000_.tif` is a file's name."""
_TRUE = ("1", "true")
_SHORT_DATE = 14
"""The built-in format that follows the computer's settings, whatever code it is listed with."""


@dataclass(frozen=True, kw_only=True)
class _Workbook:
    """What all the sheets of a workbook share."""

    strings: list[str]
    format_codes: list[str]
    """By the number of a cell's style."""
    epoch: datetime
    awaits_calculation: bool


def _relations(archive: ZipFile, part: str) -> dict[str, str]:
    """Return what a part refers to, by id and by kind: another part's name, or a link's target."""
    folder, name = posixpath.split(part)
    listed_in = posixpath.join(folder, "_rels", f"{name}.rels")
    if listed_in not in archive.namelist():
        return {}
    targets = {}
    for relation in xml.elements(archive.read(listed_in), "Relationship"):
        target = relation.get("Target")
        if relation.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        targets[relation.get("Id")] = target
        targets[posixpath.basename(relation.get("Type"))] = target
    return targets


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def _string(element: xml.Element) -> str:
    """Return a string's runs of text, without the guides to their pronunciation."""
    runs = [run for run in element.iter("{*}t") if xml.name_of(run.getparent()) != "rPh"]
    return _unescaped("".join(run.text or "" for run in runs))


def _format_codes(styles: xml.Element) -> list[str]:
    codes = {**BUILTIN_FORMATS, _SHORT_DATE: "yyyy-mm-dd"}
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(custom.get("numFmtId"))] = custom.get("formatCode")
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return [codes.get(int(style.get("numFmtId", 0))) or "General" for style in cell_styles]


def _shared(archive: ZipFile, book: xml.Element, parts: dict[str, str]) -> _Workbook:
    def is_set(element_name: str, attribute: str) -> bool:
        return any(each.get(attribute) in _TRUE for each in book.iter(f"{{*}}{element_name}"))

    strings = []
    if parts.get("sharedStrings") in archive.namelist():
        strings = [_string(s) for s in xml.elements(archive.read(parts["sharedStrings"]), "si")]
    codes = _format_codes(xml.root(archive.read(parts["styles"]))) if "styles" in parts else []
    return _Workbook(
        strings=strings,
        format_codes=codes,
        epoch=MAC_EPOCH if is_set("workbookPr", "date1904") else WINDOWS_EPOCH,
        awaits_calculation=is_set("calcPr", "fullCalcOnLoad"),
    )


def _formula(element: xml.Element, place: Place, filled_down: dict[str, Translator]) -> str:
    """Return a cell's formula. Of a link that was filled down, Excel stores only the first."""
    text: str = element.text or ""
    group = element.get("si")
    with suppress(TokenizerError, TranslatorError):  # then it is no link, and its value stands
        if group is not None and text.startswith("HYPERLINK("):
            filled_down[group] = Translator(f"={text}", cell_name(place))
        elif group in filled_down:
            text = filled_down[group].translate_formula(cell_name(place))
    return text


def _put_cell(
    sheet: Sheet,
    place: Place,
    cell: xml.Element,
    workbook: _Workbook,
    filled_down: dict[str, Translator],
) -> None:
    children = {xml.name_of(child): child for child in cell}
    kind = cell.get("t", "n")
    value = (children["v"].text or "") if "v" in children else ""
    if "f" in children:
        # Scripts leave a formula's result out, or write 0 and ask Excel to calculate on opening.
        stand_in = value == "0" and workbook.awaits_calculation
        calculated = kind == "str" or (bool(value) and not stand_in)
        formula = _formula(children["f"], place, filled_down)
        link_formulas.note_formula(sheet, place, formula, calculated=calculated)
        if not calculated:
            return
    if "is" in children:
        sheet.put(place, _string(children["is"]))
    elif not value:
        return
    elif kind == "s":
        sheet.put(place, workbook.strings[int(value)])
    elif kind == "b":
        sheet.put(place, "TRUE" if value in _TRUE else "FALSE")
    elif kind in ("n", "d"):
        number = value if kind == "n" else to_excel(from_ISO8601(value), workbook.epoch)
        style = int(cell.get("s", 0))
        code = workbook.format_codes[style] if style < len(workbook.format_codes) else "General"
        values.put_formatted(sheet, place, float(number), code, workbook.epoch)
    else:
        sheet.put(place, _unescaped(value))


def _last_filled_row(content: bytes) -> int:
    """Return the number of the last row with a value, or 0 if it is not stated. This is instant."""
    last_value = max(content.rfind(b"</v>"), content.rfind(b"</is>"), 0)
    start = content.rfind(b"<row ", 0, last_value)
    stated = re.match(rb'<row [^>]*?\br="(\d+)"', content[start:last_value])
    return int(stated[1]) if stated else 0


def _sheet(content: bytes, links: dict[str, str], workbook: _Workbook) -> Sheet:
    sheet = Sheet()
    last_row = _last_filled_row(content)
    filled_down: dict[str, Translator] = {}
    row = 0
    for element in xml.elements(content, "row", "mergeCell", "hyperlink"):
        name = xml.name_of(element)
        if name == "row":
            row = int(element.get("r", row + 1))
            column = 0
            for cell in element.iterchildren("{*}c"):
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) if letters else column + 1
                if len(cell):
                    _put_cell(sheet, (row, column), cell, workbook, filled_down)
            check_shape(last_row, sheet.width)
            continue
        left, top, _, bottom = range_boundaries(element.get("ref"))
        corner = (top or 1, left or 1)
        if name == "mergeCell":
            sheet.merge_down(corner, bottom or len(sheet.grid))
        elif "id" in xml.attributes(element):
            sheet.links[corner] = links.get(xml.attributes(element)["id"], "")
    return sheet


def read(archive: ZipFile) -> dict[str, Sheet]:
    """Return the visible sheets of an xlsx workbook, by name."""
    main_part = _relations(archive, "")["officeDocument"]
    book = xml.root(archive.read(main_part))
    parts = _relations(archive, main_part)
    workbook = _shared(archive, book, parts)
    sheets = {}
    for entry in map(xml.attributes, book.iterfind("{*}sheets/{*}sheet")):
        if entry.get("state", "visible") == "visible":
            part = parts[entry["id"]]
            sheets[entry["name"]] = _sheet(archive.read(part), _relations(archive, part), workbook)
    return sheets
