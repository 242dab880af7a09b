"""The laid and chain lines that are kept of a collection's images."""

from pydantic import TypeAdapter

from laidline.domain.lines import KeptLines
from laidline.store.workspace import Connection, Workspace

_STORED = TypeAdapter(KeptLines)


def every(workspace: Workspace, collection: int) -> dict[str, KeptLines]:
    """Return what is kept, by each image's SHA-256."""
    rows = workspace.fetch("SELECT sha256, body FROM sheet_lines WHERE collection = ?", collection)
    return {sha256: _STORED.validate_json(body) for sha256, body in rows}


def get(db: Connection, collection: int, sha256: str) -> KeptLines | None:
    """Return what is kept of one image, if anything is."""
    sql = "SELECT body FROM sheet_lines WHERE collection = ? AND sha256 = ?"
    row = db.execute(sql, [collection, sha256]).fetchone()
    return _STORED.validate_json(row[0]) if row else None


def put(db: Connection, collection: int, sha256: str, kept: KeptLines) -> None:
    """Keep an image's lines, in place of any earlier ones."""
    db.execute("DELETE FROM sheet_lines WHERE collection = ? AND sha256 = ?", [collection, sha256])
    body = _STORED.dump_json(kept).decode()
    db.execute("INSERT INTO sheet_lines VALUES (?, ?, ?)", [collection, sha256, body])
