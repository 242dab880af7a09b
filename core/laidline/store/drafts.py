"""What editors have typed for reports that are not yet written."""

import json
from collections.abc import Mapping

from laidline.store.workspace import Connection, Workspace


def get(workspace: Workspace, subject: str, who: str) -> dict[str, str]:
    """Return what a person last typed about a subject, by box."""
    rows = workspace.fetch("SELECT body FROM drafts WHERE subject = ? AND who = ?", subject, who)
    return dict(json.loads(rows[0][0])) if rows else {}


def put(db: Connection, collection: int, subject: str, who: str, typed: Mapping[str, str]) -> None:
    """Replace a person's draft on a subject. It is deleted for good with its collection."""
    db.execute("DELETE FROM drafts WHERE subject = ? AND who = ?", [subject, who])
    if typed:
        row = [collection, subject, who, json.dumps(typed)]
        db.execute("INSERT INTO drafts VALUES (?, ?, ?, ?)", row)
