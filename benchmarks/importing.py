"""`add` and a first `search` on 200 colour PNGs of 2080×1536, beside two plain baselines.

python benchmarks/importing.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from common import DATA, capture, peak_memory, row, timed
from laidline.methods.triplet import Network

COUNT = 200


def decode_and_crop(path):
    return Image.open(path).crop((528, 256, 1552, 1280))


def papers_pipeline(paths):
    network = Network()
    for path in paths:
        small = np.asarray(decode_and_crop(path).convert("L").resize((256, 256)), np.float32) / 255
        with torch.no_grad():
            network(torch.from_numpy(small).unfold(0, 64, 64).unfold(1, 64, 64).flatten(0, 1)).mean(
                0
            )


def laidline(*arguments):
    """Seconds and peak megabytes."""
    with (
        subprocess.Popen(
            [sys.executable, "-m", "laidline.cli.main", *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process,
        peak_memory(process.pid) as memory,
    ):
        status, seconds = timed(process.wait)
    assert status == 0
    return seconds, max(memory)


with tempfile.TemporaryDirectory() as name:
    images, workspace = Path(name, "images"), ("--workspace", Path(name, "workspace"))
    images.mkdir()
    paths = [capture(images / f"{n}.png", n) for n in range(COUNT)]
    decoding = timed(lambda: [decode_and_crop(path).size for path in paths])[1]
    plain = timed(papers_pipeline, paths)[1]
    (adding, memory), (searching, _) = (
        laidline("add", images, *workspace),
        laidline("search", paths[0], *workspace),
    )
    row("Decoding and cropping alone, one thread", f"{decoding:.1f} s")
    row("The paper's pipeline, written plainly", f"{plain:.1f} s")
    row("`add`, then a first `search`", f"{adding:.1f} + {searching:.1f} s, {memory:.0f} MB")
    row(
        "Ours over each",
        f"{(adding + searching) / decoding:.2f}×, {(adding + searching) / plain:.2f}×",
    )
    row("`laidline --help`", f"{min(laidline('--help')[0] for _ in range(3)):.2f} s")
    if (catalogue := DATA / "catalogues" / "paperbase.csv").exists():
        row(
            "Paperbase's 6,898 records",
            f"{laidline('add', catalogue, '-c', 'yale', *workspace)[0]:.1f} s",
        )
