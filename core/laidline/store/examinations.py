"""Saved examinations, which never change."""

from typing import NamedTuple

from laidline.store.workspace import Connection, Workspace, new_keys


class Entry(NamedTuple):
    key: int
    collections: list[int]
    title: str
    who: str
    time: str


def every(workspace: Workspace) -> list[Entry]:
    sql = (
        "SELECT key, collections, title, who, time FROM examinations WHERE NOT binned ORDER BY "
        "key DESC"
    )
    return [Entry(*row) for row in workspace.fetch(sql)]


def save(workspace: Workspace, entry: Entry, body: bytes, asked: bytes, windows: bytes) -> int:
    with workspace.writing() as db:
        (key,) = new_keys(db, 1)
        db.execute(
            "INSERT INTO examinations VALUES (?, ?, ?, ?, ?, ?, ?, ?, false)",
            [key, *entry[1:], body, asked, windows],
        )
    return key


def load(workspace: Workspace, key: int) -> tuple[bytes, bytes, bytes]:
    with workspace.reading() as db:
        body, asked, windows = db.execute(
            "SELECT body, asked, windows FROM examinations WHERE key = ?", [key]
        ).fetchall()[0]
    return body, asked, windows


def set_binned(db: Connection, key: int, binned: bool) -> None:
    db.execute("UPDATE examinations SET binned = ? WHERE key = ?", [binned, key])
