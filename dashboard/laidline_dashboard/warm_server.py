"""The server's background thread, which does the slow work of a first visit before anyone asks."""

import time
from contextlib import suppress
from importlib import import_module

from laidline.device import one_thread
from laidline.errors import LaidlineError
from laidline.jobs import pace
from laidline.workflows.admin.warm_caches import Warmer
from laidline_dashboard import server_settings
from laidline_dashboard.pages import PAGES

_FIRST_VISITOR_S = 4
_LOOK_EVERY_S = 0.25
_NOBODY_HERE_AFTER_S = 1800


def warm_up() -> Warmer:
    """Load the vectors and the pages, and return what keeps the vectors up to date."""
    one_thread()
    warmer = Warmer(server_settings.owner())
    warmer.catch_up()
    for name in PAGES:
        import_module(f"laidline_dashboard.views.{name}")
    from laidline.figures import style  # not before the first page: Plotly is slow to import

    style.warm_up()
    return warmer


def run() -> None:
    """Warm up, and then follow every change for as long as people are about."""
    server_settings.first_page_drawn.wait(
        _FIRST_VISITOR_S
    )  # a visitor who is already here comes first
    time.sleep(0.5)
    try:
        warmer = warm_up()
    except LaidlineError:  # the workspace cannot be opened, as every page will say
        return
    files = server_settings.owner().workspace.files
    while True:
        began_at = time.monotonic()
        if pace.idle_for_s(files) < _NOBODY_HERE_AFTER_S:
            with suppress(LaidlineError):
                if warmer.ctx is not server_settings.owner():  # a backup has been restored
                    warmer = Warmer(server_settings.owner())
                warmer.catch_up()
        worked_s = time.monotonic() - began_at
        time.sleep(max(_LOOK_EVERY_S, worked_s))  # a run of edits must not keep a core busy
