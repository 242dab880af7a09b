"""Each import, with all that it changed, so that it can be undone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from laidline.domain.collection import Collection
from laidline.domain.records import Record, Sample
from laidline.store import collections, contents
from laidline.store.workspace import Connection, Workspace, new_keys, now


class Import(NamedTuple):
    """One import into a collection."""

    key: int
    label: str
    who: str
    time: str
    job: str
    """The id of the job that made it. Empty for a command or a notebook."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """What one commit of an import changed. A row that is only among the later ones is new."""

    records_before: Sequence[Record] = ()
    records_after: Sequence[Record] = ()
    positions: Mapping[str, int] = field(default_factory=dict)
    """Where the earlier records stood in the order, by key."""
    samples_before: Sequence[Sample] = ()
    samples_after: Sequence[Sample] = ()
    bin_keys: Sequence[int] = ()
    """The entries in the bin for earlier versions of images."""
    withdrawn: int | None = None
    """The entry in the bin for what an edition left out."""
    settings_before: Collection
    settings_after: Collection


def _body(step: Step) -> str:
    parts = dict(vars(step))
    for when in ("before", "after"):
        parts[f"records_{when}"] = list(map(contents.record_row, parts[f"records_{when}"]))
        parts[f"samples_{when}"] = list(map(contents.sample_row, parts[f"samples_{when}"]))
        settings = parts[f"settings_{when}"]
        parts[f"settings_{when}"] = collections.STORED.dump_python(settings, mode="json")
    return json.dumps(parts)


def _step(body: str) -> Step:
    parts = json.loads(body)
    for when in ("before", "after"):
        parts[f"records_{when}"] = list(map(contents.record_from, parts[f"records_{when}"]))
        parts[f"samples_{when}"] = list(map(contents.sample_from, parts[f"samples_{when}"]))
        parts[f"settings_{when}"] = collections.STORED.validate_python(parts[f"settings_{when}"])
    return Step(**parts)


def begin(db: Connection, collection: int, *, job: str, label: str, who: str) -> int:
    """Return the key of a new import, or of the one that this job began before it was stopped."""
    if job:
        begun = db.execute("SELECT key FROM imports WHERE job = ? AND NOT undone", [job]).fetchall()
        if begun:
            return int(begun[0][0])
    (key,) = new_keys(db, 1)
    db.execute(
        "INSERT INTO imports VALUES (?, ?, ?, ?, ?, ?, false)",
        [collection, key, job, label, who, now()],
    )
    return key


def add_step(db: Connection, collection: int, import_key: int, step: Step) -> None:
    """Keep one more step of an import."""
    db.execute(
        "INSERT INTO import_steps VALUES (?, ?, nextval('keys'), ?)",
        [collection, import_key, _body(step)],
    )


def every(workspace: Workspace, collection: int) -> list[Import]:
    """Return the imports that changed a collection and have not been undone, newest first."""
    rows = workspace.fetch(
        """SELECT key, label, who, time, job FROM imports
           WHERE collection = ? AND key IN (SELECT import_key FROM import_steps)
           ORDER BY key DESC""",
        collection,
    )
    return [Import(*row) for row in rows]


def steps(workspace: Workspace, import_key: int) -> list[Step]:
    """Return an import's steps, the earliest first."""
    with workspace.reading() as db:
        rows = db.execute(
            "SELECT body FROM import_steps WHERE import_key = ? ORDER BY key", [import_key]
        ).fetchall()
    return [_step(body) for (body,) in rows]


def mark_undone(db: Connection, import_key: int) -> None:
    """Forget an import's steps, now that they have been taken back."""
    db.execute("UPDATE imports SET undone = true WHERE key = ?", [import_key])
    db.execute("DELETE FROM import_steps WHERE import_key = ?", [import_key])
