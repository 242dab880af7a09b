"""Saved examinations, which never change, and cached calibrations, which can be made again."""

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


def calibration(workspace: Workspace, case: str) -> bytes | None:
    rows = workspace.fetch("SELECT body FROM calibrations WHERE case_digest = ?", case)
    return rows[0][0] if rows else None


def save_calibration(
    workspace: Workspace, collection: int, state: str, case: str, body: bytes
) -> None:
    """Those made for an earlier `state` of the collection can never be asked for again."""
    with workspace.writing() as db:
        db.execute(
            "DELETE FROM calibrations WHERE collection = ? AND (state <> ? OR case_digest = ?)",
            [collection, state, case],
        )
        db.execute("INSERT INTO calibrations VALUES (?, ?, ?, ?)", [collection, state, case, body])
