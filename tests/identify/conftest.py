import shutil

import numpy as np
import pytest

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, sheets


@pytest.fixture(scope="session")
def _templates(tmp_path_factory):
    """Two workspaces of 24 sheets: captured once, and captured three times and calibrated."""
    roots = {}
    for captures_a_sheet in (1, 3):
        ctx = Context.open(tmp_path_factory.mktemp("template"))
        add(ctx, sheets(tmp_path_factory.mktemp("in"), 24, captures_a_sheet))
        roots[captures_a_sheet] = ctx.workspace.root
    calibration.calibrate(ctx, "papers", "sheet")
    return roots


@pytest.fixture
def single(ctx, _templates):
    shutil.copytree(_templates[1], ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def calibrated(ctx, _templates):
    shutil.copytree(_templates[3], ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def ask(ctx):
    """Search `papers` for one sheet, given as arrays of pixels."""

    def finding(*images, scale=None, method=None, **question):
        space = spaces.space(ctx, "papers", method)
        files = [encoded(np.rint(pixels).clip(0, 255).astype(np.uint8)) for pixels in images]
        sheet = [
            captures.capture(space.listing, f"q{number}.png", file, scale or Scale())
            for number, file in enumerate(files)
        ]
        return search.finding_for(ctx, space, sheet, Question(**question))

    return finding
