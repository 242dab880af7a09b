"""The comments and attachments in prints' files."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.store.workspace import Connection, Workspace, new_keys, now

KIND = "file entry"
"""What the bin calls one."""


class Entry(NamedTuple):
    """A comment, or an attachment without its content."""

    key: int
    collection: int
    record: str
    """The key of its print."""
    who: str
    time: str
    words: str
    """The comment, or the attachment's name."""
    size: int | None
    """In bytes. A comment has none."""


def every(workspace: Workspace) -> list[Entry]:
    """Return the entries that are not in the bin, the oldest first."""
    columns = ", ".join(Entry._fields)
    rows = workspace.fetch(f"SELECT {columns} FROM file_entries WHERE NOT binned ORDER BY key")
    return [Entry(*row) for row in rows]


def add(
    db: Connection,
    collection: int,
    record: str,
    who: str,
    words: str,
    content: bytes | None = None,
    preview: bytes = b"",
) -> None:
    """Add a comment, or with `content` an attachment."""
    size = None if content is None else len(content)
    db.execute(
        "INSERT INTO file_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, false)",
        [collection, *new_keys(db, 1), record, who, now(), words, size, preview, content],
    )


def previews(workspace: Workspace, keys: Sequence[int]) -> dict[int, bytes]:
    """Return the small picture of each of some attachments. It is empty where there is none."""
    sql = "SELECT key, preview FROM file_entries WHERE list_contains(?, key)"
    return dict(workspace.fetch(sql, list(keys))) if keys else {}


def content(workspace: Workspace, key: int) -> bytes:
    """Return an attachment as it was given."""
    with workspace.reading() as db:
        ((stored,),) = db.execute(
            "SELECT content FROM file_entries WHERE key = ?", [key]
        ).fetchall()
    return bytes(stored)


def set_binned(db: Connection, key: int, binned: bool) -> None:
    """Hide an entry that goes to the bin, or show one that is restored."""
    db.execute("UPDATE file_entries SET binned = ? WHERE key = ?", [binned, key])
