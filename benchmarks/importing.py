"""`add` and a first `search` on 200 colour PNGs of 2080×1536, beside a loop that decodes them.

python benchmarks/importing.py [COUNT]

The target is 0.9× the loop, on two cores.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from common import DATA, capture, peak_memory, row, timed
from laidline.workflows.threads import in_threads

COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 200
CENTRAL_WINDOW = (528, 256, 1552, 1280)


def decode_and_crop(paths):
    for path in paths:
        Image.open(path).crop(CENTRAL_WINDOW)


def laidline(*arguments):
    """Run a command, and return its seconds and its peak megabytes."""
    command = [sys.executable, "-m", "laidline.cli.main", *map(str, arguments)]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process,
        peak_memory(process.pid) as memory,
    ):
        status, seconds = timed(process.wait)
    assert status == 0
    return seconds, max(memory)


def main(folder):
    images = folder / "images"
    images.mkdir()
    workspace = ("--workspace", folder / "workspace")
    paths = list(in_threads(lambda n: capture(images / f"{n}.png", n), range(COUNT)))
    if hasattr(os, "sync"):  # or the import would wait for the writing of its own input
        os.sync()

    _, decoding = timed(decode_and_crop, paths)
    adding, memory = laidline("add", images, *workspace)
    searching, _ = laidline("search", paths[0], *workspace)
    row("Decoding and cropping alone, one thread", f"{decoding:.1f} s")
    row("`add`, then a first `search`", f"{adding:.1f} + {searching:.1f} s, {memory:.0f} MB")
    row("Ours over the loop", f"{(adding + searching) / decoding:.2f}×")
    row("`laidline --help`", f"{min(laidline('--help')[0] for _ in range(3)):.2f} s")

    catalogue = DATA / "catalogues" / "paperbase.csv"
    if catalogue.exists():
        for label in ("Paperbase's 6,898 records", "The same again"):
            seconds, _ = laidline("add", catalogue, "-c", "yale", *workspace)
            row(label, f"{seconds:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
