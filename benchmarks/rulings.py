"""How well simulated rulings are found on real surfaces, and which real surfaces show one.

python benchmarks/rulings.py [--all]     (--all doubles the trials and images, and takes 2 minutes)

A ruling has 6 to 25 lines a centimetre, any angle (a fifth lie along an edge) and one of four
profiles, and lies under uneven light.
The data sets state no scale, so one near the published rig's is assumed for each.
"""

import sys
import time
from collections import defaultdict

import numpy as np

from common import DATA, row
from laidline.imaging.decode import Photograph
from laidline.surface.measures import measure
from ruled import PROFILES, ruled, unevenly_lit

STEP = 1 if "--all" in sys.argv else 2
TRIALS = 40 // STEP
UNRULED = ("aluminium", "brown_bread", "white_bread", "cork", "cracker", "lettuce")


def grey(path):
    photograph = Photograph(path)
    return photograph.grey(0, 0, photograph.width, photograph.height)


def added(name, images, um_per_px, share):
    """`share` is the ruling's contrast, as a share of the surface's own roughness."""
    rng = np.random.default_rng(0)
    roughness = [measure(image, um_per_px).roughness for image in images]
    errors = []
    began = time.process_time()
    for trial in range(TRIALS):
        number = rng.integers(len(images))
        per_cm = np.exp(rng.uniform(np.log(6), np.log(25)))
        spacing_px = 10_000 / per_cm / um_per_px
        profile = list(PROFILES)[trial % len(PROFILES)]
        strength = min(share * roughness[number], 0.25)
        offset_px = rng.uniform(0, spacing_px)
        degrees = rng.choice([0, 90]) if trial % 5 == 0 else rng.uniform(0, 180)
        lines = ruled(images[number], spacing_px, degrees, strength, profile, offset_px)
        surface = measure(unevenly_lit(lines), um_per_px)
        found = surface.per_cm(surface.rulings[0]) if surface.rulings else np.inf
        errors.append(100 * abs(found / per_cm - 1))
    each_ms = 1000 * (time.process_time() - began) / TRIALS
    errors = np.array(errors)
    wrong = (errors > 2) & np.isfinite(errors)
    counts = (errors <= 2).sum(), wrong.sum(), np.isinf(errors).sum()
    row(name, share, *counts, f"{np.median(errors):.2f}%", f"{each_ms:.0f}")


# The first of Yale's papers is embossed with a lattice of its own.
raking = [grey(path) for path in sorted((DATA / "raking").glob("yale-0[2-4].tif"))]
windows = [image[68:498, 172:602] for image in raking]
papers = [grey(path) for path in sorted((DATA / "papers").glob("yale-0[2-4]*.png"))]
plain = [
    grey(p) for p in sorted((DATA / "surfaces").glob("*s5-i3.png")) if p.name.startswith(UNRULED)
]

row("Surfaces", "Contrast", "Within 2%", "Wrong", "Missed", "Median error", "CPU ms")
for share in (0.5, 1):
    added("`raking`, whole frames (12 mm)", raking, 15.5, share)
    added("`raking`, windows (6.7 mm)", windows, 15.5, share)
    added("`papers`, Yale's (6.7 mm)", papers, 34.7, share)
    added("`surfaces`, unwoven (6.7 mm)", plain, 34.7, share)

shown = defaultdict(list)
for folder, pattern in (("raking", "*.*"), ("surfaces", "*.png"), ("materials", "*.png")):
    for path in sorted((DATA / folder).glob(pattern))[:: 1 if folder == "raking" else STEP]:
        kind = path.stem.split("-")[0].lstrip("0123456789_").rstrip("0123456789")
        shown[folder, kind].append(bool(measure(unevenly_lit(grey(path)), None).rulings))
row("Set", "Kind", "Images", "With a ruling")
for (folder, kind), results in shown.items():
    if len(results) >= 4:
        row(f"`{folder}`", kind, len(results), sum(results))
