"""Judgements, gathered into named sets, which are called assessments."""

from collections.abc import Sequence

from laidline.cache import Version, current, derived
from laidline.domain.judgements import TEAM, Assessment, Judgement
from laidline.domain.text import find, folded, unused
from laidline.store.contents import KEYS, staged, table_of
from laidline.store.workspace import Connection, Workspace, new_keys, now

_SELECT = """SELECT key, name, simulated, revision FROM assessments
             WHERE collection = ? AND NOT binned ORDER BY key"""
_AS_CALLED_NOW = f"""(
    SELECT j.rowid AS place, j.* REPLACE (
        coalesce(first.id, if(a_key IS NULL, a, a || ' (deleted)')) AS a,
        coalesce(second.id, if(b_key IS NULL, b, b || ' (deleted)')) AS b
    ) FROM judgements j
    LEFT JOIN {KEYS} first ON first.collection = j.collection AND first.key = a_key
    LEFT JOIN {KEYS} second ON second.collection = j.collection AND second.key = b_key
)"""
"""The judgements under their records' present ids. No paper inherits those of a deleted one."""


def assessments(workspace: Workspace, collection: int) -> list[Assessment]:
    """Return a collection's sets of judgements, the oldest first, without those in the bin."""
    return [Assessment(*row) for row in workspace.fetch(_SELECT, collection)]


def names(db: Connection, collection: int) -> dict[str, int]:
    """Return the key of each of a collection's sets of judgements, by its name."""
    return {name: key for key, name, _, _ in db.execute(_SELECT, [collection]).fetchall()}


def create(db: Connection, collection: int, name: str, *, simulated: bool = False) -> int:
    """Make an empty set of judgements, and return its key."""
    (key,) = new_keys(db, 1)
    db.execute(
        "INSERT INTO assessments VALUES (?, ?, ?, ?, 0, false)", [collection, key, name, simulated]
    )
    return key


def set_binned(db: Connection, assessment: int, binned: bool) -> None:
    """Hide a set of judgements, or show it again."""
    db.execute("UPDATE assessments SET binned = ? WHERE key = ?", [binned, assessment])


def _changed(db: Connection, assessment: int) -> None:
    db.execute("UPDATE assessments SET revision = revision + 1 WHERE key = ?", [assessment])


def split_off(db: Connection, collection: int, assessment: Assessment, judge: str) -> int:
    """Move one judge's answers to a new set of the same name, and return its key."""
    key = create(db, collection, assessment.name, simulated=assessment.simulated)
    sql = "UPDATE judgements SET assessment = ? WHERE assessment = ? AND judge = ?"
    db.execute(sql, [key, assessment.key, judge])
    _changed(db, assessment.key)
    return key


def _merge(db: Connection, one: int, other: int) -> None:
    """Join two sets in the older one, from which most has been learned."""
    older, newer = sorted((one, other))
    db.execute("UPDATE judgements SET assessment = ? WHERE assessment = ?", [older, newer])
    db.execute("DELETE FROM assessments WHERE key = ?", [newer])
    _changed(db, older)


def restore(db: Connection, assessment: int) -> str:
    """Bring a set of judgements back from the bin, and return its name.

    The team's answers join those that were given since. Any other set whose name has been taken
    gets a number after it.
    """
    sql = "SELECT collection, name FROM assessments WHERE key = ?"
    ((collection, name),) = db.execute(sql, [assessment]).fetchall()
    present = names(db, collection)
    namesake = find(name, present)
    set_binned(db, assessment, False)
    if namesake is None:
        return str(name)
    if folded(name) == TEAM:
        _merge(db, assessment, present[namesake])
        return namesake
    numbered = name + unused(folded(name), set(map(folded, present))).removeprefix(folded(name))
    db.execute("UPDATE assessments SET name = ? WHERE key = ?", [numbered, assessment])
    return str(numbered)


def tie_to_records(db: Connection, collection: int) -> None:
    """Give each label that is an id, and has meant no record yet, the key of that record."""
    for side in ("a", "b"):
        db.execute(
            f"""UPDATE judgements j SET {side}_key = r.key FROM records r
                WHERE j.collection = $1 AND r.collection = $1 AND {side}_key IS NULL AND {side} = id
                AND id NOT IN (SELECT file FROM samples WHERE collection = $1)""",
            [collection],
        )


def add(
    db: Connection, collection: int, assessment: int, who: str, judgements: Sequence[Judgement]
) -> None:
    """Add judgements to a set. `who` entered them, and need not be their judge."""
    with staged(db, table_of(judgements)):
        db.execute(
            "INSERT INTO judgements SELECT ?, ?, *, ?, ?, NULL, NULL FROM staged",
            [collection, assessment, who, now()],
        )
    tie_to_records(db, collection)
    _changed(db, assessment)


def remove(db: Connection, assessment: int, said: Judgement) -> None:
    """Take one judgement out of a set."""
    where = " AND ".join(f"{column} = ?" for column in ("assessment", *Judgement._fields))
    places = f"SELECT place FROM {_AS_CALLED_NOW} WHERE {where}"
    db.execute(f"DELETE FROM judgements WHERE rowid IN ({places})", [assessment, *said])
    _changed(db, assessment)


def _version(workspace: Workspace, assessment: Assessment) -> Version:
    sql = """SELECT c.revision FROM collections c JOIN assessments a ON a.collection = c.key
             WHERE a.key = ?"""
    ids_revision = tuple(workspace.fetch(sql, assessment.key))
    return current((workspace, assessment.key), (assessment.revision, ids_revision))


def load(workspace: Workspace, assessment: Assessment) -> list[Judgement]:
    """Return a set's judgements, in the order in which they were given."""
    judgements, _ = _load(workspace, assessment.key, _version(workspace, assessment))
    return judgements


def entered_by(workspace: Workspace, assessment: Assessment, who: str) -> list[Judgement]:
    """Return those of a set's judgements that this person entered, whatever the name's case."""
    judgements, enterers = _load(workspace, assessment.key, _version(workspace, assessment))
    spellings = {name for name in set(enterers) if folded(name) == folded(who)}
    return [said for said, name in zip(judgements, enterers, strict=True) if name in spellings]


@derived
def _load(
    workspace: Workspace, assessment: int, _version: Version
) -> tuple[list[Judgement], list[str]]:
    sql = f"""SELECT judge, task, a, b, attribute, value, round, who FROM {_AS_CALLED_NOW}
              WHERE assessment = ? ORDER BY place"""
    with workspace.reading() as db:
        rows = db.execute(sql, [assessment]).fetchall()
    return [Judgement(*row[:-1]) for row in rows], [row[-1] for row in rows]
