import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from serving import open_tab, running
from support import need

expect.set_options(timeout=60_000)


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
