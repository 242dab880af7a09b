"""What ties a collection to the packs that were made of it, or that it came in."""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import TypeAdapter

from laidline.domain.edition import Choice, Edition
from laidline.store.workspace import Connection, Workspace

_CHOICE = TypeAdapter(Choice)


class Entry(NamedTuple):
    """An edition that a collection has received."""

    import_key: int
    series: str
    is_undone: bool


def own_series(workspace: Workspace, collection: int) -> str:
    """Return the name that every pack of this collection carries. It is made on first use."""
    with workspace.writing() as db:
        sql = "SELECT series FROM pack_series WHERE collection = ?"
        rows = db.execute(sql, [collection]).fetchall()
        if rows:
            return str(rows[0][0])
        series = secrets.token_hex(16)
        db.execute("INSERT INTO pack_series VALUES (?, ?, '{}')", [collection, series])
    return series


def last_choice(workspace: Workspace, collection: int) -> Choice | None:
    """Return what was chosen for the last pack, or None if that is not known."""
    rows = workspace.fetch("SELECT choice FROM pack_series WHERE collection = ?", collection)
    text = rows[0][0] if rows else "{}"
    return _CHOICE.validate_json(text) if text else None


def note_choice(db: Connection, collection: int, choice: Choice) -> None:
    """Keep what was chosen for a pack."""
    text = _CHOICE.dump_json(choice).decode()
    db.execute("UPDATE pack_series SET choice = ? WHERE collection = ?", [text, collection])


def received(workspace: Workspace, collection: int) -> list[Entry]:
    """Return the editions that a collection has received, the latest first."""
    rows = workspace.fetch(
        """SELECT import_key, series, import_key IN (SELECT key FROM imports WHERE undone)
           FROM received_editions WHERE collection = ? ORDER BY import_key DESC""",
        collection,
    )
    return [Entry(*row) for row in rows]


def load(workspace: Workspace, collection: int, entry: Entry) -> tuple[str, list[str]]:
    """Return the JSON of a received edition, and the hashes of the originals that it brought."""
    sql = """SELECT description, originals FROM received_editions
             WHERE collection = ? AND import_key = ?"""
    with workspace.reading() as db:
        ((description, originals),) = db.execute(sql, [collection, entry.import_key]).fetchall()
    return description, originals


def credit(workspace: Workspace, collection: int, entry: Entry) -> Edition:
    """Return the title, credit and licence of a received edition."""
    sql = """SELECT json_extract_string(description, ['title', 'credit', 'licence'])
             FROM received_editions WHERE collection = ? AND import_key = ?"""
    title, names, licence = workspace.fetch(sql, collection, entry.import_key)[0][0]
    return Edition(title=title, credit=names, licence=licence)


def note_received(
    db: Connection, collection: int, entry: Entry, description: str, originals: Iterable[str]
) -> None:
    """Keep the JSON of the edition that an import brought."""
    sql = "DELETE FROM received_editions WHERE collection = ? AND import_key = ?"
    db.execute(sql, [collection, entry.import_key])
    db.execute(
        "INSERT INTO received_editions VALUES (?, ?, ?, ?, string_split(?, ' '))",
        [collection, entry.series, description, entry.import_key, " ".join(originals)],
    )
