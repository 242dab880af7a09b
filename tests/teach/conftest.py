import shutil

import pytest

from laidline.workflows.context import Context
from support import add


@pytest.fixture(scope="session")
def imported_once(tmp_path_factory, six_sheets):
    ctx = Context.open(tmp_path_factory.mktemp("imported"))
    add(ctx, six_sheets)
    return ctx.workspace.root


@pytest.fixture
def full(ctx, imported_once):
    """The usual six sheets. Copying a workspace is several times quicker than importing."""
    shutil.copytree(imported_once, ctx.workspace.root, dirs_exist_ok=True)
    return ctx
