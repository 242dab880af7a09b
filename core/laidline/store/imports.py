"""Each import, with all that it changed, so that it can be undone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from laidline.domain.collection import Columns
from laidline.domain.records import Record, Sample
from laidline.store import contents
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
class Settings:
    """The part of a collection's settings that an import can change."""

    fields: tuple[str, ...] = ()
    columns: Columns = field(default_factory=Columns)
    um_per_px: float | None = None


@dataclass(frozen=True, kw_only=True)
class Step:
    """What one commit of an import changed. A row that is only among the later ones is new."""

    records_before: Sequence[Record] = ()
    records_after: Sequence[Record] = ()
    positions: Mapping[str, int] = field(default_factory=dict)
    """Where the earlier records stood in the order."""
    new_ids: Mapping[str, str] = field(default_factory=dict)
    """The id that each renamed or merged record was given, by its old one."""
    samples_before: Sequence[Sample] = ()
    samples_after: Sequence[Sample] = ()
    bin_keys: Sequence[int] = ()
    """The entries in the bin for earlier versions of images."""
    settings_before: Settings = field(default_factory=Settings)
    settings_after: Settings = field(default_factory=Settings)

    @property
    def touched(self) -> set[str]:
        """The ids of the records that it changed, or whose images it changed."""
        ids = {record.id for record in (*self.records_before, *self.records_after)}
        return ids | {sample.record for sample in (*self.samples_before, *self.samples_after)}


def _body(step: Step) -> str:
    return json.dumps(
        {
            "records_before": list(map(contents.record_row, step.records_before)),
            "records_after": list(map(contents.record_row, step.records_after)),
            "positions": step.positions,
            "new_ids": step.new_ids,
            "samples_before": list(map(contents.sample_row, step.samples_before)),
            "samples_after": list(map(contents.sample_row, step.samples_after)),
            "bin_keys": step.bin_keys,
            "settings_before": asdict(step.settings_before),
            "settings_after": asdict(step.settings_after),
        }
    )


def _step(body: str) -> Step:
    parts = json.loads(body)
    for when in ("before", "after"):
        parts[f"records_{when}"] = list(map(contents.record_from, parts[f"records_{when}"]))
        parts[f"samples_{when}"] = list(map(contents.sample_from, parts[f"samples_{when}"]))
        settings = parts[f"settings_{when}"]
        parts[f"settings_{when}"] = Settings(
            fields=tuple(settings["fields"]),
            columns=Columns(**settings["columns"]),
            um_per_px=settings["um_per_px"],
        )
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
