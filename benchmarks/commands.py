"""Whole commands, start-up included: a search, and a calibration while both cores are busy.

python benchmarks/commands.py
"""

import subprocess
import sys
from contextlib import contextmanager

from common import DATA, capture, row, scratch, timed
from laidline.workflows.collections import deletion
from laidline.workflows.threads import in_threads
from support import add

REFERENCES = 40
CALIBRATED = 300
SPIN = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"


def seconds(*arguments, runs=3):
    command = [sys.executable, *map(str, arguments)]
    return min(
        timed(subprocess.run, command, check=True, capture_output=True)[1] for _ in range(runs)
    )


def laidline(ctx, *arguments, runs=3):
    workspace = ("--workspace", ctx.workspace.root)
    return seconds("-m", "laidline.cli.main", *arguments, *workspace, runs=runs)


@contextmanager
def both_cores_busy():
    spinning = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(2)]
    try:
        yield
    finally:
        for process in spinning:
            process.kill()
            process.wait()


with scratch(surfaces=DATA / "surfaces") as ctx:
    folder = ctx.workspace.root.parent
    add(ctx, *in_threads(lambda n: capture(folder / f"{n}.png", n), range(REFERENCES)), to="frames")
    query = capture(folder / "query.png", 999)
    torch = seconds("-c", "import torch")
    searching = laidline(ctx, "search", query, "-c", "frames")
    row('`python -c "import torch"`', f"{torch:.2f} s", "")
    row("`search`, one 2080×1536 PNG", f"{searching:.2f} s", f"{searching / torch:.2f}×")

    deletion.delete(ctx, "surfaces", ids=list(ctx.listing("surfaces").records)[CALIBRATED:])
    with both_cores_busy():
        calibrating = laidline(ctx, "calibrate", "--group-by", "sheet", "-c", "surfaces", runs=1)
        searching = laidline(ctx, "search", query, "-c", "frames", runs=1)
    row(f"`calibrate`, {CALIBRATED} images, both cores busy", f"{calibrating:.1f} s", "")
    row("`search`, both cores busy", f"{searching:.1f} s", "")
