"""Cached vectors, by the method's fingerprint and the window's key."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from laidline.methods.base import Vectors
from laidline.store.contents import staged
from laidline.store.workspace import Connection, Workspace


def _wanted(windows: Sequence[str]) -> pa.Table:
    return pa.table(
        {"window_key": pa.array(windows, pa.string()), "place": np.arange(len(windows))}
    )


def windows(workspace: Workspace, method: str) -> set[str]:
    """Return every window that has a vector under this method."""
    with workspace.reading() as db:
        rows = db.execute("SELECT window_key FROM vectors WHERE method = ?", [method]).fetchall()
    return {row[0] for row in rows}


def missing(workspace: Workspace, method: str, among: Sequence[str]) -> list[str]:
    """Return those of the windows that have no vector under this method, each once."""
    known = windows(workspace, method)
    return [key for key in dict.fromkeys(among) if key not in known]


def load(workspace: Workspace, method: str, windows: Sequence[str]) -> Vectors:
    """Return one row for each window that has a vector, in the order given."""
    with workspace.reading() as db, staged(db, _wanted(windows)):
        table: pa.Table = db.sql(
            "SELECT place, vector FROM staged JOIN vectors USING (window_key) WHERE method = ?",
            params=[method],
        ).to_arrow_table()
    if not len(table):
        return np.empty((0, 0), np.float32)
    flat = table["vector"].combine_chunks().flatten().to_numpy()
    return np.asarray(flat.reshape(len(table), -1)[np.argsort(table["place"].to_numpy())])


def save(db: Connection, method: str, windows: Sequence[str], vectors: Vectors) -> None:
    """Store one vector for each window, unless it has one already."""
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    with staged(db, _wanted(windows).append_column("vector", column)):
        db.execute(
            """INSERT INTO vectors SELECT $1, window_key, vector FROM staged
               WHERE window_key NOT IN (SELECT window_key FROM vectors WHERE method = $1)""",
            [method],
        )
