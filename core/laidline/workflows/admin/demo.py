"""Put the simulated demo into a workspace, as collections of its own."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.demo import collection
from laidline.demo.camera import UM_PER_PX
from laidline.demo.judges import SIMULATED_JUDGES, simulated_judgements
from laidline.domain.actors import Role
from laidline.domain.geometry import Scale
from laidline.domain.text import unused
from laidline.progress import Progress, silent
from laidline.store import collections
from laidline.tables.write import csv_bytes
from laidline.workflows.collections import manage
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.collections.adding.request import Batch, Incoming, Options
from laidline.workflows.collections.adding.write import add
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.teach import judgements
from laidline.workflows.threads import in_threads

NAME, SHEETS, PRINTS = "demo", "demo sheets", "demo prints"
RIG = "simulated"
_EXAMPLES = (12, 43, 21, 74, 4)


def _png(pixels: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def is_wanted(ctx: Context) -> bool:
    """An empty workspace gets the demo by itself, but only once."""
    made = collections.setting(ctx.workspace, "demo")
    return ctx.may(Role.OWNER) and not made and all(c.simulated for c in ctx.collections())


def _collection(
    ctx: Context,
    wanted: str,
    images: Mapping[str, Callable[[], NDArray[np.uint8]]],
    records: Mapping[str, Mapping[str, str]],
    um_per_px: float,
    progress: Progress,
) -> tuple[str, Outcome]:
    files = []
    for name, png in zip(
        images, in_threads(lambda make: _png(make()), images.values()), strict=True
    ):
        files.append(Incoming(f"{name}.png", png))
        progress(f"Simulating {wanted}", len(files), len(images))
    name = unused(wanted, [c.name.casefold() for c in ctx.collections() if not c.simulated])
    if not ctx.find(name):
        manage.create(ctx, name, simulated=True)
    rows = [
        ["id", *next(iter(records.values()))],
        *([id, *fields.values()] for id, fields in records.items()),
    ]
    batch = Batch(files, Incoming("simulated catalogue", csv_bytes(rows)))
    return name, add(
        ctx, name, [batch], Options(scale=Scale(um_per_px), rig=RIG), progress, simulated=True
    )


def _sheets(
    ctx: Context, wanted: str, sheets: Sequence[collection.Sheet], progress: Progress
) -> str:
    images = {f"{s.id}_{view}": partial(s.image, view) for s in sheets for view in collection.VIEWS}
    return _collection(
        ctx, wanted, images, {s.id: s.fields for s in sheets}, collection.SHEET_UM_PER_PX, progress
    )[0]


def make(ctx: Context, progress: Progress = silent) -> Outcome:
    """Three collections: the test set, calibrated references in four views, and prints."""
    ctx.require(Role.EDITOR, "make the demo")
    specimens = collection.specimens()
    images, records = {s.id: s.image for s in specimens}, {s.id: s.fields for s in specimens}
    name, outcome = _collection(ctx, NAME, images, records, UM_PER_PX, progress)
    if SIMULATED_JUDGES not in judgements.assessments(ctx, name):
        said = simulated_judgements(specimens)
        judgements.keep(
            ctx, name, SIMULATED_JUDGES, judgements.Reading(said, [], 0, []), simulated=True
        )
    references = _sheets(ctx, SHEETS, collection.reference_sheets(), progress)
    calibration.set_level(ctx, references, "sheet")
    _sheets(ctx, PRINTS, collection.prints(), progress)
    with ctx.workspace.writing() as db:
        collections.put_setting(db, "demo", "made")
    return outcome


@lru_cache(maxsize=8)
def example(number: int, *, of_sheets: bool) -> tuple[str, bytes]:
    """A new capture of one of the demo's sheets, with a name that gives the right answer."""
    if of_sheets:
        own = collection.sheet((3, collection.SHEETS, 16, 7, collection.SHEETS + 3)[number % 5], 99)
        what = (
            f"sheet {own.fields['sheet']}"
            if own.number < collection.SHEETS
            else "a sheet that is not here"
        )
        return f"Simulated capture of {what}_rr", _png(own.image("rr"))
    specimen = collection.specimens()[_EXAMPLES[number % len(_EXAMPLES)]]
    return f"Simulated new capture of sheet {specimen.fields['sheet']}", _png(specimen.image(99))
