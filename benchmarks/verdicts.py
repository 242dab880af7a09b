"""Error rates of verdicts on held-out images, and how the default method stands a poor capture.

python benchmarks/verdicts.py
"""

import csv
import io
from collections import Counter

import numpy as np
from PIL import Image, ImageDraw

from common import DATA, row, scratch
from laidline.domain.filters import Filters
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.tables.write import csv_bytes
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, ranking, spaces
from support import add, add_catalogue, encoded

RNG = np.random.default_rng(0)


def verdicts(half):
    """References: half of the materials, less every third image. The rest are the queries."""
    rows = list(csv.DictReader((DATA / "surfaces" / "catalogue.csv").read_text().splitlines()))
    materials = sorted({r["material"] for r in rows})
    known = set(materials[half::2])
    held = set(RNG.permutation(len(rows))[: len(rows) // 3].tolist())
    references = [r for n, r in enumerate(rows) if r["material"] in known and n not in held]
    with scratch() as ctx:
        add(ctx, *(DATA / "surfaces" / r["file"] for r in references))
        add_catalogue(ctx, csv_bytes([list(rows[0]), *(r.values() for r in references)]))
        calibration.calibrate(ctx, "papers", "sheet")
        space, counts = spaces.space(ctx, "papers"), {True: Counter(), False: Counter()}
        for r in (r for r in rows if r not in references):
            query = captures.capture(
                space.listing, r["file"], DATA / "surfaces" / r["file"], Scale()
            )
            counts[r["material"] in known][
                search.finding_for(ctx, space, [query], Question()).verdict
            ] += 1
    return counts


def stroke(pixels):
    image, side = Image.fromarray(pixels), len(pixels)
    ImageDraw.Draw(image).line([(0, RNG.uniform(0, side)), (side, RNG.uniform(0, side))], 30, 4)
    return np.asarray(image)


DISTURBANCES = {
    "Clean": lambda p: p,
    "Exposure ×0.6": lambda p: p * 0.6,
    "JPEG 85": lambda p: np.asarray(Image.open(io.BytesIO(encoded(p, "JPEG", quality=85)))),
    "Noise of 2 grey levels": lambda p: p + RNG.normal(0, 2, p.shape),
    "Pen stroke": stroke,
    "Quarter turn": np.rot90,
}


def robustness():
    with scratch(papers=DATA / "papers") as ctx:
        space = spaces.space(ctx, "papers")
        listing, keys = space.listing, frozenset(s.key for s in space.listing.samples)
        for name, disturb in DISTURBANCES.items():
            missed = []
            for record, sample in listing.items:
                pixels = disturb(np.asarray(Image.open(DATA / "papers" / sample.file)))
                query = captures.capture(
                    listing, "q", encoded(np.rint(pixels).clip(0, 255).astype(np.uint8)), Scale()
                )
                closest = ranking.rank(
                    space, [query], Filters(samples=keys - {sample.key})
                ).records(1)[0]
                if closest.record.fields["sheet"] != record.fields["sheet"]:
                    missed.append(np.asarray(Image.open(DATA / "papers" / sample.file)).std())
            row(
                name,
                f"{100 - 100 * len(missed) / len(keys):.1f}",
                f"{max(missed):.1f}" if missed else "",
            )


row("Query", "P@1", "Most contrast of a missed paper, grey levels")
robustness()
runs = [verdicts(half) for _ in range(3) for half in range(2)]
row("Queries", "match", "possible", "none", "no verdict", "match, in the worst and best run")
for present in (True, False):
    own = sum((run[present] for run in runs), Counter())
    each = [run[present]["match"] / run[present].total() for run in runs]
    shares = (
        f"{own[verdict] / own.total():.1%}" for verdict in ("match", "possible", "none", None)
    )
    row(
        f"{own.total():,} {'present' if present else 'absent'}",
        *shares,
        f"{min(each):.0%} to {max(each):.0%}",
    )
