"""The windows that an earlier release cut, until each has been held against its original."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from laidline.domain.records import Sample
from laidline.store.contents import staged, table_of
from laidline.store.workspace import Connection, Workspace


@dataclass(frozen=True)
class OldWindow:
    """A sample whose window may have been cut from a wrong reading of its file."""

    collection_key: int
    sample_key: int
    file: str
    fault: str | None
    """Why its original could not be read again. None if that has not been tried."""


def in_use(workspace: Workspace) -> list[OldWindow]:
    """Return the samples that still have such a window."""
    rows = workspace.fetch(
        "SELECT collection, key, file, fault FROM samples JOIN old_windows USING (window_key) "
        "ORDER BY key"
    )
    return [OldWindow(*row) for row in rows]


def confirm(db: Connection, window_keys: Sequence[str]) -> None:
    """Record that these windows are what today's reading gives."""
    db.execute(
        "DELETE FROM old_windows WHERE window_key IN (SELECT unnest(?::TEXT[]))",
        [list(window_keys)],
    )


def set_faults(db: Connection, faults: Mapping[str, str]) -> None:
    """Record, by window key, why originals could not be read again."""
    if faults:
        with staged(db, table_of(list(faults.items()))):
            db.execute("UPDATE old_windows SET fault = c1 FROM staged WHERE window_key = c0")


def replace_windows(db: Connection, changes: Sequence[tuple[Sample, Sample]]) -> None:
    """Give each old sample the new one's size and window, unless it has had another meanwhile.

    The old key stays listed, because the bin or another collection may still hold it.
    """
    rows = [
        (
            old.key,
            old.window,
            new.window,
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
            db.execute(
                """UPDATE samples SET window_key = c2, width = c3, height = c4, um_per_px = c5,
                       box_left = c6, box_top = c7, box_side = c8
                   FROM staged WHERE key = c0 AND window_key = c1"""
            )
