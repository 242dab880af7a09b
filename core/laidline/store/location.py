"""Where a workspace lies, and what the system lets Laidline do there."""

import atexit
import errno
import hashlib
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from platformdirs import user_cache_path, user_data_path

DATABASE = "laidline.duckdb"
CHECKOUT = Path(__file__).resolve().parents[3]

_EXTENDED = "\\\\?\\"
_EXTENDED_SHARE = "\\\\?\\UNC\\"


def default_root() -> Path:
    """Return the workspace that is used when none is named.

    It is never the current folder, so that every way of starting finds the same one. A new one
    lies in the user's local data folder, which no service syncs and no new release replaces.
    """
    named = os.environ.get("LAIDLINE_WORKSPACE")
    if named:
        return Path(named)
    in_checkout = CHECKOUT / "data" / "workspace"
    if in_checkout.is_dir():
        return in_checkout
    return user_data_path("laidline", appauthor=False) / "workspace"


def root_of(named: Path | None) -> Path:
    """Return the absolute folder of the named workspace, or of the default one."""
    return (named or default_root()).expanduser().resolve()


def holds_images(root: Path) -> bool:
    """Return whether any image has been stored in the folder."""
    return any((long_path(root) / name).exists() for name in ("originals", "windows"))


def holds_workspace(root: Path) -> bool:
    """Return whether a workspace has been made in the folder, even one that is now damaged."""
    return (long_path(root) / DATABASE).exists() or holds_images(root)


def extended_text(path: PureWindowsPath) -> str:
    """Return an absolute Windows path in the form that may be longer than 260 characters."""
    text = str(path)
    if text.startswith(_EXTENDED):
        return text
    if text.startswith("\\\\"):
        return _EXTENDED_SHARE + text[2:]
    return _EXTENDED + text


def ordinary_text(text: str) -> str:
    """Return a path as people write it, without the prefix that `extended_text` adds."""
    if text.startswith(_EXTENDED_SHARE):
        return "\\\\" + text.removeprefix(_EXTENDED_SHARE)
    return text.removeprefix(_EXTENDED)


def long_path(path: Path) -> Path:
    """Return a path under which files of any depth can be opened. Only Windows needs another."""
    if sys.platform == "win32":
        return Path(extended_text(PureWindowsPath(path.resolve())))
    return path


def is_read_only(root: Path) -> bool:
    """Return whether the folder or its database refuses to be written to.

    The folder is tried with a real file, since Windows calls every folder writable.
    """
    probe = long_path(root) / f".{secrets.token_hex(8)}.probe"
    try:
        probe.touch()
    except OSError as error:
        return isinstance(error, PermissionError) or error.errno == errno.EROFS
    with suppress(PermissionError):  # a virus scanner may be holding the new file
        probe.unlink()
    database = long_path(root) / DATABASE
    return database.exists() and not os.access(database, os.W_OK)


def cache_folder(root: Path) -> Path:
    """Return this user's private folder for the caches of a read-only workspace."""
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
    caches = os.environ.get("LAIDLINE_CACHE") or user_cache_path("laidline", appauthor=False)
    folder = Path(caches, name)
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError:  # a service's account may have no home
        caches = tempfile.mkdtemp(prefix="laidline-")
        atexit.register(shutil.rmtree, caches, ignore_errors=True)
        os.environ["LAIDLINE_CACHE"] = caches  # for the processes of jobs
        folder = Path(caches, name)
        folder.mkdir()
    return folder
