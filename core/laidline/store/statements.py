"""What each spreadsheet said about each record."""

import json
from collections.abc import Mapping

from laidline.domain.records import Statement
from laidline.store import contents
from laidline.store.workspace import Connection, Workspace


def latest(workspace: Workspace, collection: int, sheet: str) -> dict[str, list[Statement]]:
    """Return, by record's key, what spreadsheets of this name have said, the earliest first."""
    with workspace.reading() as db:
        rows = db.execute(
            """SELECT record, origin, cells, files, own_number FROM statements
               WHERE collection = ? AND sheet = ? ORDER BY import_key, rowid""",
            [collection, sheet],
        ).fetchall()
    said: dict[str, list[Statement]] = {}
    for record, origin, cells, files, own_number in rows:
        statement = Statement(
            origin=origin,
            cells=json.loads(cells),
            files=tuple(filter(None, json.loads(files))),
            own_number=own_number,
        )
        said.setdefault(record, []).append(statement)
    return said


def own_numbers(workspace: Workspace, collection: int) -> set[tuple[str, str]]:
    """Return each record's id with every number that a spreadsheet of its own has given it."""
    sql = f"""SELECT id, own_number FROM statements JOIN {contents.KEYS} USING (collection)
              WHERE collection = ? AND key = record AND own_number <> ''"""
    return set(workspace.fetch(sql, collection))


def put(
    db: Connection, collection: int, import_key: int, sheet: str, said: Mapping[str, Statement]
) -> None:
    """Keep what a spreadsheet has said in one import, by record's key."""
    rows = [
        (record, each.origin, json.dumps(each.cells), json.dumps(each.files), each.own_number)
        for record, each in said.items()
    ]
    if rows:
        with contents.staged(db, contents.table_of(rows)):
            db.execute(
                "INSERT INTO statements SELECT ?, ?, ?, * FROM staged",
                [collection, import_key, sheet],
            )


def forget(db: Connection, import_key: int) -> None:
    """Forget what was said in an import that has been undone."""
    db.execute("DELETE FROM statements WHERE import_key = ?", [import_key])
