"""A real server on the loopback address, and a browser window on it."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from support import ROOT

STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "dashboard" / "Home.py"))
SERVE = (sys.executable, "-m", "laidline.cli.main", "serve", "--json")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(workspace, *command, port=None, cwd=None):
    """Gives the process, with `links` and `port`. By default `streamlit run dashboard/Home.py`."""
    port = port or free_port()
    where = (
        ["--address", "127.0.0.1", "--port", str(port)] if command else [f"--server.port={port}"]
    )
    settings = {
        "LAIDLINE_WORKSPACE": str(workspace),
        "LAIDLINE_JSON": "1",
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    }
    with subprocess.Popen(
        [*(command or STREAMLIT), *where],
        stdout=subprocess.PIPE,
        start_new_session=True,  # its own share of the cores, apart from the browsers'
        env=os.environ | settings,
        cwd=cwd or workspace.parent,
    ) as server:
        try:
            server.links, server.port = json.loads(server.stdout.readline())["links"], port
            yield server
        finally:
            server.kill()


def open_tab(browser, url, **options):
    page = browser.new_context(viewport={"width": 1366, "height": 768}, **options).new_page()
    page.set_default_timeout(60_000)
    page.elsewhere = []

    def note(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            page.elsewhere.append(request.url)

    page.on("request", note)
    page.goto(url)
    return page


def settled(page):
    """Wait until the server has finished drawing."""
    page.wait_for_timeout(300)
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    return page


def upload(page, *files, which=0):
    settled(page).locator("input[type=file]").nth(which).set_input_files(files)


def choose(page, label, option):
    settled(page).get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    settled(page)


def titles(page, key):
    return page.locator(f'[class*="st-key-{key}"] .card .title')
