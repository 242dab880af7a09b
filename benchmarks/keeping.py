"""Time a pack, its opening, a backup and a restore, and check that a pack answers as at home.

python benchmarks/keeping.py [FOLDER]      by default, the 347 real materials
"""

import sys
import time
from pathlib import Path

import laidline
from common import add, row, scratch
from laidline.workflows.admin import backups
from laidline.workflows.admin.packs import packing, unpacking
from laidline.workflows.context import Context
from support import shared

QUERIES = 10


def timed(label, work):
    start = time.perf_counter()
    work()
    row(label, f"{time.perf_counter() - start:.1f} s")


def answer(ctx, query):
    finding = laidline.Collection("papers", ctx.workspace.root).search(query)
    matches = [(match.id, match.distance) for match in finding.matches]
    return matches, finding.verdict, finding.sentence, finding.observations


def main(images):
    with scratch() as home:
        folder = home.workspace.root.parent
        add(home, images)
        row("Images", len(home.listing("papers").samples))
        away = Context.open(folder / "away")
        pack = folder / "papers.laidline"
        with pack.open("wb") as file:
            timed("Pack", lambda: packing.write(home, "papers", file, packing.Contents()))
        row("Size of the pack", f"{pack.stat().st_size / 10**6:.0f} MB")
        timed("Add the pack, and measure it", lambda: unpacking.add(away, pack))
        timed("Verify and back up", lambda: backups.backup(home, folder / "backup.zip"))
        timed("Restore", lambda: backups.restore_folder(folder / "new", folder / "backup.zip"))
        queries = [sample.source for sample in home.listing("papers").samples[:QUERIES]]
        same = sum(answer(home, query) == answer(away, query) for query in queries)
        row("Searches that answer exactly as at home", f"{same} of {len(queries)}")


main(Path(sys.argv[1]) if sys.argv[1:] else shared("materials"))
