"""The one cache: values that are derived from immutable snapshots.

A function marked `@derived` is remembered by its arguments, so nobody invents a key. A snapshot,
such as a collection at one revision, stands in the key as its `Version`. When a newer version is
announced, everything that was derived from an older one is dropped. What remains is bounded in
bytes, and the least recently used goes first.
"""

import hashlib
import inspect
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from itertools import islice
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_BYTES = 600_000_000
_LEAST_BYTES = 100_000
"""Every entry counts as at least this much, which also bounds their number."""
_OBJECT_BYTES = 64
_ITEMS_WEIGHED = 8


@dataclass(frozen=True)
class Version:
    """One state of something that changes, such as a collection at a revision."""

    subject: Hashable
    revision: Hashable


@dataclass(frozen=True)
class _Entry:
    value: object
    versions: frozenset[Version]
    size_bytes: int


_entries: LRUCache[Hashable, _Entry] = LRUCache(BUDGET_BYTES, lambda entry: entry.size_bytes)
_keys_by_version: dict[Version, set[Hashable]] = {}
_current: dict[Hashable, Version] = {}
_being_made: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
_lock = Lock()


def current(subject: Hashable, revision: Hashable) -> Version:
    """Announce a subject's present revision, and drop what was derived from its other ones."""
    version = Version(subject, revision)
    with _lock:
        if _current.get(subject) != version:
            _current[subject] = version
            for old in list(_keys_by_version):
                if old.subject == subject and old != version:
                    _drop(old)
    return version


def _drop(version: Version) -> None:
    for key in _keys_by_version.pop(version):
        entry = _entries.pop(key, None)
        for other in entry.versions if entry else ():
            _keys_by_version.get(other, set()).discard(key)


def held_bytes() -> int:
    """Return the estimated size of all that the cache holds."""
    return int(_entries.currsize)


def _key_of(value: object, versions: set[Version]) -> Hashable:
    """Turn an argument into part of a key, and note the versions that it depends on."""
    if isinstance(value, Version):
        versions.add(value)
        return value
    if hasattr(value, "cache_key"):
        return _key_of(value.cache_key, versions)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.blake2b(value.tobytes()).digest()
    if isinstance(value, list | tuple):
        return tuple(_key_of(item, versions) for item in value)
    if isinstance(value, Mapping):
        return _key_of(list(value.items()), versions)
    if is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
        return type(value).__qualname__, _key_of(parts, versions)
    return value


def _size_of(value: object) -> int:
    """Estimate a value's bytes. A snapshot inside it is counted where it is itself kept."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, bytes | str):
        return _OBJECT_BYTES + len(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
        return sum(_size_of(part) for part in parts if not hasattr(part, "cache_key"))
    if isinstance(value, list | tuple) and value:
        sizes = [_size_of(item) for item in islice(value, _ITEMS_WEIGHED)]
        return sum(sizes) * len(value) // len(sizes)
    return _OBJECT_BYTES


def _remembered(key: Hashable, versions: set[Version], make: Callable[[], object]) -> object:
    with _lock:
        turn = _being_made.setdefault(key, Lock())
    with turn:  # ten readers of a changed collection load it once, not ten times
        with _lock:
            entry = _entries.get(key)
        if entry is None:
            value = make()
            size_bytes = min(max(_size_of(value), _LEAST_BYTES), BUDGET_BYTES // 2)
            entry = _Entry(value, frozenset(versions), size_bytes)
            with _lock:
                _entries[key] = entry
                for version in versions:
                    _keys_by_version.setdefault(version, set()).add(key)
    return entry.value


def derived(function: Callable[P, T]) -> Callable[P, T]:
    """Remember what a function gives for its arguments, which must say all that it depends on.

    An argument may be plain data, an array, a dataclass, or a snapshot with a `cache_key`. One
    named `progress` is no part of the key. Callers share the result, so they must not change it.
    An exception is never remembered.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def remembering(*args: P.args, **kwargs: P.kwargs) -> T:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        arguments = [value for name, value in bound.arguments.items() if name != "progress"]
        versions: set[Version] = set()
        key = (function, _key_of(arguments, versions))
        return cast("T", _remembered(key, versions, lambda: function(*args, **kwargs)))

    return remembering
