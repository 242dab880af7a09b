"""The pages and clicks that `everything.py` times, in Chromium.

A time runs from the click until the server has finished drawing and the visible pictures are in.
"""

import time

from common import chromium, note, timed
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.explore import maps
from laidline.workflows.measuring import panels
from laidline_dashboard import pages
from laidline_dashboard.views import collections
from serving import open_tab, running, settled

# This notes when the page last became complete. It must then stay so for a while. A click that
# asks nothing of the server has no time here.
WATCH = """() => {
  const pictures = (root) => [...root.querySelectorAll("*")].flatMap(
    (node) => node.shadowRoot ? pictures(node.shadowRoot) : node.tagName === "IMG" ? [node] : []);
  const isAwaited = (picture) =>
    !picture.complete && picture.getBoundingClientRect().top < innerHeight;
  const app = document.querySelector("[data-test-script-state]");
  const isBusy = () => app.dataset.testScriptState !== "notRunning"
    || document.querySelector("[data-testid=stSkeleton]") || pictures(document).some(isAwaited);
  const began = performance.now();
  let hasRun = false;
  const runs = new MutationObserver(() => { hasRun = true; });
  runs.observe(app, { attributeFilter: ["data-test-script-state"] });
  window.drawn = new Promise((resolve) => {
    let ended = null;
    const looks = setInterval(() => {
      const now = performance.now();
      ended = !hasRun || isBusy() ? null : ended ?? now;
      const isIdle = !hasRun && now - began > 5000;
      if (!isIdle && (ended === null || now - ended < 400)) return;
      clearInterval(looks);
      runs.disconnect();
      resolve(isIdle ? null : (ended - began) / 1000);
    }, 25);
  });
}"""
GO = """(address) => {
  History.prototype.pushState.call(history, {}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
CHOICES = "[data-testid=stButtonGroup] button"
FAULTS = "[data-testid=stException], [data-testid=stAlertContentError]"


def seconds_to_draw(page, act, *arguments):
    page.evaluate(WATCH)
    act(*arguments)
    seconds = page.evaluate("window.drawn")
    assert not page.locator(FAULTS).count(), page.url
    note(page.url, seconds)
    return seconds


def _stops(ctx, turn):
    """Yield each view's name, page and parameters. Each turn takes other papers and values."""
    one, other = ctx.listing("references").samples[2 * turn : 2 * turn + 2]
    prints = list(ctx.listing("prints").records.values())
    particular = {
        "sample": {"s": one.key},
        "pair": {"a": one.key, "b": other.key},
        "groups": {"c": "prints"},
        "print": {"c": "prints", "p": prints[turn].key},
    }
    for name in [*list(pages.PAGES)[1:], "home"]:
        entry = pages.PAGES[name]
        yield f"{entry.title} {entry.step}".strip(), name, particular.get(name, {})
    for parts in collections.JOBS.values():
        for part, label in parts.items():
            yield f"Collections: {label}", "collections", {"tab": part}
    stored = {"source": "Sample", "home": "prints", "r": prints[turn].id}
    yield "Search: a print, with its claims", "search", stored
    yield "Compare methods: a print", "compare", stored


def _choices(page, address):
    """Click each of a page's tabs and other rows of choices, from the page as it opens."""
    for label in page.locator(f"{CHOICES}[aria-checked=false]:visible").all_text_contents():
        button = page.locator(CHOICES, has_text=label).first
        yield label, seconds_to_draw(page, button.dispatch_event, "click")
        seconds_to_draw(page, page.evaluate, GO, address)


def browsing(page, turn, makers=("Kodak", "Ilford")):
    button = page.get_by_role("button", name=f"Page {turn + 2}", exact=True)
    if button.count():
        yield "turn a page", seconds_to_draw(page, button.dispatch_event, "click")
    maker = makers[turn]
    page.get_by_role("combobox", name="maker").first.fill(f"{maker} (")
    option = page.get_by_role("option", name=f"{maker} (").first
    option.wait_for()
    yield "filter", seconds_to_draw(page, option.dispatch_event, "click")
    page.keyboard.press("Escape")


def searching(page, query):
    yield (
        "upload",
        seconds_to_draw(page, page.locator("input[type=file]").first.set_input_files, query),
    )


def _await_jobs(ctx, page):
    """Let the work end that a page shows the progress of, so that it slows nothing else."""
    while any(job.active for job in control.every(ctx)):
        page.wait_for_timeout(1500)
        settled(page)


def _tour(ctx, page, query, turn):
    for title, name, parameters in _stops(ctx, turn):
        address = pages.address(name, **{"c": "references", **parameters})
        yield title, seconds_to_draw(page, page.evaluate, GO, address)
        _await_jobs(ctx, page)
        if ":" in title:
            continue
        clicks = list(_choices(page, address))
        if name == "browse":
            clicks += browsing(page, turn)
        if name == "search":
            clicks += searching(page, query)
        yield from ((f"{title}: {label}", seconds) for label, seconds in clicks)
        _await_jobs(ctx, page)


def times(workspace, folder):
    """Yield each page and click with its cold and warm seconds. The map is fitted beforehand."""
    ctx = Context.open(workspace)
    panel = panels.panel(ctx, ["references"])
    yield "Fit the map (a job)", *(timed(maps.fit, ctx, panel)[1] for _ in range(2))
    queries = sorted(folder.glob("prints/*.png"))
    with chromium() as browser:
        began = time.perf_counter()
        with running(workspace) as server:
            page = settled(open_tab(browser, server.links["owner"]))
            started = time.perf_counter() - began
            cold, warm = (dict(_tour(ctx, page, queries[n], n)) for n in range(2))
            reloaded = timed(lambda: (page.reload(), settled(page)))[1]
    yield "`serve`, to Home; a reload", started, reloaded
    yield from ((what, cold[what], warm[what]) for what in cold if cold[what] and warm.get(what))
