"""Put the simulated demo into a workspace, as a collection of its own."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from laidline.demo import collection
from laidline.demo.camera import UM_PER_PX
from laidline.progress import Progress, silent
from laidline.records import Role, Scale
from laidline.store import collections
from laidline.tables.text import unused
from laidline.tables.write import csv_bytes
from laidline.workflows import manage
from laidline.workflows.adding.request import Batch, Incoming, Options
from laidline.workflows.adding.write import Outcome, add
from laidline.workflows.context import Context
from laidline.workflows.threads import in_threads

NAME = "demo"
_EXAMPLES = (12, 43, 21, 74, 4)


def _png(pixels: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def is_wanted(ctx: Context) -> bool:
    """An empty workspace gets the demo by itself, but only once."""
    made = collections.setting(ctx.workspace, "demo")
    return ctx.may(Role.OWNER) and not made and all(c.simulated for c in ctx.collections())


def make(ctx: Context, progress: Progress = silent) -> Outcome:
    ctx.require(Role.EDITOR, "make the demo")
    specimens, images = collection.specimens(), []
    for specimen, png in zip(
        specimens, in_threads(lambda s: _png(s.image()), specimens), strict=True
    ):
        images.append(Incoming(f"{specimen.id}.png", png))
        progress("Simulating papers", len(images), len(specimens))
    rows = [["id", *specimens[0].fields], *([s.id, *s.fields.values()] for s in specimens)]
    name = next((c.name for c in ctx.collections() if c.simulated), None)
    if name is None:
        name = unused(NAME, [c.name.casefold() for c in ctx.collections()])
        manage.create(ctx, name, simulated=True)
    batch = Batch(images, Incoming("simulated catalogue", csv_bytes(rows)))
    options = Options(scale=Scale(UM_PER_PX), rig="simulated")
    outcome = add(ctx, name, [batch], options, progress, simulated=True)
    with ctx.workspace.writing() as db:
        collections.put_setting(db, "demo", "made")
    return outcome


@lru_cache(maxsize=8)
def example(number: int) -> tuple[str, bytes]:
    """A new capture of one of the demo's sheets, with a name that gives the right answer."""
    specimen = collection.specimens()[_EXAMPLES[number % len(_EXAMPLES)]]
    return f"Simulated new capture of sheet {specimen.fields['sheet']}", _png(specimen.image(99))
