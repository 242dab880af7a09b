"""How often verdicts are right on real surfaces, through `add` and `search`, pooled over splits.

    python benchmarks/verdicts.py [PART]... [--sets papers surfaces frames] [--times X] [--method M]

The parts are twins, area, others, rigs and changes. A quarter of the surfaces are absent from the
references. Every figure is a percentage. `--times` scales the number of splits.
"""

import argparse
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

from common import row
from laidline.device import one_thread
from laidline.errors import LaidlineError
from trials import (
    OF_SAVING,
    OTHER_CHANGES,
    PLACE_PX,
    SECOND_RIGS,
    other_materials,
    references,
    split,
)

SPLITS = {"papers": 40, "surfaces": 24, "frames": 6}
TWINS = (("none", False), ("as Paperbase", True), ("a tenth", False), ("as Paperbase", False))


def outcomes(finding, sheet, known):
    """Return the names of all that is true of one search."""
    where = "present" if sheet in known else "absent"
    is_right = finding.matches[0].id.startswith(f"{sheet}~")
    rescaled = finding.magnification
    facts = {
        "": True,
        " match": finding.verdict == "match",
        " found": finding.verdict == "match" and is_right,
        " first": is_right,
        " close": finding.verdict in ("match", "possible"),
        " none": finding.verdict == "none",
        " rescaled": rescaled and rescaled.closest.id.startswith(f"{sheet}~"),
        " split": "two rigs" in " ".join([finding.sentence, *finding.observations]),
    }
    return [where + name for name, holds in facts.items() if holds]


def count(ask, queries, known, change=lambda pixels: pixels):
    found = (outcomes(ask(change(pixels)), sheet, known) for sheet, pixels in queries)
    return Counter(name for names in found for name in names)


def twins(name, method, seed):
    counts = {}
    for kind, named in TWINS:
        known, queries = split(name, seed, kind)
        with references(known, method, named=named) as ask:
            counts[f"{kind}{', named' if named else ''}"] = count(ask, queries, known)
    return counts


def area(_name, method, seed):
    """Frames of three windows, against their centres, and with references of both kinds."""

    def centre(pixels):
        return pixels[PLACE_PX:-PLACE_PX]

    known, queries = split("strips", seed, asked=2)
    counts = {}
    for label, windows_of_ten in (("frames", 0), ("4 in 10 windows", 4), ("windows", 10)):
        mixed = {
            sheet: [centre(own[0])] if number % 10 < windows_of_ten else own
            for number, (sheet, own) in enumerate(known.items())
        }
        with references(mixed, method) as ask:
            counts[f"{label}; a frame"] = count(ask, queries, known)
            counts[f"{label}; a window"] = count(ask, queries, known, centre)
    return counts


def others(name, method, seed):
    """Images of other materials. Those of `frames` are of every kind, so it has none."""
    counts = {}
    with references(split(name, seed)[0], method) as ask:
        for other in {"papers": ("surfaces", "frames", "materials"), "surfaces": ("frames",)}[name]:
            images = other_materials(other)
            drawn = np.random.default_rng(seed).permutation(len(images))[:20]
            counts[other] = count(ask, [("", images[at]) for at in drawn], {})
    return counts


def rigs(name, method, seed):
    """Half the papers are from a second rig that nobody named. Each query is from the other one."""
    known, queries = split(name, seed, "two each", asked=1)
    on_second = set(list(known)[::2])
    counts = {}
    for label, rig in {"one rig": lambda pixels: pixels, **SECOND_RIGS}.items():
        both = {
            sheet: list(map(rig, own)) if sheet in on_second else own
            for sheet, own in known.items()
        }
        crossed = [(sheet, x if sheet in on_second else rig(x)) for sheet, x in queries]
        try:
            with references(both, method, named=True, calibrated=True) as ask:
                counts[label] = count(ask, crossed, known)
        except LaidlineError:  # tiled sources repeat themselves, which can leave too few repeats
            continue
    return counts


def changes(name, method, seed):
    known, queries = split(name, seed, asked=1)
    tried = OF_SAVING | (OTHER_CHANGES if seed % 4 == 0 else {})
    with references(known, method) as ask:
        counts = {label: count(ask, queries, known, change) for label, change in tried.items()}
        clean = count(ask, queries, known)
    for own in counts.values():
        own["present clean"] = clean["present found"]
    return counts


PARTS = {
    twins: ("present found", "present match", "present close", "absent match"),
    area: ("present found", "present close", "absent match"),
    others: ("absent close", "absent match"),
    rigs: ("present none", "present split", "absent none", "absent match"),
    changes: (
        "present clean",
        "present found",
        "present first",
        "present rescaled",
        "absent match",
    ),
}


def report(pool, part, name, method, splits):
    pooled = defaultdict(Counter)
    for counts in pool.map(partial(part, name, method), range(splits)):
        for label, own in counts.items():
            pooled[label].update(own)
    for label, own in pooled.items():
        shares = [f"{100 * own[each] / own[each.split()[0]]:.1f}" for each in PARTS[part]]
        row(name, label, f"{own['present']} / {own['absent']}", *shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=[part.__name__ for part in PARTS])
    parser.add_argument("--sets", nargs="+", default=list(SPLITS))
    parser.add_argument("--times", type=float, default=1)
    parser.add_argument("--method")
    asked = parser.parse_args()
    only = {area: ["frames"], others: ["papers", "surfaces"]}
    with ProcessPoolExecutor(initializer=one_thread) as workers:
        for each in (part for part in PARTS if part.__name__ in asked.parts):
            row(each.__name__, "Case", "Present / absent", *PARTS[each])
            for set_name in (name for name in asked.sets if name in only.get(each, SPLITS)):
                splits = max(round(asked.times * SPLITS[set_name]), 1)
                report(workers, each, set_name, asked.method, splits)
