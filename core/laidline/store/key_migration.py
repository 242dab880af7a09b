"""The part of the migration to format 4 that SQL cannot do: the records that are held as JSON.

It works on the rows as format 3 wrote them, and on none of today's classes.
"""

import hashlib
import json
from typing import Any, TypeAlias

from duckdb import DuckDBPyConnection

Row: TypeAlias = list[Any]
_ID, _KEY, _MERGED_KEYS = 0, 6, 7
"""Places in a record's row."""
_SAMPLE_VALUES = 18
_NO_EDITION: dict[str, Any] = {"records": []}


def _key_for(event: int, id: str) -> str:
    return hashlib.sha256(f"{event} {id}".encode()).hexdigest()[:32]


def _record(row: Row, key: str, received: str = "null") -> Row:
    return [*row[:5], any(row[5:]), key, [], received]


def _samples(rows: list[Row], keys: dict[str, str], event: int) -> list[Row]:
    padded: list[Row] = [[*row, None][:_SAMPLE_VALUES] for row in rows]
    return [[*row, keys.setdefault(row[1], _key_for(event, row[1]))] for row in padded]


class _Edition:
    """The edition that a collection last received, whose records are yet to find theirs here."""

    def __init__(self, description: dict[str, Any]) -> None:
        self.description = description
        self._unfound = {record["id"]: record for record in description["records"]}
        self._ids_by_image = {
            (image["file"], image["sha256"]): id
            for id, record in self._unfound.items()
            for image in record["images"]
        }

    def id_of(self, images: list[tuple[str, str]]) -> str | None:
        """Return the packed id of the record that had one of these files with this hash."""
        return next(filter(None, map(self._ids_by_image.get, images)), None)

    def received_by(self, key: str, packed_id: str | None) -> str:
        """Give a packed record its key here, and return what it said. Each is found once."""
        packed = self._unfound.pop(packed_id, None)
        if packed is None:
            return "null"
        packed["merged_keys"] = [key]
        names = ("file", "file", "sha256", "view", "rig", "um_per_px")
        images = [[*map(each.get, names), list(each["box"].values())] for each in packed["images"]]
        return json.dumps([packed_id, packed["fields"], sorted(images)])


def _key_bin_entry(body: Row, event: int, keys: dict[str, str], edition: _Edition) -> Row:
    records, samples, *later = body
    keyed = []
    for row in records:
        id = row[_ID]
        keys[id] = _key_for(event, id)
        keyed.append(_record(row, keys[id], edition.received_by(keys[id], id)))
    positions = {keys[id]: place for each in later for id, place in each.items()}
    return [keyed, _samples(samples, keys, event), positions, None]


def _key_step(step: dict[str, Any], event: int, keys: dict[str, str], frame: Any) -> None:
    """`keys` is by the ids after the step, and is left by the ids before it."""
    new_ids = step.pop("new_ids")
    step["samples_after"] = _samples(step["samples_after"], keys, event)
    after = {
        row[_ID]: _record(row, keys.pop(row[_ID], _key_for(event, row[_ID])))
        for row in step["records_after"]
    }
    before = []
    passed_on = set()
    for row in sorted(step["records_before"], key=lambda row: row[_ID] in new_ids):
        id = row[_ID]
        heir = after.get(new_ids.get(id, id))
        keys[id] = _key_for(event, f"{id} before")
        if heir and heir[_KEY] in passed_on:
            heir[_MERGED_KEYS].append(keys[id])
        elif heir:
            keys[id] = heir[_KEY]
            passed_on.add(heir[_KEY])
        before.append(_record(row, keys[id]))
    step["records_before"], step["records_after"] = before, list(after.values())
    step["samples_before"] = _samples(step["samples_before"], keys, event)
    step["positions"] = {keys[id]: place for id, place in step["positions"].items()}
    for settings in (step["settings_before"], step["settings_after"]):
        settings["frame"] = frame and {**frame, "um_per_px": settings.pop("um_per_px")}
        settings.update(key=0, name="")


def _update(db: DuckDBPyConnection, sql: str, collection: int, pairs: dict[Any, str]) -> None:
    """Run an update that sees the pairs as `old` and `new`, and the collection as `$1`."""
    source = "SELECT key AS old, value ->> '$' AS new FROM json_each($2)"
    db.execute(f"WITH pairs AS ({source}) {sql}", [collection, json.dumps(pairs)])


