"""Each user action in Chromium, on workspaces of generated vectors and repeated thumbnails.

python benchmarks/scale.py [COUNT...]      (default: 120 1000 7000 10000 100000)

The map of more than 10,000 is not fitted: its places are generated too.
"""

import re
import sys
import time
import tracemalloc
from statistics import median

import numpy as np

from common import capture, chromium, large, peak_memory, row, scratch, timed
from laidline.workflows.explore import evaluate, maps
from laidline.workflows.measuring import panels
from serving import open_tab, running, settled, titles


def until(locator):
    """Playwright's own waiting backs off to half a second, too coarse for this."""
    deadline = time.monotonic() + 120
    while not locator.count():
        assert time.monotonic() < deadline, locator
        time.sleep(0.02)


def seconds(page, act, locator):
    settled(page)
    return timed(lambda: (act(), until(locator)))[1]


def by_menu(page, section, name, locator):
    if section:
        settled(page).get_by_text(section, exact=True).click()
    link = page.locator(f'a[href*="/{name.lower()}"]').first
    return seconds(page, lambda: link.dispatch_event("click"), locator)


def browsing(page, times):
    seconds(page, page.get_by_role("link", name="Browse").first.click, titles(page, "browse"))
    first = titles(page, "browse").first
    turns = [
        seconds(
            page,
            lambda n=n: page.get_by_role("button", name=f"Page {n}", exact=True).dispatch_event(
                "click"
            ),
            first.filter(has_text=f"g{24 * (n - 1)}"),
        )
        for n in (2, 3, 4)
    ]
    changes = []
    for maker in (3, 2, 1):
        settled(page).get_by_role("combobox", name="maker").fill(f"Generated {maker} (")
        option = page.get_by_role("option", name=f"Generated {maker} (")
        changes.append(
            seconds(
                page,
                lambda option=option: option.dispatch_event("click"),
                first.filter(has_text=f"g{4 * maker}"),
            )
        )
        page.keyboard.press("Escape")
    times["Turn a page"] = median(turns)
    times["Change a filter"] = median(changes)


def searching(page, folder, times):
    seconds(
        page, page.get_by_role("link", name="Search").first.click, page.locator("input[type=file]")
    )
    uploads = []
    for number in range(4):
        path = capture(folder / f"q{number}.png", 100 + number)
        shown = page.locator('[class*="st-key-matches"] .card')
        uploads.append(
            seconds(
                page,
                lambda path=path: page.locator("input[type=file]").set_input_files(path),
                shown,
            )
        )
        assert page.get_by_text(re.compile("^(Match|Possible match)$")).count()
        settled(page).get_by_role("button", name=f"Remove {path.name}").click()
        until(page.get_by_text("Choose an image"))
    times["First upload to verdict"] = uploads[0]
    times["Upload to verdict, warm"] = median(uploads[1:])


def measure(count, browser):
    times = {}
    with scratch() as ctx:
        large(ctx, count)
        panel = panels.panel(ctx, ["large"])
        if count <= 10_000:
            times["Fit the map"] = min(
                timed(maps.fit, ctx, panel)[1] for _ in range(1 + (count < 2000))
            )
            tracemalloc.start()
            times["Evaluate a method"] = timed(lambda: evaluate.evaluate(panel, "sheet").overall())[
                1
            ]
            times["Evaluate, MB"] = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
        else:
            maps.save(
                ctx,
                panel,
                maps.Map(
                    places=panel.texture.points.vectors[:, :2].astype(float),
                    fitted=np.ones(count, bool),
                    kept=0.0,
                ),
            )
        began = time.perf_counter()
        with running(ctx.workspace.root) as server, peak_memory(server.pid) as memory:
            page = open_tab(browser, server.links["owner"])
            until(titles(page, "home"))
            times["Start to a usable Home page"] = time.perf_counter() - began
            browsing(page, times)
            searching(page, ctx.workspace.root.parent, times)
            times["Map from cache"] = by_menu(
                page, "", "Map", page.locator(".js-plotly-plot .legend")
            )
            times["Heatmaps"] = by_menu(page, "More", "Heatmaps", page.locator(".hm image"))
            times["Server memory, MB"] = max(memory)
            page.context.close()
    return times


with chromium() as browser:
    results = {
        count: measure(count, browser)
        for count in [int(n) for n in sys.argv[1:]] or (120, 1000, 7000, 10_000, 100_000)
    }
row("Seconds", *(f"{count:,}" for count in results))
for name in next(iter(results.values())):
    row(
        name,
        *(
            f"{each[name]:.{0 if 'MB' in name else 2}f}" if name in each else ""
            for each in results.values()
        ),
    )
