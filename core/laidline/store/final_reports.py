"""Final reports, with their files. None is ever changed or deleted."""

from collections.abc import Mapping
from typing import NamedTuple

from laidline.store.workspace import Connection, Workspace

SUFFIXES = (".pdf", ".docx")


class Entry(NamedTuple):
    """A final report, without its files."""

    key: int
    examination: int
    number: str
    replaces: str
    """The number of an earlier report, or nothing."""
    who: str
    time: str
    examiner: str
    opinion: str
    fields: str
    """JSON: the fields that it shows, by the key of their collection."""
    has_pdf: bool = True
    """False where its script could be set only by Word."""


def every(workspace: Workspace) -> list[Entry]:
    """Return the final reports, the newest first."""
    columns = ", ".join(Entry._fields[:-1])
    sql = f"SELECT {columns}, pdf IS NOT NULL FROM final_reports ORDER BY key DESC"
    return [Entry(*row) for row in workspace.fetch(sql)]


def add(db: Connection, entry: Entry, files: Mapping[str, bytes]) -> None:
    """Store a report with its files, by suffix."""
    row = [*entry[:-1], *map(files.get, SUFFIXES)]
    db.execute("INSERT INTO final_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def file(workspace: Workspace, key: int, suffix: str) -> bytes | None:
    """Return one of a report's files, just as it was stored."""
    with workspace.reading() as db:
        (row,) = db.execute("SELECT pdf, docx FROM final_reports WHERE key = ?", [key]).fetchall()
    content: bytes | None = row[SUFFIXES.index(suffix)]
    return content
