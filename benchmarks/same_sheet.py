"""How often two captures of one place are laid over each other, and two of different places.

python benchmarks/same_sheet.py [found] [real] [apart] [printed] [signature] [speed]

By default it runs them all, in about 25 minutes.

The limits were chosen on the even-numbered `frames`, the samples a and b of `surfaces`, and the
halves and quarters of every frame. `apart` draws its places anew, and one limit rests on it.
"""

import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from common import DATA, row, scratch
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.imaging.decode import Photograph
from laidline.imaging.window import in_16_bits
from laidline.methods.base import Windows
from laidline.methods.spot import SPOT, same_spot
from laidline.surface.grey import resized
from laidline.surface.same_sheet import lay_over
from laidline.workflows.identify import same_place, search
from laidline.workflows.measuring import captures, overlays, photographs, spaces
from recaptured import retaken, view

FRAMES = sorted((DATA / "frames").glob("*.png"))
RAKING = sorted((DATA / "raking").glob("*.tif"))
rng = np.random.default_rng(27)


@cache
def grey(path):
    photograph = Photograph(path)
    return photograph.grey(0, 0, photograph.width, photograph.height)


def count(name, pairs):
    """`pairs` yields a label and two pictures. Those that are called the same are returned."""
    began = time.process_time()
    outcomes = [(label, lay_over(first, second)) for label, first, second in pairs]
    seconds = (time.process_time() - began) / len(outcomes)
    kinds = Counter(str(overlay.outcome) for _, overlay in outcomes)
    row(name, len(outcomes), kinds["same"], kinds["copy"], kinds["doubtful"], f"{seconds:.2f}")
    return [label for label, overlay in outcomes if overlay.same]


def overlapping(paths):
    """Shifted by up to a third each way, turned by 5° and by quarters, and zoomed by 20%."""
    for path in paths:
        whole = grey(path)
        shape = np.array([1, 1.25]) * min(whole.shape) // 1.75
        shape, middle = tuple(shape.astype(int)), np.divide(whole.shape, 2)
        half = rng.uniform(-1, 1, 2) * shape / 6
        again = view(whole, shape, middle + half, rng.uniform(-5, 5), 1.2 ** rng.uniform(-1, 1))
        first = view(whole, shape, middle - half)
        yield path.stem, first, np.rot90(retaken(again, rng), rng.integers(4))


def found():
    count("Overlapping places of the even `frames`", overlapping(FRAMES[::2]))
    count("Of the odd `frames` (held out)", overlapping(FRAMES[1::2]))
    count("Of `raking`", overlapping(RAKING * 10))


def again(samples, one, other):
    for path in sorted((DATA / "surfaces").glob(f"*-[{samples}]-{one}.png")):
        if (second := path.with_name(path.name.replace(one, other))).exists():
            yield path.stem, grey(path), grey(second)


def real():
    for samples, note in (("ab", ""), ("cd", " (held out)")):
        nearer = [*again(samples, "s5-i3", "s4-i3"), *again(samples, "s5-i3", "s6-i3")]
        count(f"`surfaces` {samples}, one step of distance{note}", nearer)
    count("`surfaces`, tilted by 22°", again("abcd", "s5-i3", "s5-i6"))


def separate(paths, side):
    for path in paths:
        whole = grey(path)
        corners = np.zeros((2, 2), int)
        while np.ptp(corners, axis=0).max() < side:
            corners = rng.integers(0, np.subtract(whole.shape, side - 1), (2, 2))
        places = [whole[top : top + side, left : left + side] for top, left in corners]
        yield f"{path.stem} {corners.tolist()}", *places


def others(paths, sheet_of, pairs, side):
    while pairs:
        one, other = rng.choice(paths, 2)
        if sheet_of(one) != sheet_of(other):
            pairs -= 1
            yield f"{one.stem} {other.stem}", grey(one)[:side, :side], grey(other)[:side, :side]


def apart():
    def of(folder):
        return sorted((DATA / folder).glob("*.*g"))

    def but_the_last(parts):
        return lambda path: path.stem.rsplit("-", parts)[0]

    sets = {
        "Separate places of one of the `frames`, 128²": separate(FRAMES * 14, 128),
        "The same, 192²": separate(FRAMES * 4, 192),
        "Separate places of `raking`, 128²": separate(RAKING * 100, 128),
        "The same, 256²": separate(RAKING * 25, 256),
        "Two of the `frames`": others(FRAMES, str, 300, 128),
        "Two sheets of `papers`": others(of("papers"), but_the_last(1), 300, 192),
        "Two samples of `surfaces`": others(of("surfaces"), but_the_last(2), 300, 192),
        "Two of the `materials`": others(of("materials"), str, 150, 192),
        "Two sheets of `laid`, with ruler and label": others(of("laid"), str, 30, None),
    }
    for name, pairs in sets.items():
        for label in count(name, pairs):
            print(f"    called the same: {label}", flush=True)


