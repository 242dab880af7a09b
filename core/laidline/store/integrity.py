"""Faults in the rows themselves."""

from collections.abc import Sequence

from laidline.store.workspace import Workspace

_FAULTS = {
    "has no record": """SELECT file FROM samples ANTI JOIN records r
        ON r.collection = samples.collection AND r.id = samples.record""",
    "is stored twice": "SELECT file FROM samples GROUP BY collection, file HAVING count(*) > 1",
    "is the id of two records": (
        "SELECT id FROM records GROUP BY collection, id HAVING count(*) > 1"
    ),
    "belongs to no collection": (
        "SELECT id FROM records WHERE collection NOT IN (SELECT key FROM collections)"
    ),
}


def row_faults(workspace: Workspace) -> list[str]:
    with workspace.reading() as db:
        return [
            f'"{name}" {fault}.'
            for fault, sql in _FAULTS.items()
            for (name,) in db.execute(sql).fetchall()
        ]


def drop_vectors(workspace: Workspace, windows: Sequence[str]) -> int:
    """Those of the given windows, and any that are not numbers. They are computed again on use."""
    with workspace.writing() as db:
        sql = """DELETE FROM vectors WHERE NOT coalesce(isfinite(list_sum(vector)), false)
                 OR split_part(window_key, '@', 1) IN (SELECT unnest(?::TEXT[]))"""
        return int(db.execute(sql, [list(windows)]).fetchall()[0][0])
