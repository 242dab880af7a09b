"""What `verdicts.py` tries: real surfaces, split into references and queries, and changed captures.

The changes are Pillow's own, at strengths that the shipped weights were not fitted with.
"""

import csv
import io
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from common import DATA, scratch
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, spaces
from support import add, encoded, write_files

ABSENT_SHARE = 0.25
PLACE_PX = 128
RNG = np.random.default_rng(0)


def _grey(path):
    return np.asarray(Image.open(path).convert("L"))


@cache
def sheets_of(name):
    """Return each surface's separate places. `strips` are frames of three windows' area."""
    if name in ("frames", "strips"):
        height = PLACE_PX if name == "frames" else 3 * PLACE_PX
        return {
            path.stem: [
                _grey(path)[top : top + height, left : left + PLACE_PX]
                for top in range(0, 3 * PLACE_PX, height)
                for left in range(0, 4 * PLACE_PX, PLACE_PX)
            ]
            for path in sorted((DATA / "frames").glob("*.png"))
        }
    sheets = defaultdict(list)
    for entry in csv.DictReader((DATA / name / "catalogue.csv").read_text().splitlines()):
        sheets[entry["sheet"]].append(_grey(DATA / name / entry["file"]))
    return sheets


def other_materials(name):
    """Return images of 192² from a set that holds none of the named one's surfaces."""
    if name == "surfaces":
        return [places[0] for places in sheets_of(name).values()]
    return [_grey(path)[:192, :192] for path in sorted((DATA / name).glob("*.png"))]


def record_counts(twins, rng, present):
    """Return how many records each present paper has."""
    if twins == "a tenth":
        return 1 + (np.arange(present) < round(present / 10))
    if twins == "as Paperbase":
        return rng.zipf(1.7, present)
    return np.full(present, {"none": 1, "two each": 2, "three each": 3}[twins])


def split(name, seed, twins="none", asked=3):
    """Return the references by surface, and up to `asked` other places as (surface, pixels)."""
    rng = np.random.default_rng(seed)
    sheets = sheets_of(name)
    order = rng.permutation(sorted(sheets)).tolist()
    places = {sheet: rng.permutation(sheets[sheet]) for sheet in order}
    present = order[int(ABSENT_SHARE * len(order)) :]
    counts = record_counts(twins, rng, len(present))
    known = {
        sheet: places[sheet][:-1][:count] for sheet, count in zip(present, counts, strict=True)
    }
    # As many queries for a paper with twins as for one without, which could not spare more.
    of_present = 1 if twins != "none" else asked
    queries = [
        (sheet, pixels)
        for sheet, own in places.items()
        for pixels in own[-(of_present if sheet in known else asked) :]
    ]
    return known, queries


@contextmanager
def references(known, method, *, named=False, calibrated=False):
    """Give a function that searches these references. Ids begin with the surface's name."""
    files = {f"{sheet}~{n}.png": x for sheet, own in known.items() for n, x in enumerate(own)}
    if named:
        rows = [f"{file},A maker,{file.partition('~')[0]},F" for file in files]
        files["catalogue.csv"] = "\n".join(["file,man,bran,surf", *rows])
    with tempfile.TemporaryDirectory() as folder, scratch() as ctx:
        add(ctx, write_files(Path(folder), files), scale=Scale(same=True))
        assert len(ctx.listing("papers").samples) == sum(map(len, known.values()))
        if calibrated:
            calibration.calibrate(ctx, "papers", "bran", method)
        space = spaces.space(ctx, "papers", method)

        def ask(pixels):
            data = encoded(pixels, "TIFF")
            query = captures.capture(space.listing, "query.tif", data, Scale(same=True))
            return search.finding_for(ctx, space, [query], Question(count=1))

        yield ask


def _in_eight_bits(levels):
    return np.rint(levels).clip(0, 255).astype(np.uint8)


def _by_pillow(change):
    return lambda pixels: np.asarray(change(Image.fromarray(pixels)))


def _filtered(kind):
    return _by_pillow(lambda image: image.filter(kind))


def _zoomed(times, degrees=0):
    """Magnify and turn about the centre. What falls outside is filled by reflection."""

    def change(pixels):
        side = len(pixels)
        wide = Image.fromarray(np.pad(pixels, side // 2, mode="reflect"))
        wide = wide.rotate(degrees, Image.Resampling.BICUBIC) if degrees else wide
        margin = side - side / times / 2
        box = (margin, margin, 2 * side - margin, 2 * side - margin)
        return np.asarray(wide.resize((side, side), Image.Resampling.LANCZOS, box))

    return change


def _saved_linear(pixels):
    """By the curve of sRGB, and not by the plain power that the fit used."""
    values = pixels / 255
    light = np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return _in_eight_bits(255 * light)


def _with_scale_bar(image):
    image = image.copy()
    side = image.width
    draw = ImageDraw.Draw(image)
    draw.rectangle([0.6 * side, 0.9 * side, 0.95 * side, 0.93 * side], fill=255)
    draw.text((0.68 * side, 0.8 * side), "1 mm", fill=255)
    return image


def _with_dark_corners(pixels):
    down, across = np.meshgrid(*[np.linspace(-1, 1, len(pixels))] * 2)
    return _in_eight_bits(pixels * (1 - 0.2 * (down**2 + across**2)))


def _with_pen_stroke(image):
    image = image.copy()
    heights = RNG.uniform(0, image.width, 2)
    ImageDraw.Draw(image).line([(0, heights[0]), (image.width, heights[1])], 30, 4)
    return image


def _noisy(pixels, levels=2):
    return _in_eight_bits(pixels + RNG.normal(0, levels, pixels.shape))


def _compressed(pixels):
    return np.asarray(Image.open(io.BytesIO(encoded(pixels, "JPEG", quality=80))))


OF_SAVING = {
    "Auto-contrast": _by_pillow(lambda image: ImageOps.autocontrast(image, 0.5)),
    "Saved linear": _saved_linear,
    "Unsharp mask": _filtered(ImageFilter.UnsharpMask(2, 100, 0)),
    "Sharpened": _filtered(ImageFilter.SHARPEN),
}
OTHER_CHANGES = {
    "Unsharp mask with a threshold": _filtered(ImageFilter.UnsharpMask()),
    "White scale bar": _by_pillow(_with_scale_bar),
    "Dark corners": _with_dark_corners,
    "Zoom 1.12": _zoomed(1.12),
    "Askew 4°": _zoomed(1, 4),
    "JPEG 80": _compressed,
    "Noise of 2 grey levels": _noisy,
    "Zoom 1.6": _zoomed(1.6),
    "Out of focus": _filtered(ImageFilter.GaussianBlur(1.5)),
    "Pen stroke": _by_pillow(_with_pen_stroke),
    "Quarter turn": lambda pixels: np.rot90(pixels).copy(),
}
SECOND_RIGS = {
    "softer, darker, noisier": lambda pixels: _noisy(
        255 * (_filtered(ImageFilter.GaussianBlur(0.8))(pixels) / 255) ** 1.3
    ),
    "much softer, lighter": lambda pixels: _in_eight_bits(
        255 * (_filtered(ImageFilter.GaussianBlur(1.2))(pixels) / 255) ** 0.8
    ),
    "sharpened JPEGs": lambda pixels: _compressed(
        _noisy(0.8 * OF_SAVING["Unsharp mask"](pixels), 3)
    ),
}
