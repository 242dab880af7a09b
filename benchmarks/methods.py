"""P@1 / MAP of every method by `sheet`, with its time for a 1024 window. No labels are used.

python benchmarks/methods.py [--training]     (training adds 17 minutes)
"""

import sys

import numpy as np

from common import DATA, row, scratch, timed
from laidline.demo.collection import fitting_window
from laidline.methods.base import Windows
from laidline.methods.registry import KINDS
from laidline.workflows.explore import evaluate
from laidline.workflows.measuring import panels, spaces
from laidline.workflows.teach import fitting, models, train


def scores(ctx, collection, method):
    found = evaluate.evaluate(panels.panel(ctx, [collection], method), "sheet").overall().means
    return f"{100 * found[0]:.1f} / {100 * found[2]:.1f}"


def line(ctx, label, on_surfaces, on_papers=None):
    cells = [scores(ctx, "surfaces", on_surfaces), scores(ctx, "papers", on_papers or on_surfaces)]
    windows = Windows(np.stack([np.tile(fitting_window(n), (2, 2)) for n in range(8)]), 4)
    describe = spaces.space(ctx, "surfaces", on_surfaces).method.describe
    row(label, *cells, f"{1000 * min(timed(describe, windows)[1] for _ in range(3)) / 8:.0f}")


with scratch(surfaces=DATA / "surfaces", papers=DATA / "papers") as ctx:
    row("Method", "surfaces", "papers", "ms a window")
    for name, kind in KINDS.items():
        if kind.listed:
            line(ctx, f"`{name}`", name)
    seconds = [timed(fitting.adapt, ctx, name, f"on {name}")[1] for name in ("surfaces", "papers")]
    line(ctx, f"`relief`, adapted to the set (in {seconds[0]:.0f} s)", "on surfaces", "on papers")
    models.import_model(
        ctx, "authors", "", (DATA / "published" / "asil20_weights.hdf5").read_bytes()
    )
    line(ctx, "The authors' weights", "authors")
    for recipe, minutes in (("fast", 1), ("fast", 5), ("paper", 10)) * ("--training" in sys.argv):
        name = f"{recipe} {minutes}"
        card = train.train(ctx, "surfaces", name, train.Settings(recipe, minutes))
        line(ctx, f"Recipe `{recipe}`, {minutes} min on surfaces ({card['steps']} steps)", name)
