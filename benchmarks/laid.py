"""How well the laid and chain lines of real sheets are measured, against their tracings.

python benchmarks/laid.py     (about a minute)

The sheets are measured as published, and then changed into what other labs' pictures are like.
No real wove sheet is at hand, so its stand-ins are simulated from real pictures.
"""

import csv
import io
import time

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from common import DATA, row
from laidline.domain.geometry import Scale
from laidline.workflows.measuring import photographs, surfaces

UM_PER_PX = 254
UNRULED = ("aluminium", "brown_bread", "white_bread", "cork", "cracker", "lettuce")
rng = np.random.default_rng(0)


def measured(grey, um_per_px):
    file = io.BytesIO()
    Image.fromarray(np.clip(grey, 0, 255).astype(np.uint8)).save(file, "JPEG", quality=90)
    return surfaces.of_whole(photographs.of_file("", file.getvalue(), Scale(um_per_px)))


def ground(grey):
    return ndimage.binary_opening(ndimage.uniform_filter(grey, 3) > 240, iterations=2)


def box(grey):
    """The paper, found by its tone, which only this set allows."""
    parts, _ = ndimage.label(ndimage.binary_opening(grey < 235, iterations=6))
    return ndimage.find_objects(parts)[np.bincount(parts.ravel())[1:].argmax()]


def resampled(grey, um_per_px):
    size = [round(side * UM_PER_PX / um_per_px) for side in grey.shape[::-1]]
    return np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.LANCZOS)), um_per_px


def turned(grey):
    return ndimage.rotate(grey, rng.uniform(0, 180), order=1, cval=grey[0, 0])


def on_a_mat(grey):
    mat = 70 + 40 * ndimage.gaussian_filter(rng.normal(size=grey.shape), 1)
    return np.where(ground(grey), mat, 255 - 0.7 * grey)


def detail(grey):
    paper = grey[box(grey)]
    top, left = (max(side // 2 - 130, 0) for side in paper.shape)
    return paper[top : top + 260, left : left + 260]


def in_relief(grey):
    slope = ndimage.gaussian_filter(grey, 0.6, order=(0, 1)) + np.gradient(grey, axis=0)
    return np.where(ground(grey), 20, 150 + slope)


def unlaid(grey):
    """The sheet with its ink, watermark, ruler and label, but with no wave over its neighbours."""
    spectrum = fft.fft2(grey[box(grey)])
    usual = ndimage.median_filter(np.abs(spectrum), (1, 61), mode="wrap")
    is_laid = np.abs(fft.fftfreq(len(spectrum)))[:, None] > 0.1
    chance = usual * (rng.normal(size=usual.shape) + 1j * rng.normal(size=usual.shape))
    is_laid = is_laid & (np.abs(fft.fftfreq(usual.shape[1])) < 0.06)
    usual_chance = np.roll(chance, usual.shape[1] // 8, axis=1) * 1.2
    wove = grey.copy()
    wove[box(grey)] = fft.ifft2(np.where(is_laid, usual_chance, spectrum)).real
    return wove


CHANGES = {
    "Positive, on black": lambda grey: (255 - grey, UM_PER_PX),
    "Positive, on a grainy mat, at any angle": lambda grey: (turned(on_a_mat(grey)), UM_PER_PX),
    "At any angle": lambda grey: (turned(grey), UM_PER_PX),
    "At 85 µm a pixel": lambda grey: resampled(grey, 85),
    "At 350 µm a pixel": lambda grey: resampled(grey, 350),
    "A detail of 66 mm": lambda grey: (detail(grey), UM_PER_PX),
    "Simulated raking light": lambda grey: (in_relief(grey), UM_PER_PX),
}


def score(name, measure):
    laid, chains, missed, seconds = [], [], 0, []
    for sheet in TRACED:
        surface, took = measure(DATA / "laid" / sheet["file"])
        seconds.append(took)
        per_cm = surface.per_cm(surface.rulings[0]) if surface.rulings else np.inf
        laid.append(abs(per_cm / float(sheet["laid_per_cm"]) - 1) <= 0.05)
        if sheet["chain_mm"]:
            chains.append(abs(np.median(surface.chain_mm or [0]) - float(sheet["chain_mm"])) <= 1)
            missed += not surface.chain_mm
    counts = (f"{sum(each)} of {len(each)}" for each in (laid, chains))
    row(name, *counts, missed, f"{np.median(seconds):.2f}", f"{max(seconds):.2f}")


def with_processor_time(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def pixels(path):
    return np.asarray(Image.open(path).convert("L"), np.float32)


def as_published(path):
    return surfaces.of_whole(photographs.of_file("", path, Scale(UM_PER_PX)))


TRACED = list(csv.DictReader((DATA / "laid" / "traced.csv").read_text().splitlines()))

if __name__ == "__main__":
    as_published(DATA / "laid" / TRACED[0]["file"])  # so that no import is timed
    row("Sheets", "Laid within 5%", "Chain within 1 mm", "No chain found", "CPU s", "Longest")
    score("As published", lambda path: with_processor_time(as_published, path))
    for name, change in CHANGES.items():
        score(name, lambda path, c=change: with_processor_time(measured, *c(pixels(path))))

    row("Without laid lines", "Images", "With a ruling")
    wove = [measured(unlaid(pixels(DATA / "laid" / each["file"])), UM_PER_PX) for each in TRACED]
    row(
        "The sheets, with their laid lines taken out", len(wove), sum(bool(s.rulings) for s in wove)
    )
    plain = [p for p in sorted((DATA / "surfaces").glob("*.png")) if p.name.startswith(UNRULED)]
    found = [bool(measured(pixels(path), UM_PER_PX).rulings) for path in plain]
    row("Unwoven `surfaces`, taken as 49 mm", len(found), sum(found))
