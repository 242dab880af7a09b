"""Browsing and searching a collection too large to import here, in Chromium.

python benchmarks/scale.py [COUNT]      (default: 100000)

The vectors are generated, and the thumbnails repeat. `wall.py` times the Map at this size.
"""

import sys
import time

from common import capture, chromium, large, peak_memory, row, scratch
from serving import open_tab, running, settled
from timed_pages import GO, browsing, searching, seconds_to_draw

MAKERS = ("Generated 3", "Generated 2")


def tour(page, query, turn):
    yield "Browse", seconds_to_draw(page, page.evaluate, GO, "browse?c=large")
    yield from browsing(page, turn, MAKERS)
    yield "Search", seconds_to_draw(page, page.evaluate, GO, "search?c=large")
    yield from searching(page, query)
    yield "Heatmaps", seconds_to_draw(page, page.evaluate, GO, "heatmaps?c=large")


with scratch() as ctx, chromium() as browser:
    large(ctx, int(sys.argv[1]) if sys.argv[1:] else 100_000)
    queries = [capture(ctx.workspace.root.parent / f"q{n}.png", 100 + n) for n in range(2)]
    began = time.perf_counter()
    with running(ctx.workspace.root) as server, peak_memory(server.pid) as memory:
        page = settled(open_tab(browser, server.links["owner"]))
        row("Start to Home", f"{time.perf_counter() - began:.2f}")
        cold, warm = (dict(tour(page, query, turn)) for turn, query in enumerate(queries))
    for what, seconds in cold.items():
        row(what, f"{seconds:.2f}", f"{warm[what]:.2f}")
    row("Server memory, MB", f"{max(memory):.0f}")
