"""P@1 / MAP of every method by `sheet`, with its time for a 1024 window. No labels are used.

python benchmarks/methods.py [NAME...] [--training]

With no name it takes every method, in some five minutes. Training adds 17 minutes.
"""

import sys

import numpy as np

from common import DATA, row, scratch, timed
from laidline.demo.collection import fitting_window
from laidline.methods.base import Windows
from laidline.methods.registry import KINDS
from laidline.workflows.explore import evaluate
from laidline.workflows.measuring import panels, spaces
from laidline.workflows.teach import models, quick_models, train

TRAINING_RUNS = (("fast", 1), ("fast", 5), ("paper", 10))
PIXELS = np.stack([np.tile(fitting_window(number), (2, 2)) for number in range(8)])


def scores(ctx, collection, method):
    panel = panels.panel(ctx, [collection], method)
    p_at_1, _, mean_ap = evaluate.evaluate(panel, "sheet").overall().means
    return f"{100 * p_at_1:.1f} / {100 * mean_ap:.1f}"


def ms_a_window(ctx, method):
    describe = spaces.space(ctx, "surfaces", method).method.describe
    # New windows each time, since they remember having been levelled.
    seconds = min(timed(describe, Windows(PIXELS, reduction=4))[1] for _ in range(3))
    return f"{1000 * seconds / len(PIXELS):.0f}"


def line(ctx, label, on_surfaces, on_papers=None):
    surfaces = scores(ctx, "surfaces", on_surfaces)
    papers = scores(ctx, "papers", on_papers or on_surfaces)
    row(label, surfaces, papers, ms_a_window(ctx, on_surfaces))


def models_without_training(ctx):
    _, seconds = timed(quick_models.adapt, ctx, "surfaces", "on surfaces")
    quick_models.adapt(ctx, "papers", "on papers")
    line(ctx, f"`relief`, adapted to the set (in {seconds:.0f} s)", "on surfaces", "on papers")
    published = DATA / "published" / "asil20_weights.hdf5"
    models.import_model(ctx, "authors", published.name, published.read_bytes())
    line(ctx, "The authors' weights", "authors")


def trained_models(ctx):
    for recipe, minutes in TRAINING_RUNS:
        name = f"{recipe} {minutes}"
        card = train.train(ctx, "surfaces", name, train.Settings(recipe=recipe, minutes=minutes))
        line(ctx, f"Recipe `{recipe}`, {minutes} min on surfaces ({card['steps']} steps)", name)


def main(arguments):
    named = [argument for argument in arguments if argument in KINDS]
    with scratch(surfaces=DATA / "surfaces", papers=DATA / "papers") as ctx:
        row("Method", "surfaces", "papers", "ms a window")
        for name in named or [name for name, kind in KINDS.items() if kind.listed]:
            line(ctx, f"`{name}`", name)
        if not named:
            models_without_training(ctx)
        if "--training" in arguments:
            trained_models(ctx)


if __name__ == "__main__":
    main(sys.argv[1:])
