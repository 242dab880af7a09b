"""The part of the migration to format 4 that turns the changes to groups into saved groups.

It runs after `key_migration`, on rows, and uses none of today's classes.
"""

import json
from collections import Counter
from typing import Any

from duckdb import DuckDBPyConnection

from laidline.domain.text import folded

_SAMPLE_KEY, _RECORD_KEY = 0, 18
"""Places in a sample's row in the bin."""


class _Decided:
    """The groups that people moved a print into or named. The other prints were never stored."""

    def __init__(self) -> None:
        self._number_of: dict[str, int] = {}
        self._moved_by: dict[str, str] = {}
        self._names: dict[int, tuple[str, str]] = {}
        self._last_number = 0

    def _new_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def _number_of_most(self, members: list[str]) -> int:
        known = Counter(self._number_of[key] for key in members if key in self._number_of)
        return known.most_common(1)[0][0] if known else self._new_number()

    def move(self, moved: str, members: list[str], who: str) -> None:
        """Put a print with others, or with none set it apart."""
        number = self._number_of_most(members)
        if number not in self._names:  # a name spreads to no print that a higher cut had joined
            for key in members:
                self._number_of.setdefault(key, number)
        self._number_of[moved] = number
        self._moved_by[moved] = who

    def name(self, members: list[str], name: str, who: str) -> None:
        """Give just these prints a name, which no others then have. An empty one takes it away."""
        if not name:
            self._names.pop(self._number_of_most(members), None)
            return
        number = self._new_number()
        self._number_of.update(dict.fromkeys(members, number))
        self._names = {n: was for n, was in self._names.items() if folded(was[0]) != folded(name)}
        self._names[number] = (name, who)

    def groups(self) -> list[dict[str, Any]]:
        """Return the groups as format 4 holds them."""
        groups: dict[int, dict[str, Any]] = {}
        for key, number in self._number_of.items():
            name, who = self._names.get(number, ("", ""))
            empty = {"number": number, "members": {}, "name": name, "named_by": who}
            groups.setdefault(number, empty)["members"][key] = self._moved_by.get(key, "")
        return list(groups.values())


def _record_keys(db: DuckDBPyConnection) -> dict[int, str]:
    """Return the key of each sample's record, by the sample's key, also for those in the bin."""
    keys = dict(db.execute("SELECT key, record FROM samples").fetchall())
    for (body,) in db.execute("SELECT body FROM bin WHERE kind = 'contents'").fetchall():
        keys.update({row[_SAMPLE_KEY]: row[_RECORD_KEY] for row in json.loads(body)[1]})
    return keys


def save_groups(db: DuckDBPyConnection) -> None:
    """Make a revision of each change, so that each can still be undone."""
    changes = db.execute("SELECT * FROM group_changes ORDER BY key").fetchall()
    keys = _record_keys(db) if changes else {}
    by_collection: dict[int, _Decided] = {}
    for collection, revision, moved, samples, name, what, who in changes:
        decided = by_collection.setdefault(collection, _Decided())
        members = [keys[sample] for sample in samples if sample in keys]
        if moved is None and members:
            decided.name(members, name, who)
        elif moved in keys:
            decided.move(keys[moved], members, who)
        body = json.dumps({"groups": decided.groups(), "what": what, "who": who})
        db.execute("INSERT INTO saved_groups VALUES (?, ?, ?)", [collection, revision, body])
    db.execute("DROP TABLE group_changes")
