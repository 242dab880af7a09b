"""Every command, page and notebook call, cold and warm, on a small and a large collection.

python benchmarks/everything.py [--only pages|commands|notebook] [--keep FOLDER] [COUNT...]

The slowest come first. Cold is the first time: a command then finds nothing computed for it, and a
page a server that has just started. `--keep` keeps the imported collections for the next run.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import archive
import timed_commands
import timed_pages
from common import row

PARTS = {
    "pages": timed_pages.times,
    "commands": timed_commands.times,
    "notebook": timed_commands.notebook_times,
}


def measure(kept, count, parts):
    """Return {what: (cold seconds, warm seconds)}. Each part gets a copy of the workspace."""
    folder = kept / str(count)
    times = {}
    if not folder.exists():
        archive.write(folder, count)
        times |= timed_commands.import_times(folder)
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            workspace = shutil.copytree(folder / "workspace", Path(scratch) / "workspace")
            times |= {what: seconds for what, *seconds in PARTS[part](workspace, folder)}
    return times


def report(by_count):
    row("Seconds", *(f"{count:,}, {state}" for count in by_count for state in ("cold", "warm")))
    largest = by_count[max(by_count)]
    for what in sorted(largest, key=lambda what: largest[what][::-1], reverse=True):
        pairs = [times.get(what, ()) for times in by_count.values()]
        row(what, *(f"{seconds:.2f}" for pair in pairs for seconds in pair))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("counts", type=int, nargs="*", default=[150, 7000])
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--keep", type=Path)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        kept = asked.keep or Path(temporary)
        report({count: measure(kept, count, asked.only or PARTS) for count in asked.counts})
