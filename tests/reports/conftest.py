import shutil

import pytest

from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration, examinations, search
from laidline.workflows.identify.illustrations import illustrated
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, paper, sheets

UM_PER_PX = 26.0


@pytest.fixture(scope="package")
def template(tmp_path_factory):
    ctx = Context.open(tmp_path_factory.mktemp("template"))
    add(ctx, sheets(tmp_path_factory.mktemp("in"), 24, 3), scale=Scale(UM_PER_PX))
    calibration.calibrate(ctx, "papers", "sheet")
    return ctx


@pytest.fixture
def calibrated(ctx, template):
    """A workspace of its own, whose `papers` are 24 sheets of known scale and known groups."""
    shutil.copytree(template.workspace.root, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture(scope="package")
def examine():
    """Gives a function that searches `papers`, and returns the examination and its captures."""

    def examined(ctx, question=None, sheet=None, **words):
        space = spaces.space(ctx, "papers")
        sheet = sheet or [captures.capture(space.listing, "q.png", encoded(paper(2, 9)), Scale())]
        finding = search.finding_for(ctx, space, sheet, question or Question())
        return examinations.examination(ctx, illustrated(ctx, [finding], [sheet]), **words), sheet

    return examined
