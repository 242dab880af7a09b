import shutil

import pytest

from laidline.jobs import child, control
from laidline.workflows.context import Context
from support import add


@pytest.fixture(scope="session")
def filled_once(tmp_path_factory, six_sheets):
    root = tmp_path_factory.mktemp("filled") / "workspace"
    add(Context.open(root), six_sheets)
    return root


@pytest.fixture
def full(ctx, filled_once):
    """A copy of one workspace, whose collection `papers` has three captures of six sheets."""
    shutil.copytree(filled_once, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def in_process(monkeypatch):
    """Run each job at once, in this process."""
    monkeypatch.setattr(control, "_spawn", lambda ctx, job: child.run(ctx.workspace.root, job.id))
