"""Named arrays that take long to make, kept by subject: a map's places, or prints' vectors.

They are plain numbers, never a pickled reducer, and can always be made again.
"""

import secrets
from typing import Any

from numpy.typing import NDArray
from safetensors import numpy as safetensors

from laidline.cache import Version, current, derived
from laidline.store.workspace import Workspace


def load(workspace: Workspace, subject: str) -> dict[str, NDArray[Any]] | None:
    """Return a subject's latest arrays, or None if there are none."""
    made = workspace.fetch("SELECT made FROM maps WHERE subject = ?", subject)
    if not made:
        return None
    return _arrays(workspace, subject, current((workspace, "map", subject), made[0]))


@derived
def _arrays(workspace: Workspace, subject: str, _version: Version) -> dict[str, NDArray[Any]]:
    with workspace.reading() as db:
        rows = db.execute("SELECT arrays FROM maps WHERE subject = ?", [subject]).fetchall()
    return safetensors.load(rows[0][0])


def save(
    workspace: Workspace, collection: int, subject: str, arrays: dict[str, NDArray[Any]]
) -> None:
    """Replace a subject's arrays. They are forgotten with the collection of that key."""
    made = secrets.token_hex(8)  # tells the cache that these are not the earlier ones
    with workspace.writing() as db:
        db.execute("DELETE FROM maps WHERE subject = ?", [subject])
        db.execute(
            "INSERT INTO maps VALUES (?, ?, ?, ?)",
            [collection, subject, made, safetensors.save(arrays)],
        )
