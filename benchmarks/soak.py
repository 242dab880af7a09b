"""Ten browser windows browse and search 7,000 generated samples for three minutes, on loopback,
while an import runs and the command line writes.

python benchmarks/soak.py [SECONDS]
"""

import asyncio
import random
import shutil
import sys
import time
from dataclasses import asdict

import numpy as np
from playwright.async_api import async_playwright

from common import capture, large, peak_memory, row, scratch
from laidline.jobs import control
from laidline.workflows.collections.adding.request import Options
from serving import SERVE, running

WINDOWS, PAUSE_S = 10, (3, 9)
"""A person looks at each result for a few seconds."""
SECONDS = int(sys.argv[1]) if sys.argv[1:] else 180


async def person(page, query, end, searches):
    rng = random.Random(id(page))
    await asyncio.sleep(rng.uniform(0, 2 * PAUSE_S[1]))  # or all ten would move in step
    while time.monotonic() < end:
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        await page.get_by_role("link", name="Browse").first.click()
        await page.get_by_role("button", name=f"Page {rng.randint(2, 4)}", exact=True).click()
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        await page.get_by_role("link", name="Search").first.click()
        await page.get_by_text("Choose an image").wait_for()
        began = time.monotonic()
        await page.locator("input[type=file]").set_input_files(query)
        await page.locator('[class*="st-key-matches"] .card').first.wait_for()
        searches.append(time.monotonic() - began)
        await asyncio.sleep(rng.uniform(*PAUSE_S))
        assert not await page.locator(
            "[data-testid=stException], [data-testid=stAlertContentError]"
        ).count()
        await page.get_by_role("button", name=f"Remove {query.name}").click()


async def writer(ctx, end):
    table, count = ctx.workspace.root.parent / "notes.csv", 0
    while time.monotonic() < end:
        table.write_text(f"id,note\ng{count},written {count}")
        command = (
            *SERVE[:3],
            "add",
            str(table),
            "-c",
            "large",
            "--workspace",
            str(ctx.workspace.root),
        )
        process = await asyncio.create_subprocess_exec(
            *command, stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.DEVNULL
        )
        assert await process.wait() == 0
        count += 1
        await asyncio.sleep(10)
    return count


async def main(ctx, server, folder, query):
    async with async_playwright() as playwright:
        browser, pages, searches = (
            await playwright.chromium.launch(executable_path=shutil.which("chromium")),
            [],
            [],
        )
        for _ in range(WINDOWS):
            pages.append(page := await (await browser.new_context()).new_page())
            await page.goto(server.links["view"].replace("?", "browse?c=large&"))
            await page.locator(".card").first.wait_for()
            await page.get_by_role("link", name="Search").first.click()
            await page.get_by_text("Choose an image").wait_for()
        adding = {
            "collection": "large",
            "paths": [str(folder)],
            "uploads": [],
            "catalogue": None,
            "options": asdict(Options()),
        }
        control.start(ctx, "add", "Adding", adding)
        end = time.monotonic() + SECONDS
        with peak_memory(server.pid) as memory:
            writes, *_ = await asyncio.gather(
                writer(ctx, end), *(person(page, query, end, searches) for page in pages)
            )
    (job,) = control.every(ctx)
    control.cancel(ctx, job.id)
    assert job.state != "failed"
    row("Searches", len(searches))
    row(
        "Search, median and 95th percentile",
        "{:.1f} s, {:.1f} s".format(*np.percentile(searches, [50, 95])),
    )
    row(
        "Server memory in each third, MB",
        ", ".join(f"{part.max():.0f}" for part in np.array_split(np.array(memory), 3)),
    )
    row(
        "Images imported, and writes from the command line",
        f"{len(ctx.listing('large').samples) - 7000}, {writes}",
    )


with scratch() as ctx:
    large(ctx, 7000)
    (folder := ctx.workspace.root.parent / "more").mkdir()
    for number in range(8, 308):
        capture(folder / f"{number}.png", number)
    with running(ctx.workspace.root, *SERVE, "--share") as server:
        asyncio.run(main(ctx, server, folder, capture(folder.parent / "query.png", 999)))
