import json
import os
import sys

import pytest
from hypothesis import settings

from laidline.cli.main import main
from laidline.workflows.context import Context
from support import add, sheets

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
if os.environ.get("PYTEST_XDIST_WORKER"):  # the workers already fill the cores
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture
def ctx(tmp_path, monkeypatch):
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    return Context.open()


@pytest.fixture(scope="session")
def six_sheets(tmp_path_factory):
    return sheets(tmp_path_factory.mktemp("sheets"))


@pytest.fixture
def full(ctx, six_sheets):
    """A workspace whose collection `papers` has three captures of each of six sheets."""
    add(ctx, six_sheets)
    return ctx


@pytest.fixture
def cli(ctx, monkeypatch, capsys):
    """Run a command with --json. Gives its status, its JSON and its standard error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["laidline", *map(str, arguments), "--json"])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return stopped.value.code or 0, json.loads(out or "null"), err

    return run
