"""Cached vectors, by the method's fingerprint and the window's key."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from laidline.methods.base import Vectors
from laidline.store.contents import staged
from laidline.store.workspace import Connection, Workspace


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
    with workspace.reading() as db:
        # The keys go as one text, since an Arrow array of them would take the time to load pandas.
        table: pa.Table = db.sql(
            """SELECT place, vector
               FROM unnest(string_split($1, ' ')) WITH ORDINALITY AS wanted(window_key, place)
               JOIN vectors USING (window_key) WHERE method = $2""",
            params=[" ".join(windows), method],
        ).to_arrow_table()
    if not len(table):
        return np.empty((0, 0), np.float32)
    flat = np.from_dlpack(table["vector"].combine_chunks().flatten())
    places = np.from_dlpack(table["place"].combine_chunks())
    return np.asarray(flat.reshape(len(table), -1)[np.argsort(places)])


def save(db: Connection, method: str, windows: Sequence[str], vectors: Vectors) -> None:
    """Store one vector for each window, unless it has one already."""
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])
    with staged(db, pa.table({"window_key": list(windows), "vector": column})):
        db.execute(
            """INSERT INTO vectors SELECT $1, window_key, vector FROM staged
               WHERE window_key NOT IN (SELECT window_key FROM vectors WHERE method = $1)""",
            [method],
        )
