import shutil
from functools import cache

import pytest

import boxes
from laidline.jobs import control
from laidline.workflows.context import Context
from support import add, paper, write_files


@pytest.fixture(scope="session")
def two_view_folder(tmp_path_factory):
    """Six records with a recto and a verso. Each two records in turn are of one paper."""
    files = {
        f"{id}_{view}.png": paper(2 * (number // 2) + side, number)
        for number, id in enumerate("abcdef")
        for side, view in enumerate(("rr", "vr"))
    }
    catalogue = "id,box\na,one\nb,one\nc,two\nd,two\ne,three\nf,three"
    return write_files(tmp_path_factory.mktemp("views"), {**files, "catalogue.csv": catalogue})


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """Gives a workspace with a folder as its collection `papers`, imported only once."""

    @cache
    def workspace_with(folder):
        ctx = Context.open(tmp_path_factory.mktemp("imported") / "workspace")
        add(ctx, folder)
        return ctx.workspace.root

    return workspace_with


@pytest.fixture
def full(ctx, imported, six_sheets):
    shutil.copytree(imported(six_sheets), ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def two_views(ctx, imported, two_view_folder):
    shutil.copytree(imported(two_view_folder), ctx.workspace.root, dirs_exist_ok=True)
    return ctx


@pytest.fixture
def queued_jobs(monkeypatch):
    """Jobs are ordered, and then wait for ever, since no process is started for them."""
    monkeypatch.setattr(control, "_spawn", lambda _, folder: folder.log.touch())


@pytest.fixture(scope="session")
def prepared_box(tmp_path_factory):
    return boxes.prepare(tmp_path_factory.mktemp("groups"))


@pytest.fixture
def box_of_prints(prepared_box, tmp_path, monkeypatch):
    shutil.copytree(prepared_box, tmp_path / "workspace")
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    return Context.open()
