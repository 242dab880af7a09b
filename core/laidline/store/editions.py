"""What ties a collection to the packs that were made of it, or that it came in."""

import secrets

from laidline.store.workspace import Connection, Workspace


def own_series(workspace: Workspace, collection: int) -> str:
    """Return the name that every pack of this collection carries. It is made on first use."""
    with workspace.writing() as db:
        sql = "SELECT series FROM pack_series WHERE collection = ?"
        rows = db.execute(sql, [collection]).fetchall()
        if rows:
            return str(rows[0][0])
        series = secrets.token_hex(16)
        db.execute("INSERT INTO pack_series VALUES (?, ?)", [collection, series])
    return series


def receivers(workspace: Workspace, series: str) -> set[int]:
    """Return the keys of the collections that came in a pack of this series."""
    rows = workspace.fetch("SELECT collection FROM received_editions WHERE series = ?", series)
    return {key for (key,) in rows}


def received(workspace: Workspace, collection: int) -> str | None:
    """Return the JSON of the latest edition that a collection came in, if it came in one."""
    with workspace.reading() as db:
        sql = "SELECT description FROM received_editions WHERE collection = ?"
        rows = db.execute(sql, [collection]).fetchall()
    return str(rows[0][0]) if rows else None


def note_received(db: Connection, collection: int, series: str, description: str) -> None:
    """Keep the JSON of an edition in place of the one before."""
    db.execute("DELETE FROM received_editions WHERE collection = ?", [collection])
    db.execute("INSERT INTO received_editions VALUES (?, ?, ?)", [collection, series, description])
