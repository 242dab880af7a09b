"""Time the wall in Chromium: opening it, filtering, changing its layout, and panning.

    python benchmarks/wall.py [COUNT ...]

Each cell gives seconds by the clock, and then the processor seconds of the browser and the server.
"""

import sys
import time
from contextlib import suppress
from statistics import median

import numpy as np
import psutil

from common import chromium, large, row, scratch
from laidline.progress import silent
from laidline.workflows.explore import maps
from laidline.workflows.explore.wall import atlases
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import panels
from serving import open_tab, running, settled

REPEATS = 3
FITTED_UP_TO = 10_000
"""Fitting compares all pairs, so a larger map is its sketch. It is also clicked through once."""

# Playwright's own waiting looks only twice a second, which would count towards the time.
STILL = """() => [...document.querySelectorAll(".st-key-wall *")]
  .map((node) => node.shadowRoot?.querySelector(".wall[aria-busy=false]")).find(Boolean)"""
# Reading a pixel waits until the graphics card, or the software in its place, has drawn it.
DRAWN = """(root) => {
  const gl = root.querySelector("canvas").getContext("webgl2");
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}"""
CLICK_TO_NEXT_FRAME = f"""async (node) => {{
  const root = node.closest(".wall");
  const began = performance.now();
  const watch = (done) => new MutationObserver(done).observe(root, {{ attributes: true }});
  const drawn = new Promise(watch);
  node.click();
  await drawn;
  ({DRAWN})(root);
  return (performance.now() - began) / 1000;
}}"""


def prepare(ctx, count):
    """Make a collection, and do what the map's job does."""
    large(ctx, count)
    panel = panels.panel(ctx, ["large"])
    calibration.prepare(ctx, panel.texture.space, silent)
    if count <= FITTED_UP_TO:
        maps.fit(ctx, panel)
    else:
        places = maps.sketch(panel).places
        maps.save(ctx, panel, maps.Map(places=places, fitted=np.ones(count, bool), kept=0.0))
    return {"Make the atlas, once, in the map's job": cost(atlases.prepare, ctx, panel.listings)}


def processor_s():
    total = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:2])
    return total


def cost(work, *arguments):
    """The seconds by the clock, unless the work has timed itself, and the processor's."""
    began, used = time.perf_counter(), processor_s()
    own = work(*arguments)
    return own or time.perf_counter() - began, processor_s() - used


def still(page):
    page.wait_for_function(STILL, polling=20).evaluate(DRAWN)


def at_rest(page):
    page.wait_for_timeout(1200)
    still(settled(page))


def open_by_menu(page):
    page.get_by_role("link", name="Map").first.click()
    still(page)


def clicks(page, targets, repeats):
    """The slowest of the targets, each by its median."""
    costs = {target: [] for target in targets}
    for _ in range(repeats):
        for target in targets:
            at_rest(page)
            costs[target].append(cost(target.evaluate, CLICK_TO_NEXT_FRAME))
    return max(tuple(map(median, zip(*each, strict=True))) for each in costs.values())


def asked_while_panning(page):
    """The messages to the page's script and the requests of a drag across the whole wall."""
    at_rest(page)
    page.asked.clear()
    page.mouse.move(500, 400)
    page.mouse.down()
    page.mouse.move(900, 450, steps=20)
    page.mouse.up()
    at_rest(page)
    return len(page.asked)


def open_a_paper(page):
    page.mouse.click(900, 430)
    page.wait_for_selector(".closest .card")


def visit(browser, link):
    page = open_tab(browser, "about:blank")
    page.asked = []
    page.on("request", page.asked.append)
    page.on(
        "websocket", lambda socket: socket.on("framesent", lambda sent: page.asked.append(sent))
    )
    page.set_default_timeout(120_000)
    page.goto(f"{link}browse")
    page.wait_for_selector(".card")
    return settled(page)


def measure(root, browser, repeats):
    times = {}
    with running(root) as server:
        page = visit(browser, server.links["owner"])
        for _ in range(30):  # it warms itself up
            if psutil.Process(server.pid).cpu_percent(2) < 10:
                break
        times["Pictures shown: the server's first visit"] = cost(open_by_menu, page)
        page.context.close()
        page = visit(browser, server.links["owner"])
        times["Pictures shown: a new browser"] = cost(open_by_menu, page)
        page.get_by_role("link", name="Browse").first.click()
        page.wait_for_selector(".wall", state="detached")
        times["Pictures shown: back from Browse"] = cost(open_by_menu, settled(page))

        names = ("Timeline", "Heaps", "Plot", "Map", "Grid")
        layouts = [page.get_by_role("button", name=name, exact=True) for name in names]
        times["A layout, to its first frame (the slowest)"] = clicks(page, layouts, 1)
        page.emulate_media(reduced_motion="reduce")
        times["A layout, whole, with no glide (the slowest)"] = clicks(page, layouts, repeats)
        times["Asked of Python by a drag"] = asked_while_panning(page)
        page.get_by_role("button", name="Filters").click()
        maker = page.get_by_role("checkbox").first
        times["A filter, with its counts"] = clicks(page, [maker], REPEATS)
        at_rest(page)
        times["A click, to its closest papers"] = cost(open_a_paper, page)
        page.context.close()
    return times


def cell(value):
    return value if isinstance(value, int) else "{:.2f} ({:.2f})".format(*value)


if __name__ == "__main__":
    results = {}
    for count in [int(each) for each in sys.argv[1:]] or (7000, 100_000):
        with scratch() as ctx:
            results[count] = prepare(ctx, count)
            with chromium() as browser:
                repeats = REPEATS if count <= FITTED_UP_TO else 1
                results[count] |= measure(ctx.workspace.root, browser, repeats)
    row("Seconds (processor)", *(f"{count:,}" for count in results))
    for name in next(iter(results.values())):
        row(name, *(cell(each[name]) for each in results.values()))
