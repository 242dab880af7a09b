"""Saved examinations, which never change."""

from typing import NamedTuple

from laidline.store.workspace import Connection, Workspace


class Entry(NamedTuple):
    """What the list of saved examinations knows of one."""

    key: int
    collections: list[int]
    """The keys of every collection that it shows anything of."""
    title: str
    who: str
    time: str


class Contents(NamedTuple):
    """An examination as it is stored."""

    body: bytes
    """The examination, as JSON."""
    asked: bytes
    """Its question, as JSON."""
    windows: bytes
    """The windows of its uploads, as safetensors."""


def every(workspace: Workspace) -> list[Entry]:
    """Return the examinations that are not in the bin, the newest first."""
    rows = workspace.fetch(
        "SELECT key, collections, title, who, time FROM examinations "
        "WHERE NOT binned ORDER BY key DESC"
    )
    return [Entry(*row) for row in rows]


def summaries(workspace: Workspace) -> dict[int, str | None]:
    """Return each examination's summary as JSON. One that an earlier format saved has none."""
    return dict(workspace.fetch("SELECT key, summary FROM examinations WHERE NOT binned"))


def asked(workspace: Workspace, key: int) -> bytes:
    """Return an examination's question, as JSON."""
    return bytes(workspace.fetch("SELECT asked FROM examinations WHERE key = ?", key)[0][0])


def saved_for(db: Connection, request: str) -> int | None:
    """Return the key of the examination that this request has already saved, if it has."""
    sql = "SELECT key FROM examinations WHERE request = ? AND NOT binned"
    row = db.execute(sql, [request]).fetchone()
    return int(row[0]) if row else None


def add(db: Connection, entry: Entry, contents: Contents, request: str, summary: str) -> None:
    """Store an examination under the key of its entry."""
    db.execute(
        "INSERT INTO examinations "
        "(key, collections, title, who, time, body, asked, windows, request, summary, binned) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, false)",
        [*entry, *contents, request, summary],
    )


def load(workspace: Workspace, key: int) -> Contents:
    """Return what is stored of an examination."""
    with workspace.reading() as db:
        sql = "SELECT body, asked, windows FROM examinations WHERE key = ?"
        (row,) = db.execute(sql, [key]).fetchall()
    return Contents(*row)


def set_binned(db: Connection, key: int, binned: bool) -> None:
    """Hide an examination that goes to the bin, or show one that is restored."""
    db.execute("UPDATE examinations SET binned = ? WHERE key = ?", [binned, key])
