"""The samples that an earlier release cut, until each has been cut again from its original."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from laidline.domain.records import Sample
from laidline.store.contents import staged, table_of
from laidline.store.workspace import Connection, Workspace


@dataclass(frozen=True)
class Outdated:
    """A sample that has no area yet, and whose window may have been misread."""

    collection_key: int
    sample_key: int
    file: str
    fault: str | None
    """Why its original could not be read. None if that has not been tried."""


def samples(workspace: Workspace) -> list[Outdated]:
    """Return the outdated samples, but for those that came in a pack without their originals."""
    rows = workspace.fetch(
        """SELECT collection, key, file, fault
           FROM samples LEFT JOIN unread_originals USING (window_key)
           WHERE area_key IS NULL AND NOT (linked AND source = '') ORDER BY key"""
    )
    return [Outdated(*row) for row in rows]


def set_faults(db: Connection, faults: Mapping[str, str]) -> None:
    """Record, by window key, why originals could not be read."""
    if faults:
        with staged(db, table_of(list(faults.items()))):
            db.execute("DELETE FROM unread_originals WHERE window_key IN (SELECT c0 FROM staged)")
            db.execute("INSERT INTO unread_originals SELECT * FROM staged")


def renew(db: Connection, changes: Sequence[tuple[Sample, Sample]]) -> None:
    """Give each old sample the new one's size, window and area, unless it has changed meanwhile."""
    rows = [
        (
            old.key,
            old.window,
            new.window,
            new.area,
            new.width,
            new.height,
            new.um_per_px,
            new.box.left,
            new.box.top,
            new.box.side,
        )
        for old, new in changes
    ]
    if rows:
        with staged(db, table_of(rows)):
            db.execute("DELETE FROM unread_originals WHERE window_key IN (SELECT c1 FROM staged)")
            db.execute(
                """UPDATE samples SET window_key = c2, area_key = c3, width = c4, height = c5,
                       um_per_px = c6, box_left = c7, box_top = c8, box_side = c9
                   FROM staged WHERE key = c0 AND window_key = c1"""
            )
