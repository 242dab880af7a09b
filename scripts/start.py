# /// script
# requires-python = ">=3.11"
# dependencies = []
# ///
"""Bring `.venv` up to the lock file, and open the dashboard. The launchers run this through uv.

It uses the standard library alone, since nothing else is installed yet.
"""

import csv
import os
import secrets
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"
"""Written last, so that a set-up that was cut short is never taken for a whole one."""

_PACKAGES = "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
_CODE = (".py", ".pth", ".pyd", ".dll", ".so", ".dylib")
_LONGEST_FOLDER_ON_WINDOWS = 120
"""Windows opens no path of 260 characters, and the packages' own folders take the rest."""
_DISCARDED = ".venv-discarded-"
_IS_SUPPORTED = "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))"


class SetUpError(Exception):
    """Laidline cannot be set up. The message tells the user what to do."""


def _succeeds(*command: str | Path, quietly: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quietly).returncode == 0
    except OSError:
        return False


def _packages() -> list[Path]:
    """Return the folder that describes each installed package."""
    return sorted(VENV.glob(f"{_PACKAGES}/*.dist-info"))


def _wanted_stamp() -> bytes:
    """Return what a set-up depends on, and what it left. The installation points to this folder."""
    names = " ".join(package.name.partition("-")[0] for package in _packages())
    return os.fsencode(f"{ROOT}\n{names}\n") + LOCK.read_bytes()


def _is_whole(package: Path) -> bool:
    """Tell whether all of a package's code is there. uv takes that on trust.

    Folders are listed, since asking for each file by name takes seconds on Windows.
    """
    names_by_folder = defaultdict(set)
    try:
        with (package / "RECORD").open(encoding="utf-8", newline="") as record:
            for path, *_ in filter(None, csv.reader(record)):
                folder, _slash, name = path.rpartition("/")
                if name.endswith(_CODE):
                    names_by_folder[folder].add(name)
        return all(
            names <= {entry.name for entry in os.scandir(package.parent / folder)}
            for folder, names in names_by_folder.items()
        )
    except (OSError, ValueError):
        return False


def _is_sound() -> bool:
    """Tell whether `.venv` has a Python that will do, and no package that is only half there."""
    return (
        (VENV / "pyvenv.cfg").is_file()
        and _succeeds(PYTHON, "-c", _IS_SUPPORTED, quietly=True)
        and all(map(_is_whole, _packages()))
    )


def _remove_discarded() -> None:
    for folder in ROOT.glob(f"{_DISCARDED}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _discard_venv() -> None:
    """Move `.venv` aside in one step, so that a file that cannot be removed is in nobody's way."""
    if VENV.is_symlink() or not VENV.is_dir():
        VENV.unlink(missing_ok=True)
        return
    try:
        VENV.rename(ROOT / f"{_DISCARDED}{secrets.token_hex(4)}")
    except OSError as error:
        raise SetUpError(
            f"Laidline must make {VENV} anew, but cannot remove it ({error.strerror}). Close any "
            "other Laidline window, or restart the computer, and start it again."
        ) from error
    _remove_discarded()


def set_up(uv: str) -> None:
    """Make or update `.venv`, if it needs it."""
    if sys.platform == "win32" and len(str(ROOT)) > _LONGEST_FOLDER_ON_WINDOWS:
        raise SetUpError(
            f"The path of Laidline's folder is too long for Windows. Move {ROOT} to a place with "
            f"a shorter one, such as {Path.home()}, and start it from there."
        )
    _remove_discarded()
    is_new = not _is_sound()
    if not is_new and STAMP.is_file() and STAMP.read_bytes() == _wanted_stamp():
        return
    print("Setting Laidline up. This takes some minutes, and happens only once.", flush=True)
    if is_new:
        _discard_venv()
    has_python = not is_new or _succeeds(uv, "venv", "--seed", "--python", sys.executable, VENV)
    if has_python and _succeeds(
        uv, "pip", "install", "--python", PYTHON, "-r", LOCK.name, "-e", "."
    ):
        STAMP.write_bytes(_wanted_stamp())
        return
    if is_new:
        _discard_venv()
    raise SetUpError(
        "Laidline could not be set up. Check the internet connection and the free space on the "
        "disk, and start it again."
    )


def main() -> int:
    """Set Laidline up, run it until the user stops it, and return the exit status."""
    try:
        set_up(os.environ.get("UV", "uv"))  # uv tells what it runs where it is
        return subprocess.call([PYTHON, "-m", "streamlit", "run", "dashboard/Home.py"], cwd=ROOT)
    except SetUpError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
