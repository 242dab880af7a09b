"""The database's tables. A release adds a folder under `formats` and never edits an earlier one.

Every write happens under the workspace's lock, so the tables need no indexes to stay unique.
"""

from pathlib import Path

from laidline.store import group_migration, key_migration

_FORMATS = Path(__file__).with_name("formats")


def _migration(folder: Path) -> str:
    """Join the SQL files of one format, one for each subject, in the order of their names."""
    return "\n".join(file.read_text("utf-8") for file in sorted(folder.glob("*.sql")))


MIGRATIONS: tuple[str, ...] = tuple(
    _migration(folder)
    for folder in sorted(_FORMATS.glob("[0-9]*"), key=lambda path: int(path.name))
)
"""Entry n takes a database from format n to format n + 1."""

AFTER_SQL = {4: (key_migration.give_keys, group_migration.save_groups)}
"""By format, what has to be done in Python once its SQL has run, in order."""
