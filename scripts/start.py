# /// script
# requires-python = ">=3.11"
# dependencies = []
# ///
"""Bring `.venv` up to the lock file, and open the dashboard. The launchers run this through uv.

It uses the standard library alone, since nothing else is installed yet.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.lock"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
STAMP = VENV / "installed.txt"
"""Written last, so that a set-up that was cut short is never taken for a whole one."""

_IS_SUPPORTED = "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))"
_HAS_PACKAGES = (
    "import sys; from importlib.util import find_spec; "
    "sys.exit(not all(map(find_spec, ['laidline', 'streamlit', 'torch'])))"
)


def _succeeds(*command: str | Path, quietly: bool = False) -> bool:
    try:
        return subprocess.run(command, cwd=ROOT, capture_output=quietly).returncode == 0
    except OSError:
        return False


def _wanted_stamp() -> bytes:
    """Return what a set-up depends on. The installation points to this very folder."""
    return os.fsencode(ROOT) + b"\n" + LOCK.read_bytes()


def _remove_venv() -> None:
    if VENV.is_dir() and not VENV.is_symlink():
        shutil.rmtree(VENV, ignore_errors=True)
    else:
        VENV.unlink(missing_ok=True)


def _is_broken() -> bool:
    """Tell whether `.venv` lacks a Python that will do, or has lost what was installed in it."""
    if not _succeeds(PYTHON, "-c", _IS_SUPPORTED, quietly=True):
        return True
    return _is_up_to_date() and not _succeeds(PYTHON, "-c", _HAS_PACKAGES, quietly=True)


def _is_up_to_date() -> bool:
    return STAMP.is_file() and STAMP.read_bytes() == _wanted_stamp()


def set_up(uv: str) -> bool:
    """Make or update `.venv` if it needs it, and return whether it is now ready."""
    is_new = _is_broken()
    if not is_new and _is_up_to_date():
        return True
    print("Setting Laidline up. This takes some minutes, and happens only once.", flush=True)
    if is_new:
        _remove_venv()
    has_python = not is_new or _succeeds(uv, "venv", "--seed", "--python", sys.executable, VENV)
    if has_python and _succeeds(
        uv, "pip", "install", "--python", PYTHON, "-r", LOCK.name, "-e", "."
    ):
        STAMP.write_bytes(_wanted_stamp())
        return True
    if is_new:
        _remove_venv()
    return False


def main() -> int:
    """Set Laidline up, run it until the user stops it, and return the exit status."""
    uv = os.environ.get("UV", "uv")  # uv tells what it runs where it is
    try:
        if not set_up(uv):
            print(
                "Laidline could not be set up. Check the internet connection and the free space "
                "on the disk, and start it again."
            )
            return 1
        return subprocess.call([PYTHON, "-m", "streamlit", "run", "dashboard/Home.py"], cwd=ROOT)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main())
