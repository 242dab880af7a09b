"""What tests share: made-up images, and the things that some machines lack."""

import io
import os
from functools import lru_cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from laidline.demo.camera import photograph
from laidline.demo.papers import FINISHES, random_paper
from laidline.errors import LaidlineError
from laidline.workflows.collections import import_undo
from laidline.workflows.collections.adding import request, write

ROOT = Path(__file__).resolve().parents[1]


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared(name):
    path = ROOT.parent / "shared" / "data" / name
    if not (ROOT.parent / "shared").is_dir():
        pytest.skip(f"needs the real data in ../shared/data/{name}")
    assert path.exists(), f"../shared has no data/{name}"
    return path


def paper(number, capture=0, shape=(192, 192)):
    """Equal numbers give the same simulated paper; each capture is another area of it."""
    return _photographed(number, capture, tuple(shape)).copy()


@lru_cache(maxsize=512)
def _photographed(number, capture, shape):
    settings = random_paper(np.random.default_rng([77, number]), FINISHES[number % len(FINISHES)])
    return photograph(settings, shape, np.random.default_rng([78, number, capture]))


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def write_files(folder, files):
    """A value is a paper's number, an array, text or bytes."""
    for name, content in files.items():
        content = paper(content) if isinstance(content, int) else content
        content = encoded(content) if isinstance(content, np.ndarray) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def sheets(folder, count=6, captures=3):
    """A folder of `count` sheets, each captured several times, with its catalogue."""
    files = {f"p{n}-{c}.png": paper(n, c) for n in range(count) for c in range(captures)}
    rows = [
        f"p{n}-{c}.png,s{n},Maker {'AB'[n % 2]},{1900 + 10 * (n % 9)}"
        for n in range(count)
        for c in range(captures)
    ]
    return write_files(
        folder, {**files, "catalogue.csv": "\n".join(["file,sheet,maker,date", *rows])}
    )


def add(ctx, *paths, to="papers", **options):
    return write.add(ctx, to, request.from_paths(ctx, paths, None), request.Options(**options))


def add_catalogue(ctx, content, to="papers", **options):
    content = content.encode() if isinstance(content, str) else content
    batch = request.Batch(catalogue=request.Incoming("catalogue.csv", content))
    return write.add(ctx, to, [batch], request.Options(**options))


def undo_latest(ctx, name="papers"):
    return import_undo.undo(ctx, name, import_undo.undoable(ctx, name)[0].key)


def contents(ctx, name="papers"):
    """{file, or id where there is no image: (id, fields)}"""
    items = ctx.listing(name).items
    return {s.file if s else r.id: (r.id, dict(r.fields)) for r, s in items}


def need_cnn():
    from laidline.methods import registry

    try:
        registry.build(registry.built_in("cnn")).fetch(lambda *_: None)
    except LaidlineError:
        need(False, "needs facebook/dinov2-small, which could not be downloaded")
