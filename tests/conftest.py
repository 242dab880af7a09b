import gc
import json
import os
import shutil
import sys

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

from laidline.cli.main import main
from laidline.device import one_thread
from laidline.workflows.context import Context
from serving import open_tab, running
from support import add, need, sheets

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=60_000)
gc.set_threshold(50_000)  # as in the commands: the default spends seconds on large imports
one_thread()  # as in the commands and the server, whose sums then agree to the last bit
if os.environ.get("PYTEST_XDIST_WORKER"):  # the workers already fill the cores
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def _away_from_home(tmp_path_factory):
    """No test may touch the real default workspace."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAIDLINE_CACHE", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield


@pytest.fixture(scope="session")
def _opened_once(tmp_path_factory):
    return Context.open(tmp_path_factory.mktemp("opened") / "workspace").workspace.root


@pytest.fixture
def ctx(tmp_path, monkeypatch, _opened_once):
    """An empty workspace. A copy is much quicker than a database that is made afresh."""
    shutil.copytree(_opened_once, tmp_path / "workspace")
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    return Context.open()


@pytest.fixture(scope="session")
def six_sheets(tmp_path_factory):
    return sheets(tmp_path_factory.mktemp("sheets"))


@pytest.fixture(scope="session")
def _imported_once(tmp_path_factory, six_sheets):
    ctx = Context.open(tmp_path_factory.mktemp("imported"))
    add(ctx, six_sheets)
    return ctx.workspace.root


@pytest.fixture
def full(ctx, _imported_once):
    """A workspace whose collection `papers` has three captures of each of six sheets."""
    shutil.copytree(_imported_once, ctx.workspace.root, dirs_exist_ok=True)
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


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tab(browser):
    """Opens a window with no cookies. None may ask another host for anything, or show a fault."""
    tabs = []

    def opened(url, **options):
        tabs.append(open_tab(browser, url, **options))
        return tabs[-1]

    yield opened
    for page in tabs:
        assert not page.get_by_test_id("stException").count()
        page.context.close()
        assert page.elsewhere == []


@pytest.fixture
def site(ctx):
    with running(ctx.workspace.root) as server:
        yield server.links["owner"]


@pytest.fixture(scope="session", autouse=True)
def _without_packaged_components():
    """Each `AppTest` would read every installed package for components. Laidline's are inline."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(manifest_scanner, "scan_component_manifests", list)
        yield


def _script(name):
    from laidline_dashboard import pages

    pages.show(name)


@pytest.fixture
def page(ctx):
    def opened(name, **parameters):
        app = AppTest.from_function(_script, args=[name], default_timeout=120)
        app.query_params.update(parameters)
        assert not app.run().exception
        return app

    return opened
