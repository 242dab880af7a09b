"""Fitted maps are kept as coordinates, never as a pickled reducer."""

from typing import Any

from numpy.typing import NDArray
from safetensors import numpy as safetensors

from laidline.cache import Version, current, derived
from laidline.store.workspace import Workspace


def load(workspace: Workspace, subject: str) -> dict[str, NDArray[Any]] | None:
    """Return the arrays of a subject's latest map, or None if none has been fitted."""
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
    workspace: Workspace, collection: int, subject: str, made: str, arrays: dict[str, NDArray[Any]]
) -> None:
    """Replace a subject's map. `made` is any text that tells this fit from an earlier one."""
    with workspace.writing() as db:
        db.execute("DELETE FROM maps WHERE subject = ?", [subject])
        db.execute(
            "INSERT INTO maps VALUES (?, ?, ?, ?)",
            [collection, subject, made, safetensors.save(arrays)],
        )
