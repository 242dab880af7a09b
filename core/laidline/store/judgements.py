"""Judgements, gathered into named assessments."""

from collections.abc import Sequence
from typing import NamedTuple

from laidline.cache import Version, current, derived
from laidline.domain.judgements import Judgement
from laidline.store.contents import staged, table_of
from laidline.store.workspace import Connection, Workspace, new_keys, now


class Assessment(NamedTuple):
    key: int
    name: str
    simulated: bool
    revision: int


_SELECT = (
    "SELECT key, name, simulated, revision FROM assessments WHERE collection = ? AND NOT "
    "binned ORDER BY key"
)


def assessments(workspace: Workspace, collection: int) -> list[Assessment]:
    return [Assessment(*row) for row in workspace.fetch(_SELECT, collection)]


def names(db: Connection, collection: int) -> dict[str, int]:
    return {row[1]: row[0] for row in db.execute(_SELECT, [collection]).fetchall()}


def create(db: Connection, collection: int, name: str, *, simulated: bool = False) -> int:
    (key,) = new_keys(db, 1)
    db.execute(
        "INSERT INTO assessments VALUES (?, ?, ?, ?, 0, false)", [collection, key, name, simulated]
    )
    return key


def set_binned(db: Connection, assessment: int, binned: bool) -> None:
    db.execute("UPDATE assessments SET binned = ? WHERE key = ?", [binned, assessment])


def _changed(db: Connection, assessment: int) -> None:
    db.execute("UPDATE assessments SET revision = revision + 1 WHERE key = ?", [assessment])


def add(
    db: Connection, collection: int, assessment: int, who: str, judgements: Sequence[Judgement]
) -> None:
    with staged(db, table_of(judgements)):
        db.execute(
            "INSERT INTO judgements SELECT ?, ?, *, ?, ? FROM staged",
            [collection, assessment, who, now()],
        )
    _changed(db, assessment)


def remove(db: Connection, assessment: int, who: str, said: Judgement) -> None:
    columns = ("assessment", "who", *Judgement._fields)
    where = " AND ".join(f"{column} = ?" for column in columns)
    db.execute(f"DELETE FROM judgements WHERE {where}", [assessment, who, *said])
    _changed(db, assessment)


def load(workspace: Workspace, assessment: Assessment) -> list[Judgement]:
    """Return an assessment's judgements, in the order in which they were given."""
    return _load(
        workspace, assessment.key, current((workspace, assessment.key), assessment.revision)
    )


@derived
def _load(workspace: Workspace, assessment: int, _version: Version) -> list[Judgement]:
    sql = (
        "SELECT judge, task, a, b, attribute, value, round FROM judgements WHERE "
        "assessment = ? ORDER BY rowid"
    )
    with workspace.reading() as db:
        rows = db.execute(sql, [assessment]).fetchall()
    return list(map(Judgement._make, rows))
