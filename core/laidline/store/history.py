"""Who changed what, and when."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.store import contents
from laidline.store.workspace import Connection, Workspace, now


class Entry(NamedTuple):
    """One change. `record` is empty for a change to the collection as a whole."""

    time: str
    who: str
    record: str
    what: str


_NOTE = """INSERT INTO history SELECT $1, $2, $3, c0, c1, key FROM {lines}
           LEFT JOIN records ON collection = $3 AND id = c0 ORDER BY c2"""


def note(
    db: Connection, who: str, collection: int, what: str, records: Sequence[str] = ("",)
) -> None:
    """Note a change, once for each record that it concerns. Those are given by present ids."""
    lines = "(SELECT c0, $5 AS c1, c2 FROM unnest($4::TEXT[]) WITH ORDINALITY AS ids(c0, c2))"
    db.execute(_NOTE.format(lines=lines), [now(), who, collection, list(records), what])


def note_each(db: Connection, who: str, collection: int, lines: Sequence[tuple[str, str]]) -> None:
    """Note several changes, each given as the record that it concerns and what happened."""
    if lines:
        with contents.staged(db, contents.table_of([(*line, n) for n, line in enumerate(lines)])):
            db.execute(_NOTE.format(lines="staged"), [now(), who, collection])


def latest(workspace: Workspace, collection: int, record: str | None, limit: int) -> list[Entry]:
    """Return the latest changes to a collection or to one record, newest first."""
    rows = workspace.fetch(
        f"""SELECT time, who, coalesce(id, record), what FROM history
            LEFT JOIN {contents.KEYS} r ON r.collection = $1 AND key = record_key
            WHERE history.collection = $1 AND ($2::TEXT IS NULL OR id = $2)
            ORDER BY history.rowid DESC LIMIT $3""",
        collection,
        record,
        limit,
    )
    return [Entry(*row) for row in rows]
