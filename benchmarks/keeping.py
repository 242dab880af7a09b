"""Time a pack, its opening, a backup and a restore, and check that a pack answers as at home.
Then time the preview of a second edition of 7,000 generated records.

python benchmarks/keeping.py [FOLDER]      by default, the 347 real materials
"""

import sys
import time
from pathlib import Path

import laidline
from common import add, generated, row, scratch
from laidline.domain.collection import Columns
from laidline.workflows.admin import backups
from laidline.workflows.admin.packs import pack_choices, pack_reader, pack_writer
from laidline.workflows.collections import import_undo
from laidline.workflows.collections.adding import request, write
from laidline.workflows.context import Context
from support import add_catalogue, paper, shared, write_files

QUERIES = 10
RECORDS = 7000


def timed(label, work):
    start = time.perf_counter()
    work()
    row(label, f"{time.perf_counter() - start:.1f} s")


def answer(ctx, query):
    finding = laidline.Collection("papers", ctx.workspace.root).search(query)
    matches = [(match.id, f"{match.distance:.3f}") for match in finding.matches]
    return matches, finding.verdict, finding.sentence, finding.observations


def main(images):
    with scratch() as home:
        folder = home.workspace.root.parent
        add(home, images)
        row("Images", len(home.listing("papers").samples))
        away = Context.open(folder / "away")
        pack = folder / "papers.laidline"
        with pack.open("wb") as file:
            timed("Pack", lambda: pack_writer.write(home, "papers", file, pack_choices.Contents()))
        row("Size of the pack", f"{pack.stat().st_size / 10**6:.0f} MB")
        timed("Add the pack, and measure it", lambda: pack_reader.add(away, pack))
        timed("Verify and back up", lambda: backups.backup(home, folder / "backup.zip"))
        timed("Restore", lambda: backups.restore_folder(folder / "new", folder / "backup.zip"))
        queries = [sample.source for sample in home.listing("papers").samples[:QUERIES]]
        same = sum(answer(home, query) == answer(away, query) for query in queries)
        row("Searches that answer as at home, to three decimals", f"{same} of {len(queries)}")


def packed(ctx, file):
    with file.open("wb") as stream:
        pack_writer.write(ctx, "papers", stream, pack_choices.Contents())
    return file


def preview(ctx, file):
    name, arrival = pack_reader.read(ctx, file, file.name)
    return write.rehearse(ctx, name, [request.Batch(edition=arrival)], request.Options())


def second_edition():
    """Each record has an image and 12 fields. One lab changes every id and date, the other adds."""
    with scratch() as home:
        folder = home.workspace.root.parent
        seeds = {f"{n}.png": paper(n, shape=(128, 128)) for n in range(8)}
        add(home, write_files(folder / "seeds", seeds), to="seed")
        numbers = range(RECORDS)
        rows = [
            (f"g{n}", "", {"date": "1930", **{f"field {k}": f"{k}.{n}" for k in range(11)}})
            for n in numbers
        ]
        generated(home, "papers", "seed", rows, {})
        away = Context.open(folder / "away")
        pack_reader.add(away, packed(home, folder / "first.laidline"))
        add_catalogue(away, "\n".join(["id,gloss", *(f"g{n},{n % 90}" for n in numbers)]))
        corrected = ["id,file,date", *(f"h{n},g{n}_.png,1931" for n in numbers)]
        add_catalogue(home, "\n".join(corrected), columns=Columns(id="id"))
        second = packed(home, folder / "second.laidline")
        timed(f"Preview a second edition of {RECORDS:,} records", lambda: preview(away, second))
        row("Records that it changes", preview(away, second).records)
        timed("Add it", lambda: pack_reader.add(away, second))
        latest = import_undo.undoable(away, "papers")[0].key
        timed("Undo it", lambda: import_undo.undo(away, "papers", latest))


main(Path(sys.argv[1]) if sys.argv[1:] else shared("materials"))
second_edition()
