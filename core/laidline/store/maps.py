"""Fitted maps: coordinates, never a pickled reducer."""

from typing import Any

from numpy.typing import NDArray
from safetensors import numpy as safetensors

from laidline.store.workspace import Workspace


def load(workspace: Workspace, subject: str) -> dict[str, NDArray[Any]] | None:
    made = workspace.fetch("SELECT made FROM maps WHERE subject = ?", subject)

    def read() -> dict[str, NDArray[Any]]:
        with workspace.reading() as db:
            return safetensors.load(
                db.execute("SELECT arrays FROM maps WHERE subject = ?", [subject]).fetchall()[0][0]
            )

    return workspace.remembered(("map", subject), made[0], read) if made else None


def save(
    workspace: Workspace, collection: int, subject: str, made: str, arrays: dict[str, NDArray[Any]]
) -> None:
    """`made` tells this fit from an earlier one of the same subject."""
    with workspace.writing() as db:
        db.execute("DELETE FROM maps WHERE subject = ?", [subject])
        db.execute(
            "INSERT INTO maps VALUES (?, ?, ?, ?)",
            [collection, subject, made, safetensors.save(arrays)],
        )
