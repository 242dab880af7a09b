"""Cached calibrations, which can be made again."""

from laidline.store.workspace import Workspace


def calibration(workspace: Workspace, case: str) -> bytes | None:
    rows = workspace.fetch("SELECT body FROM calibrations WHERE case_digest = ?", case)
    return rows[0][0] if rows else None


def save_calibration(
    workspace: Workspace, collection: int, state: str, case: str, body: bytes
) -> None:
    """Those made for an earlier `state` of the collection can never be asked for again."""
    with workspace.writing() as db:
        db.execute(
            "DELETE FROM calibrations WHERE collection = ? AND (state <> ? OR case_digest = ?)",
            [collection, state, case],
        )
        db.execute("INSERT INTO calibrations VALUES (?, ?, ?, ?)", [collection, state, case, body])
