"""A spreadsheet file of any kind as sheets of text cells. Nothing is turned into a number."""

import io
import zipfile
import zlib

from laidline.domain.filenames import IS_AN_ARCHIVE
from laidline.domain.text import tidy
from laidline.errors import TableError
from laidline.tables import marks
from laidline.tables.formats import delimited
from laidline.tables.sheet import MAX_BYTES, Sheet
from laidline.tables.sheet import Grid as Grid

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
"""How spreadsheets are named. A file's kind is told by its content."""

_ZIP_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def check_bytes(size: int) -> None:
    """Refuse a table that takes more bytes than the limit."""
    if size > MAX_BYTES:
        raise TableError(f"the table is over the limit of {MAX_BYTES // 10**6} MB. Split it.")


def is_workbook(data: bytes) -> bool:
    """Return whether a file has sheets, as opposed to being text."""
    return data.startswith((_ZIP_START, _XLS_START))


def _workbook(data: bytes) -> dict[str, Sheet]:
    from laidline.tables.formats import ods, xls, xlsx

    if data.startswith(_XLS_START):
        return xls.read(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if not any(name.endswith(("content.xml", ".rels")) for name in names):
                raise TableError(f"{IS_AN_ARCHIVE} A workbook of Numbers must be saved as xlsx.")
            check_bytes(sum(member.file_size for member in archive.infolist()))
            return ods.read(archive) if "content.xml" in names else xlsx.read(archive)
    except _DAMAGE as error:
        raise TableError(
            "the file is not a whole xlsx or ods workbook. Save it as xlsx again."
        ) from error


def _tidy(sheet: Sheet) -> None:
    """Take stray spaces out of the cells, and Excel's spelling of a Windows line break."""
    for cells in sheet.grid:
        cells[:] = [cell and tidy(cell.replace("_x000D_\n", "\n")) for cell in cells]


def read_sheets(data: bytes, encoding: str | None = None) -> dict[str, Sheet]:
    """Return each sheet that holds anything, by name. A text file is one sheet without a name."""
    check_bytes(len(data))
    if is_workbook(data):
        sheets = _workbook(data)
        for sheet in sheets.values():
            sheet.join_links()
            sheet.pad()
    else:
        sheets = {"": delimited.read(data, encoding)}
    for sheet in sheets.values():
        if sheet.grid and not marks.is_marked(sheet.grid[0]):
            _tidy(sheet)
    filled = {name: sheet for name, sheet in sheets.items() if any(map(any, sheet.grid))}
    if not filled:
        raise TableError("the table is empty.")
    return filled


def read_grids(data: bytes) -> dict[str, Grid]:
    """Return the cells of each sheet that holds anything, by name."""
    return {name: sheet.grid for name, sheet in read_sheets(data).items()}
