"""Put the simulated demo into a workspace, as collections of its own."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.cache import derived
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

NAME = "demo"
SHEETS = "demo sheets"
PRINTS = "demo prints"
RIG = "simulated"
_EXAMPLE_SPECIMENS = (12, 43, 21, 74, 4)
_EXAMPLE_SHEETS = (3, collection.SHEETS, 16, 7, collection.SHEETS + 3)


def _png(pixels: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def is_wanted(ctx: Context) -> bool:
    """Return whether to make the demo unasked: in an empty workspace, and only once."""
    made = collections.setting(ctx.workspace, "demo")
    return ctx.may(Role.OWNER) and not made and all(c.simulated for c in ctx.collections())


def _add_collection(
    ctx: Context,
    wanted_name: str,
    *,
    images: Mapping[str, Callable[[], NDArray[np.uint8]]],
    records: Mapping[str, Mapping[str, str]],
    um_per_px: float,
    progress: Progress,
) -> tuple[str, Outcome]:
    """Simulate and add the images. Return the name that the collection got, and the outcome."""
    pngs = in_threads(lambda simulate: _png(simulate()), images.values())
    files = []
    for stem, png in zip(images, pngs, strict=True):
        files.append(Incoming(f"{stem}.png", png))
        progress(f"Simulating {wanted_name}", len(files), len(images))

    real_names = [each.name.casefold() for each in ctx.collections() if not each.simulated]
    name = unused(wanted_name, real_names)
    if not ctx.find(name):
        manage.create(ctx, name, simulated=True)
    rows = [["id", *next(iter(records.values()))]]
    rows += [[id, *fields.values()] for id, fields in records.items()]
    batch = Batch(files, Incoming("simulated catalogue", csv_bytes(rows)))
    options = Options(scale=Scale(um_per_px), rig=RIG)
    return name, add(ctx, name, [batch], options, progress, simulated=True)


def _add_sheets(
    ctx: Context, wanted_name: str, sheets: Sequence[collection.Sheet], progress: Progress
) -> str:
    images = {
        f"{sheet.id}_{view}": partial(sheet.image, view)
        for sheet in sheets
        for view in collection.VIEWS
    }
    name, _ = _add_collection(
        ctx,
        wanted_name,
        images=images,
        records={sheet.id: sheet.fields for sheet in sheets},
        um_per_px=collection.SHEET_UM_PER_PX,
        progress=progress,
    )
    return name


def make(ctx: Context, progress: Progress = silent) -> Outcome:
    """Add three collections: the test set, calibrated references in four views, and prints."""
    ctx.require(Role.EDITOR, "make the demo")
    specimens = collection.specimens()
    name, outcome = _add_collection(
        ctx,
        NAME,
        images={each.id: each.image for each in specimens},
        records={each.id: each.fields for each in specimens},
        um_per_px=UM_PER_PX,
        progress=progress,
    )
    if SIMULATED_JUDGES not in judgements.assessments(ctx, name):
        said = simulated_judgements(specimens)
        judgements.keep(
            ctx, name, SIMULATED_JUDGES, judgements.Reading(said, [], 0, []), simulated=True
        )
    references = _add_sheets(ctx, SHEETS, collection.reference_sheets(), progress)
    calibration.calibrate(ctx, references, "sheet")
    manage.set_kind(ctx, _add_sheets(ctx, PRINTS, collection.prints(), progress), of_prints=True)
    with ctx.workspace.writing() as db:
        collections.put_setting(db, "demo", "made")
    return outcome


@dataclass(frozen=True, kw_only=True)
class MisdatedPrint:
    """The demo's misdated print, with the names of its collection and of its references."""

    id: str
    prints: str
    references: str


def misdated_print(ctx: Context) -> MisdatedPrint | None:
    """Return where the misdated print is, or None if this person cannot see it or its references.

    The collections are known by what they hold, since they may have been renamed.
    """
    simulated = [ctx.listing(each.name) for each in ctx.collections() if each.simulated]
    id = collection.MISDATED_PRINT
    reference_id = collection.sheet(0, 0).id
    prints = [each.collection.name for each in simulated if id in each.records]
    references = [each.collection.name for each in simulated if reference_id in each.records]
    if not (prints and references):
        return None
    return MisdatedPrint(id=id, prints=prints[0], references=references[0])


def _example_sheet(number: int) -> collection.Sheet:
    return collection.sheet(_EXAMPLE_SHEETS[number % len(_EXAMPLE_SHEETS)], 99)


def example_fields(number: int) -> Mapping[str, str]:
    """Return the simulated catalogue entry of an example sheet, with its measurements."""
    return _example_sheet(number).fields


@derived
def example(number: int, *, of_sheets: bool) -> tuple[str, bytes]:
    """Return a new capture of one of the demo's sheets: a name that gives the answer, and a PNG."""
    if of_sheets:
        sheet = _example_sheet(number)
        what = f"sheet {sheet.fields['sheet']}"
        if sheet.number >= collection.SHEETS:
            what = "a sheet that is not here"
        return f"Simulated capture of {what}_rr", _png(sheet.image("rr"))
    specimen = collection.specimens()[_EXAMPLE_SPECIMENS[number % len(_EXAMPLE_SPECIMENS)]]
    return f"Simulated new capture of sheet {specimen.fields['sheet']}", _png(specimen.image(99))
