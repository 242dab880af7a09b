"""What the benchmarks share: a scratch workspace, the real data, and the tests' helpers."""

import shutil
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
import psutil
from imagecodecs import png_encode
from playwright.sync_api import sync_playwright

from laidline.workflows.collections import deletion
from laidline.workflows.context import Context
from laidline.workflows.measuring import spaces

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT.parent / "shared" / "data"
sys.path.append(str(ROOT / "tests"))

from generated import generated  # noqa: E402
from support import add, paper  # noqa: E402


@contextmanager
def scratch(**collections):
    """A workspace in a temporary folder, with a collection for each folder given."""
    with tempfile.TemporaryDirectory() as folder:
        ctx = Context.open(Path(folder) / "workspace")
        for name, path in collections.items():
            add(ctx, path, to=name)
        yield ctx


def timed(work, *arguments, **options):
    """The result, and the seconds that it took."""
    began = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - began


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def note(*words):
    """Show how far a long benchmark has come, apart from its table."""
    print(*words, file=sys.stderr, flush=True)


@cache
def _scene(number):
    return paper(number, shape=(1536, 2080))


def capture(path, number):
    """Write a simulated colour capture of the papers' rig. Eight papers recur, shifted."""
    grey = np.roll(_scene(number % 8), 37 * number, 1)[..., None]
    noise = np.random.default_rng(number).integers(0, 3, (*grey.shape[:2], 3), np.uint8)
    path.write_bytes(
        png_encode((grey * np.float32([0.98, 0.94, 0.86])).astype(np.uint8) + noise, level=1)
    )
    return path


@contextmanager
def peak_memory(pid):
    """A list that fills with the process's resident megabytes, five times a second."""
    readings, stop = [], threading.Event()

    def watch():
        with suppress(psutil.Error):
            while not stop.is_set():
                readings.append(psutil.Process(pid).memory_info().rss / 1e6)
                stop.wait(0.2)

    threading.Thread(target=watch, daemon=True).start()
    yield readings
    stop.set()


def large(ctx, count):
    """A collection called `large`, with generated vectors and eight repeated pictures."""
    (folder := ctx.workspace.root.parent / "seed").mkdir()
    add(ctx, *(capture(folder / f"{n}.png", n) for n in range(8)), to="seed")
    rng, seeds = np.random.default_rng(0), spaces.space(ctx, "seed").vectors
    sheets = np.arange(count) // 4
    varies = np.arange(seeds.shape[1]) < 217  # the pattern, but not the facts after it
    centres = seeds[np.arange(count // 4 + 1) % 8]
    centres = centres + varies * rng.normal(0, 0.6, centres.shape)
    rows = [
        (
            f"g{n}",
            "",
            {
                "maker": f"Generated {sheet % 60}",
                "date": f"c. {1890 + sheet % 110}",
                "sheet": f"s{sheet}",
                "gloss": f"{n % 97 / 10}",
            },
        )
        for n, sheet in enumerate(sheets.tolist())
    ]
    generated(
        ctx,
        "large",
        "seed",
        rows,
        {
            "relief": (centres[sheets] + varies * rng.normal(0, 0.25, (count, len(varies)))).astype(
                np.float32
            )
        },
    )
    deletion.delete_collection(ctx, "seed")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