def impressions(lines):
    """Separate places of one paper, with the same simulated lines printed on both."""
    for path in RAKING * 2:
        plate = Image.new("F", (320, 320), 1.0)
        tone, width = rng.uniform(0.15, 0.6), rng.integers(2, 6)
        for ends in rng.uniform(-50, 370, (lines, 4)):
            ImageDraw.Draw(plate).line(ends.tolist(), tone, width)
        ink = ndimage.gaussian_filter(np.asarray(plate), 0.8)
        second = view(grey(path)[-320:, -320:] * ink, (280, 280), (170, 170), 2)
        yield path.stem, (grey(path)[:320, :320] * ink)[:280, :280], retaken(second, rng)


def printed():
    for lines in (15, 50, 100, 250):
        count(f"Two simulated impressions of a plate with {lines} lines", impressions(lines))


def signature():
    """Calibration's own test beside the quick overlay, on windows that were only nudged."""
    pairs = [(g[:256, :256], retaken(g[20:276, 30:286], rng)) for g in map(grey, FRAMES[::5])]
    spots = [SPOT.describe(Windows(in_16_bits(np.array(pair)))) for pair in pairs]
    tests = {
        "Signature": lambda one, other: same_spot(spots[one][:1], spots[other][1:]).item(),
        "Quick overlay": lambda one, other: (
            lay_over(pairs[one][0], pairs[other][1], quick=True).same
        ),
    }
    row("Test", "Of one place", "Of two surfaces", "Pairs of each", "CPU ms a pair of two surfaces")
    for name, test in tests.items():
        same = sum(test(at, at) for at in range(len(pairs)))
        began = time.process_time()
        wrong = sum(test(at, at - 1) for at in range(len(pairs)))
        row(
            name,
            same,
            wrong,
            len(pairs),
            f"{1000 * (time.process_time() - began) / len(pairs):.1f}",
        )


def speed():
    """Whole files of the rig's size, as the command reads them."""
    large = resized(grey(RAKING[1]), (2200, 2630))
    pictures = {
        "first": view(large, (1536, 2080), (1000, 1250)),
        "the same place": retaken(view(large, (1536, 2080), (1250, 1400), 3, 1.1), rng),
        "another paper": resized(grey(RAKING[2]), (1536, 2080)),
    }
    row("Two frames of 2080×1536", "Outcome", "CPU s", "Wall s")
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder) / f"{name}.png" for name in pictures}
        for name, picture in pictures.items():
            Image.fromarray(np.uint8(255 * np.clip(picture, 0, 1))).save(paths[name])
        for name in list(pictures)[1:]:
            cpu, wall = time.process_time(), time.perf_counter()
            read = [photographs.of_file(name, paths[each], Scale()) for each in ("first", name)]
            outcome = overlays.lay_over(*read).outcome
            row(
                name,
                outcome,
                f"{time.process_time() - cpu:.2f}",
                f"{time.perf_counter() - wall:.2f}",
            )
        searched(Path(folder), paths)


def searched(folder, paths):
    """The time that trying the closest references adds to a search."""
    references = folder / "references"
    references.mkdir()
    paths["first"].rename(references / "first.png")
    for path in (RAKING[0], RAKING[3]):
        picture = resized(grey(path), (1536, 2080))
        Image.fromarray(np.uint8(255 * np.clip(picture, 0, 1))).save(
            references / f"{path.stem}.png"
        )
    with scratch(references=references) as ctx:
        space = spaces.space(ctx, "references", None)
        for name in list(paths)[1:]:
            sheet = [captures.capture(space.listing, name, paths[name], Scale())]
            with mock.patch.object(same_place, "MOST_PAIRS", 0):
                closest = search.finding_for(ctx, space, sheet, Question()).matches
            cpu, wall = time.process_time(), time.perf_counter()
            found = same_place.among(ctx, space.listing, sheet, closest)
            seconds = (
                f"{each:.2f}" for each in (time.process_time() - cpu, time.perf_counter() - wall)
            )
            row(f"Added to a search for {name}", found and found.overlay.outcome, *seconds)


if __name__ == "__main__":
    row("Pairs", "Count", "Same", "Copy", "Doubtful", "CPU s each")
    for part in (found, real, apart, printed, signature, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
