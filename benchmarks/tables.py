"""Time the reading and the refusal of spreadsheets at the stated limits, each in a new process."""

import io
import resource
import tempfile
import time
import zipfile
from multiprocessing import get_context
from pathlib import Path

import openpyxl

from laidline.errors import TableError
from laidline.tables.table import read_table


def delimited(rows: int, columns: int, cell: str = "12") -> bytes:
    """Return a CSV file of this shape."""
    header = ",".join(["id", *(f"field {number}" for number in range(1, columns))])
    return f"{header}\n".encode() + (",".join([cell] * columns) + "\n").encode() * rows


def workbook(old: bytes, new: bytes) -> bytes:
    """Return a workbook of three rows with a merged cell, after one change to its XML."""
    book = openpyxl.Workbook()
    for row in (["id", "maker"], ["1", "A"], ["2"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    small = io.BytesIO()
    book.save(small)
    file = io.BytesIO()
    with zipfile.ZipFile(small) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as out:
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def long_workbook() -> bytes:
    """Return a workbook with more rows than the limit."""
    rows = "".join(f'<row r="{n}"><c r="A{n}"><v>{n}</v></c></row>' for n in range(4, 1_040_000))
    return workbook(b"</sheetData>", rows.encode() + b"</sheetData>")


CASES = {
    "500,100 × 100 cells (refused: 10 s, 1 GB)": lambda: delimited(500_100, 100),
    "the same, with accents": lambda: delimited(500_100, 100, "é"),
    "17,000 columns (refused)": lambda: delimited(3, 17_000),
    "1,040,000 rows in a workbook (refused)": long_workbook,
    "8,000 columns (2 s)": lambda: delimited(3, 8_000),
    "a merged column (2 s)": lambda: workbook(b"B2:B3", b"B2:B1048576"),
}


def read(path: Path) -> None:
    """Read one file, and print the outcome, the time and this process's peak memory."""
    start = time.process_time()
    try:
        outcome = f"{len(read_table(path.read_bytes(), 'id'.__eq__).rows)} rows"
    except TableError as error:
        outcome = str(error)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{time.process_time() - start:.2f} s of CPU, {peak_mb:.0f} MB: {outcome}")


def write(name: str, path: Path) -> None:
    """Write the file of one case."""
    path.write_bytes(CASES[name]())


def main() -> None:
    """Write and read each case, in separate processes so that the peak memory is the reader's."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for name in CASES:
            print(f"{name}: ", end="", flush=True)
            for work, arguments in ((write, [name, path]), (read, [path])):
                process = get_context("spawn").Process(target=work, args=arguments)
                process.start()
                process.join()


if __name__ == "__main__":
    main()
