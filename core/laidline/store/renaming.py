"""Let all that is kept about a record follow it to a new id."""

from collections import Counter
from collections.abc import Mapping

from laidline.store import bin, contents
from laidline.store.workspace import Connection

_TABLES_BY_RECORD = ("history", "statements")


def _follow_in_judgements(db: Connection, collection: int, new_ids: Mapping[str, str]) -> None:
    """A judgement names an id or a file. One that names a file, or a part of a merger, stays."""
    heirs = Counter(new_ids.values())
    pairs = [(old, new) for old, new in new_ids.items() if heirs[new] == 1]
    if not pairs:
        return
    with contents.staged(db, contents.table_of(pairs)):
        for side in ("a", "b"):
            db.execute(
                f"""UPDATE judgements SET {side} = c1 FROM staged
                    WHERE collection = $1 AND {side} = c0
                    AND c0 NOT IN (SELECT file FROM samples WHERE collection = $1)""",
                [collection],
            )
    db.execute("UPDATE assessments SET revision = revision + 1 WHERE collection = ?", [collection])


def follow(db: Connection, collection: int, new_ids: Mapping[str, str]) -> None:
    """Re-address records' history, statements, judgements and binned images, by their old ids."""
    if not new_ids:
        return
    with contents.staged(db, contents.table_of(list(new_ids.items()))):
        for table in _TABLES_BY_RECORD:
            db.execute(
                f"UPDATE {table} SET record = c1 FROM staged WHERE collection = ? AND record = c0",
                [collection],
            )
    _follow_in_judgements(db, collection, new_ids)
    bin.follow_renames(db, collection, new_ids)