def _key_received(db: DuckDBPyConnection, collection: int, edition: _Edition) -> None:
    """Find the edition's records among the present ones: by an image, or else by the id."""
    rows = db.execute(
        """SELECT records.key, id, list((file, sha256)) FROM records
           LEFT JOIN samples ON samples.collection = records.collection AND record = id
           WHERE records.collection = ? GROUP BY ALL ORDER BY id""",
        [collection],
    ).fetchall()
    by_image = {key: edition.id_of(images) for key, _, images in rows}
    received = {}
    for key, id, _ in sorted(rows, key=lambda row: by_image[row[0]] is None):
        received[key] = edition.received_by(key, by_image[key] or id)
    sql = "UPDATE records SET received = new FROM pairs WHERE collection = $1 AND key = old"
    _update(db, sql, collection, received)


def _key_collection(db: DuckDBPyConnection, collection: int, frame: Any) -> None:
    def rows(sql: str) -> list[Any]:
        return db.execute(sql, [collection]).fetchall()

    stored = rows("SELECT description FROM received_editions WHERE collection = ?")
    edition = _Edition(json.loads(stored[0][0]) if stored else _NO_EDITION)
    if stored:
        _key_received(db, collection, edition)
    present = dict(rows("SELECT id, key FROM records WHERE collection = ?"))
    # The bin followed every change of an id, whereas a step has the ids of its day.
    in_bin, in_steps = dict(present), dict(present)
    bodies: dict[str, dict[int, str]] = {"bin": {}, "import_steps": {}}
    for event, table, text in rows(
        """SELECT key, 'bin', body FROM bin WHERE collection = $1 AND kind = 'contents' UNION ALL
           SELECT key, 'import_steps', body FROM import_steps WHERE collection = $1
           ORDER BY key DESC"""
    ):
        body = json.loads(text)
        if table == "bin":
            body = _key_bin_entry(body, event, in_bin, edition)
            in_steps.update({row[_ID]: row[_KEY] for row in body[0]})
        else:
            _key_step(body, event, in_steps, frame)
        bodies[table][event] = json.dumps(body)
    for table, texts in bodies.items():
        sql = f"UPDATE {table} SET body = new FROM pairs WHERE collection = $1 AND key::TEXT = old"
        _update(db, sql, collection, texts)

    is_a_file = "old IN (SELECT file FROM samples WHERE collection = $1)"
    for table, column, condition in (
        ("samples", "record", "record = old"),
        ("statements", "record", "record = old"),
        ("history", "record_key", "record = old"),
        ("judgements", "a_key", f"a = old AND NOT {is_a_file}"),
        ("judgements", "b_key", f"b = old AND NOT {is_a_file}"),
    ):
        sql = f"UPDATE {table} SET {column} = new FROM pairs WHERE collection = $1 AND {condition}"
        _update(db, sql, collection, in_bin | present)
    sql = "UPDATE received_editions SET description = ? WHERE collection = ?"
    db.execute(sql, [json.dumps(edition.description), collection])


def _key_examination(db: DuckDBPyConnection, key: int) -> None:
    sql = "SELECT body, asked FROM examinations WHERE key = ?"
    (made,), asked = map(json.loads, db.execute(sql, [key]).fetchall()[0])
    sql = "SELECT id, key FROM records WHERE collection = ?"
    keys = dict(db.execute(sql, [asked.get("prints_key")]).fetchall())
    ids = [finding["title"] for finding in made["findings"]]
    asked["record_keys"] = {id: keys[id] for id in ids if id in keys}
    db.execute("UPDATE examinations SET asked = ? WHERE key = ?", [json.dumps(asked).encode(), key])


def give_keys(db: DuckDBPyConnection) -> None:
    """Let all that named a record by its id name it by its key."""
    for collection, body in db.execute("SELECT key, body FROM collections").fetchall():
        _key_collection(db, collection, json.loads(body).get("frame"))
    for (key,) in db.execute("SELECT key FROM examinations").fetchall():
        _key_examination(db, key)
