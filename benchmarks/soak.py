"""Ten browser windows browse and search 7,000 generated samples, on loopback, while an import runs
and the command line writes. They begin with one search all together, on a server just started.

python benchmarks/soak.py [SECONDS]      (default: 600)
"""

import asyncio
import random
import shutil
import sys
import time
from dataclasses import asdict
from itertools import islice, pairwise

import numpy as np
import psutil
from playwright.async_api import async_playwright

from common import capture, large, peak_memory, row, scratch
from laidline.jobs import control
from laidline.workflows.collections.adding.request import Options
from laidline.workflows.threads import in_threads
from serving import SERVE, running

WINDOWS = 10
PAUSE_S = (3, 9)
"""A person looks at each result for a few seconds."""
SECONDS = int(sys.argv[1]) if sys.argv[1:] else 600
IMPORTED = 2 * SECONDS
PARTS = 5
ROUNDS = 5


async def search(page, query):
    """Upload an image, and return the seconds until its closest papers show."""
    began = time.monotonic()
    await page.locator("input[type=file]").set_input_files(query)
    await page.locator('[class*="st-key-matches"] .card').first.wait_for()
    return time.monotonic() - began


def is_importing(ctx):
    return any(job.active for job in control.every(ctx))


async def person(ctx, page, query, end, searches):
    """Add each search's seconds to `searches`, under whether the import was still going."""
    rng = random.Random(query.name)
    await asyncio.sleep(rng.uniform(0, 2 * PAUSE_S[1]))  # or all ten would stay in step
    while time.monotonic() < end:
        faults = page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
        assert not await faults.count()
        await page.get_by_role("button", name=f"Remove {query.name}").click()
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        await page.get_by_role("link", name="Browse").first.click()
        await page.get_by_role("button", name=f"Page {rng.randint(2, 4)}", exact=True).click()
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        await page.get_by_role("link", name="Search").first.click()
        await page.get_by_text("Choose an image").wait_for()
        searches[is_importing(ctx)].append(await search(page, query))
        await asyncio.sleep(rng.uniform(*PAUSE_S))


async def writer(ctx, end):
    table = ctx.workspace.root.parent / "notes.csv"
    command = (*SERVE[:3], "add", table, "-c", "large", "--workspace", ctx.workspace.root)
    count = 0
    while time.monotonic() < end:
        table.write_text(f"id,note\ng{count},written {count}")
        process = await asyncio.create_subprocess_exec(
            *command, stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.DEVNULL
        )
        assert await process.wait() == 0
        count += 1
        await asyncio.sleep(10)
    return count


async def window_on_search(browser, server):
    page = await (await browser.new_context()).new_page()
    page.set_default_timeout(120_000)
    await page.goto(server.links["view"].replace("?", "search?c=large&"))
    await page.get_by_text("Choose an image").wait_for()
    return page


def start_import(ctx, folder):
    adding = {
        "collection": "large",
        "key": ctx.collection("large").key,
        "paths": [str(folder)],
        "uploads": [],
        "catalogue": None,
        "options": asdict(Options()),
    }
    return control.start(ctx, "add", "Adding", adding)


def processor_s(process):
    return sum(process.cpu_times()[:2])


async def processor_s_a_search(server, people):
    """Have everyone search at once, again and again, with nothing else going on."""

    async def again(page, queries):
        for last, query in pairwise(queries):
            await page.get_by_role("button", name=f"Remove {last.name}").click()
            await page.get_by_text("Choose an image").wait_for()
            await search(page, query)

    numbers = iter(range(10_000, 20_000))
    visits = []
    for page, first in people:
        later = [capture(first.with_stem(f"later{n}"), n) for n in islice(numbers, ROUNDS)]
        visits.append(again(page, [first, *later]))
    before = processor_s(psutil.Process(server.pid))
    await asyncio.gather(*visits)
    return (processor_s(psutil.Process(server.pid)) - before) / (ROUNDS * len(people))


def browsers_processor_s():
    children = psutil.Process().children(recursive=True)
    return sum(processor_s(child) for child in children if child.name().startswith("chrom"))


def percentiles(seconds):
    return "{:.1f} s, {:.1f} s".format(*np.percentile(seconds, [50, 95]))


async def main(ctx, server, folder, queries):
    searches = {True: [], False: []}
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = [await window_on_search(browser, server) for _ in range(WINDOWS)]
        job_id = start_import(ctx, folder)
        people = list(zip(pages, queries, strict=True))
        together = await asyncio.gather(*(search(page, query) for page, query in people))
        end = time.monotonic() + SECONDS
        with peak_memory(server.pid) as memory:
            visits = [person(ctx, page, query, end, searches) for page, query in people]
            writes, *_ = await asyncio.gather(writer(ctx, end), *visits)
        used_s = processor_s(psutil.Process(server.pid)), browsers_processor_s()
        (job,) = [job for job in control.every(ctx) if job.id == job_id]
        control.cancel(ctx, job.id)
        assert job.state != "failed"
        await asyncio.sleep(10)  # the server reads what the import added
        each_s = await processor_s_a_search(server, people)
    peaks = [f"{part.max():.0f}" for part in np.array_split(np.array(memory), PARTS)]
    row("First searches, all together: median and 95th percentile", percentiles(together))
    during = searches[True]
    later = during + searches[False]
    row(f"{len(later)} later searches", percentiles(later))
    row(f"The {len(during)} of them during the import", percentiles(during))
    row("Server memory in each fifth, MB", ", ".join(peaks))
    row("Processor seconds of the server, and of the browser", "{:.0f}, {:.0f}".format(*used_s))
    row("The server's processor seconds for a search", f"{each_s:.3f}")
    imported = len(ctx.listing("large").samples) - 7000
    row("Images imported, and writes from the command line", f"{imported}, {writes}")


with scratch() as ctx:
    large(ctx, 7000)
    folder = ctx.workspace.root.parent / "more"
    folder.mkdir()
    list(in_threads(lambda n: capture(folder / f"{n}.png", n), range(8, 8 + IMPORTED)))
    queries = [capture(folder.parent / f"query{n}.png", 9000 + n) for n in range(WINDOWS)]
    with running(ctx.workspace.root, *SERVE, "--share") as server:
        asyncio.run(main(ctx, server, folder, queries))
