"""Write `requirements.lock` from the pins in `requirements.txt`, or check it. Needs uv.

    python scripts/lock.py            after changing a pin
    python scripts/lock.py --check    on every system that the launchers support

Both only read the packages' descriptions. Nothing is installed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.lock"
HEADER = "# What the launchers install. Made from requirements.txt by `python scripts/lock.py`.\n"
PYTHON = "3.11"
OLDEST_MACOS = "14.0"
SYSTEMS = {
    "Linux": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
    "Windows": "x86_64-pc-windows-msvc",
    "Apple silicon": "aarch64-apple-darwin",
}
# Users have no compiler. pyvips has no wheel but is pure Python, and pyvips-binary holds libvips.
_WHEELS_ONLY = ["--only-binary", ":all:", "--no-binary", "pyvips"]


class ResolutionError(Exception):
    """uv found no versions that go together. The message is uv's."""


def pins_in(text: str) -> set[str]:
    """Return the `name==version` of each requirement in a file's text, without its markers."""
    lines = [line.partition(";")[0].strip() for line in text.splitlines()]
    return {line for line in lines if "==" in line and not line.startswith("#")}


def _resolve(*options: str | Path) -> str:
    """Return the versions that uv chooses for `requirements.txt`, without the project itself."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt"]
    command += ["--python-version", PYTHON, "--no-emit-package", "laidline"]
    result = subprocess.run(
        [*command, "--no-header", "--no-annotate", *_WHEELS_ONLY, *options],
        cwd=ROOT,
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise ResolutionError(result.stderr)
    return "".join(f"{line}\n" for line in result.stdout.splitlines() if "==" in line)


def write() -> None:
    """Write the lock file. A package that is in it keeps its version, if the pins allow that."""
    with tempfile.TemporaryDirectory() as folder:
        preferred = Path(folder, "preferred.txt")
        preferred.write_bytes(LOCK.read_bytes() if LOCK.exists() else b"")
        versions = _resolve("--universal", "--output-file", preferred)
    LOCK.write_text(HEADER + versions, "utf-8", newline="\n")


def _fault_on(platform: str) -> str | None:
    """Return why the lock file does not serve a platform, or None if it does."""
    try:
        needed = _resolve("--python-platform", platform, "--constraints", LOCK.name)
    except ResolutionError as error:
        return str(error)
    missing = pins_in(needed) - pins_in(LOCK.read_text("utf-8"))
    return f"the lock file lacks {', '.join(sorted(missing))}" if missing else None


def check() -> bool:
    """Print for each system whether the lock file resolves there, and return whether all do."""
    with ThreadPoolExecutor() as pool:
        faults = list(pool.map(_fault_on, SYSTEMS.values()))
    for system, fault in zip(SYSTEMS, faults, strict=True):
        print(f"{system}: {fault or 'resolves'}")
    return not any(faults)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write requirements.lock, and check it.")
    parser.add_argument("--check", action="store_true", help="only check it")
    if not parser.parse_args().check:
        write()
    sys.exit(0 if check() else 1)
