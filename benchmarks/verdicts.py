"""Error rates of verdicts on real images: with one image a sheet, and under changed captures.

python benchmarks/verdicts.py [single] [changed] [--sets papers surfaces materials] [--splits N]

`materials` has one image of each material, so its four quarters stand in for four captures.
"""

import argparse
import csv
import io
import shutil
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import combinations, groupby
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from common import DATA, row, scratch
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, spaces
from support import encoded, write_files

MATERIALS = 60
RNG = np.random.default_rng(0)


def sheets_of(name):
    """Return each sheet's images."""
    if name == "materials":
        paths = sorted((DATA / name).glob("*.png"))[:: 347 // MATERIALS][:MATERIALS]
        whole = {path.stem: np.asarray(Image.open(path).convert("L")) for path in paths}
        return {
            sheet: [pixels[y : y + 128, x : x + 128] for y in (0, 128) for x in (0, 128)]
            for sheet, pixels in whole.items()
        }
    sheets = defaultdict(list)
    for entry in csv.DictReader((DATA / name / "catalogue.csv").read_text().splitlines()):
        sheets[entry["sheet"]].append(np.asarray(Image.open(DATA / name / entry["file"])))
    return sheets


@contextmanager
def references(images, method, *, calibrated):
    """Give a function that searches these images, which are listed by sheet."""
    files = {f"{sheet}-{n}.png": x for sheet, own in images.items() for n, x in enumerate(own)}
    rows = [f"{file},{file.rpartition('-')[0]}" for file in files]
    folder = Path(tempfile.mkdtemp())
    write_files(folder, {**files, "catalogue.csv": "\n".join(["file,sheet", *rows])})
    with scratch(papers=folder) as ctx:
        if calibrated:
            calibration.calibrate(ctx, "papers", "sheet", method)
        space = spaces.space(ctx, "papers", method)

        def ask(*places):
            files = [encoded(np.rint(each).clip(0, 255).astype(np.uint8)) for each in places]
            sheet = [captures.capture(space.listing, "query.png", file, Scale()) for file in files]
            return search.finding_for(ctx, space, sheet, Question(count=1))

        yield ask
    shutil.rmtree(folder)


def split(sheets, seed, *, kept, absent_share):
    """Return references with `kept` images a sheet, and the other images as (sheet, pixels)."""
    rng = np.random.default_rng(seed)
    absent = set(rng.permutation(sorted(sheets))[: int(absent_share * len(sheets))])
    known = {}
    queries = []
    for sheet, own in sheets.items():
        shuffled = [own[at] for at in rng.permutation(len(own))]
        if sheet not in absent:
            known[sheet] = shuffled[:kept]
        queries += [(sheet, pixels) for pixels in shuffled[kept:][:3]]
    return known, queries


def outcome(finding, sheet):
    if finding.verdict == "match":
        return "right" if finding.matches[0].fields["sheet"] == sheet else "wrong"
    if finding.magnification:
        return "rescaled" if finding.magnification.closest.fields["sheet"] == sheet else "misled"
    return finding.verdict


def shares(counts, *outcomes):
    return [f"{100 * counts[each] / counts.total():.1f}" for each in outcomes]


def single(name, method, splits, places):
    """One image a sheet and no set-up. A quarter of the sheets are absent."""
    sheets = sheets_of(name)
    counts = {True: Counter(), False: Counter()}
    for seed in range(splits):
        known, queries = split(sheets, seed, kept=1, absent_share=0.25)
        with references(known, method, calibrated=False) as ask:
            for sheet, own in groupby(queries, key=lambda query: query[0]):
                for some in combinations([pixels for _, pixels in own], places):
                    counts[sheet in known][outcome(ask(*some), sheet)] += 1
    present = f"{counts[True].total()} / {counts[False].total()}"
    row(
        name,
        present,
        *shares(counts[True], "right", "wrong", None),
        *shares(counts[False], "wrong", "misled"),
    )


def through_pillow(change):
    return lambda pixels: np.asarray(change(Image.fromarray(pixels)), np.float64)


def zoomed(times, degrees=0):
    """Magnify and turn about the centre. What falls outside is filled by reflection."""

    def change(pixels):
        side = len(pixels)
        wide = Image.fromarray(np.pad(pixels, side // 2, mode="reflect"))
        wide = wide.rotate(degrees, Image.Resampling.BICUBIC) if degrees else wide
        margin = side - side / times / 2
        box = (margin, margin, 2 * side - margin, 2 * side - margin)
        return np.asarray(wide.resize((side, side), Image.Resampling.LANCZOS, box))

    return change


def with_scale_bar(image):
    image = image.copy()
    side = image.width
    draw = ImageDraw.Draw(image)
    draw.rectangle([0.6 * side, 0.9 * side, 0.95 * side, 0.93 * side], fill=255)
    draw.text((0.68 * side, 0.8 * side), "1 mm", fill=255)
    return image


def with_dark_corners(pixels):
    down, across = np.meshgrid(*[np.linspace(-1, 1, len(pixels))] * 2)
    return pixels * (1 - 0.2 * (down**2 + across**2))


def with_pen_stroke(image):
    image = image.copy()
    heights = RNG.uniform(0, image.width, 2)
    ImageDraw.Draw(image).line([(0, heights[0]), (image.width, heights[1])], 30, 4)
    return image


CHANGES = {
    "Clean": lambda pixels: pixels,
    "Saved linear": lambda pixels: 255 * (pixels / 255) ** 2.2,
    "Auto-contrast": through_pillow(lambda image: ImageOps.autocontrast(image, 0.5)),
    "Sharpened": through_pillow(lambda image: image.filter(ImageFilter.UnsharpMask(2, 100, 0))),
    "White scale bar": through_pillow(with_scale_bar),
    "Dark corners": with_dark_corners,
    "Zoom 1.15": zoomed(1.15),
    "Askew 5°": zoomed(1, 5),
    "JPEG 70": lambda pixels: np.asarray(
        Image.open(io.BytesIO(encoded(pixels, "JPEG", quality=70)))
    ),
    "Noise of 2 grey levels": lambda pixels: pixels + RNG.normal(0, 2, pixels.shape),
    "Zoom 1.6": zoomed(1.6),
    "Out of focus": through_pillow(lambda image: image.filter(ImageFilter.GaussianBlur(1.5))),
    "Pen stroke": through_pillow(with_pen_stroke),
    "Quarter turn": np.rot90,
}


def changed(name, method, splits, changes):
    """Three images a sheet, calibrated. A fifth of the sheets are absent, and asked clean."""
    sheets = sheets_of(name)
    counts = defaultdict(Counter)
    first = Counter()
    for seed in range(splits):
        known, queries = split(sheets, seed, kept=3, absent_share=0.2)
        with references(known, method, calibrated=True) as ask:
            for sheet, pixels in queries:
                if sheet not in known:
                    counts["Absent, clean"][outcome(ask(pixels), sheet)] += 1
            for sheet, pixels in {sheet: x for sheet, x in queries if sheet in known}.items():
                for change in changes:
                    finding = ask(CHANGES[change](pixels))
                    counts[change][outcome(finding, sheet)] += 1
                    first[change] += finding.matches[0].fields["sheet"] == sheet
    for change, own in counts.items():
        closest = f"{100 * first[change] / own.total():.1f}"
        outcomes = shares(own, "right", "wrong", "rescaled", "misled", "possible", "none", None)
        row(name, change, own.total(), closest, *outcomes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["single", "changed"])
    parser.add_argument("--sets", nargs="+", default=["papers", "surfaces"])
    parser.add_argument("--splits", type=int, default=8)
    parser.add_argument("--changes", nargs="+", default=list(CHANGES))
    parser.add_argument("--places", type=int, default=1, help="Captures in each query.")
    parser.add_argument("--method")
    asked = parser.parse_args()
    if "single" in asked.parts:
        row(
            "Set",
            "Present / absent",
            "Right match",
            "Wrong match",
            "No verdict",
            "Absent matched",
            "Absent rescaled",
        )
        for name in asked.sets:
            single(name, asked.method, asked.splits, asked.places)
    if "changed" in asked.parts:
        outcomes = [
            "Right match",
            "Wrong match",
            "Rescaled, right",
            "Rescaled, wrong",
            "Possible",
            "No match",
            "No verdict",
        ]
        row("Set", "Query", "Queries", "P@1", *outcomes)
        for name in asked.sets:
            changed(name, asked.method, asked.splits, asked.changes)
