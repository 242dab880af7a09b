"""Fitted models. A model's weights are written once and never change."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from laidline.cache import Version, derived
from laidline.domain.text import find, folded, unused
from laidline.errors import ConflictError, NotFoundError
from laidline.methods import registry
from laidline.store import collections
from laidline.store.workspace import Connection, Workspace


@dataclass(frozen=True, kw_only=True)
class Model:
    """One stored model, without its weights."""

    key: int
    """A later model has a larger one."""
    name: str
    home: int | None
    """None for a model that users choose by name. Otherwise the collection that owns it, as its
    learned attributes or as the fit of a method that fits itself."""
    card: Mapping[str, Any]
    former_names: tuple[str, ...]
    binned: bool

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that the model has had."""
        return *self.former_names, self.name

    @property
    def cache_key(self) -> object:
        """What the cache knows this model by."""
        return self.key, self.card["weights_sha256"], self.card.get("made")


def every(workspace: Workspace) -> list[Model]:
    """Return the models that are not in the bin, the oldest first."""
    return [model for model in including_binned(workspace) if not model.binned]


def including_binned(workspace: Workspace) -> list[Model]:
    """Return every model, in the bin or not, the oldest first."""
    return _including_binned(workspace, workspace.version)


@derived
def _including_binned(workspace: Workspace, _version: Version) -> list[Model]:
    sql = "SELECT key, name, home, card, former_names, binned FROM models ORDER BY key"
    return [
        Model(
            key=key,
            name=name,
            home=home,
            card=json.loads(card),
            former_names=tuple(former_names),
            binned=binned,
        )
        for key, name, home, card, former_names, binned in workspace.fetch(sql)
    ]


def weights(workspace: Workspace, model: Model) -> bytes:
    """Return a model's weights, as the content of a weights file."""
    with workspace.reading() as db:
        rows = db.execute("SELECT weights FROM models WHERE key = ?", [model.key]).fetchall()
    if not rows:
        raise NotFoundError("That model has been deleted.")
    return bytes(rows[0][0])


def _names(db: Connection, home: int | None, but: int | None = None) -> list[str]:
    sql = """SELECT name FROM models
             WHERE NOT binned AND home IS NOT DISTINCT FROM ? AND key IS DISTINCT FROM ?"""
    return [name for (name,) in db.execute(sql, [home, but]).fetchall()]


def _check_name_is_free(name: str, taken: Iterable[str]) -> None:
    if find(name, taken):
        raise ConflictError(f'There is already a model called "{name}". Choose another name.')


def save(
    workspace: Workspace, name: str, home: int | None, card: Mapping[str, Any], file: bytes
) -> None:
    """Add a model, whose weights are the content of a weights file."""
    with workspace.writing() as db:
        _check_name_is_free(name, _names(db, home))
        db.execute(
            """INSERT INTO models (name, home, card, weights, key, former_names, binned, default_of)
               SELECT ?, ?, ?, ?, coalesce(max(key), 0) + 1, [], false, [] FROM models""",
            [name, home, json.dumps(card), file],
        )


def set_sources(db: Connection, model: Model, collection_keys: Iterable[int]) -> None:
    """Write on a model's card the collections that it comes from."""
    card = {**model.card, "collection_keys": sorted(collection_keys)}
    db.execute("UPDATE models SET card = ? WHERE key = ?", [json.dumps(card), model.key])


def _defaults(db: Connection) -> dict[int, str]:
    """Return the default method of each collection, by the collection's key."""
    keys = db.execute("SELECT key FROM collections WHERE NOT binned").fetchall()
    return {key: collections.get(db, key).default_method for (key,) in keys}


def _replace_default(db: Connection, old: str, new: str) -> list[int]:
    """Give the default `new` to the collections that have `old`, and return their keys."""
    keys = [key for key, default in _defaults(db).items() if default == old]
    for key in keys:
        collections.update(db, key, default_method=new)
    return keys


def _check_is_unchanged(db: Connection, model: Model) -> None:
    sql = "SELECT key FROM models WHERE key = ? AND name = ? AND NOT binned"
    if not db.execute(sql, [model.key, model.name]).fetchall():
        raise ConflictError(f'Someone has just renamed or binned "{model.name}".')


def _set_name(db: Connection, key: int, name: str) -> None:
    sql = "UPDATE models SET former_names = list_append(former_names, name), name = ? WHERE key = ?"
    db.execute(sql, [name, key])


def rename(db: Connection, model: Model, name: str) -> None:
    """Rename a model, also where it is a collection's default."""
    _check_is_unchanged(db, model)
    _check_name_is_free(name, _names(db, None, but=model.key))
    _set_name(db, model.key, name)
    _replace_default(db, model.name, name)


def move_to_bin(db: Connection, model: Model) -> list[int]:
    """Bin a model. Return the keys of the collections that thereby lose their default."""
    _check_is_unchanged(db, model)
    default_of = _replace_default(db, model.name, registry.DEFAULT)
    sql = "UPDATE models SET binned = true, default_of = ? WHERE key = ?"
    db.execute(sql, [default_of, model.key])
    return default_of


def restore(db: Connection, key: int) -> str:
    """Bring a model back from the bin, and return its name, which is numbered if it was taken.

    It is again the default where it was, unless another has been chosen there since.
    """
    sql = "SELECT name, default_of FROM models WHERE key = ?"
    ((old_name, default_of),) = db.execute(sql, [key]).fetchall()
    taken = set(map(folded, _names(db, None)))
    suffix = unused(folded(old_name), taken).removeprefix(folded(old_name))
    name = f"{old_name}{suffix}"
    if suffix:
        _set_name(db, key, name)
    db.execute("UPDATE models SET binned = false, default_of = [] WHERE key = ?", [key])
    for collection, default in _defaults(db).items():
        if collection in default_of and default == registry.DEFAULT:
            collections.update(db, collection, default_method=name)
    return name
