import csv
from dataclasses import replace

import numpy as np
import pytest

from generated import generated
from laidline.demo import collection as demo
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.collections import relabel
from laidline.workflows.explore import evaluate
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, panels, spaces
from support import add, encoded, shared, write_files


def test_planted_swaps_are_found_and_stay_mended(ctx, tmp_path):
    planted = {
        "R02a": {"rr": "vr", "vr": "rr", "rt": "vt", "vt": "rt"},
        "R05b": {"rr": "rt", "rt": "rr", "vr": "vt", "vt": "vr"},
    }
    every = demo.reference_sheets()[:16]
    files = {
        f"{s.id}_{planted.get(s.id, {}).get(view, view)}.png": s.image(view)
        for s in every
        for view in demo.VIEWS
    }
    add(
        ctx,
        folder := write_files(
            tmp_path / "in", {**files, "catalogue.csv": "id\n" + "\n".join(s.id for s in every)}
        ),
    )
    space = spaces.space(ctx, "papers")
    found = relabel.suggested_swaps(space)
    for twin in ("R02b", "R05a"):  # as suspect, where the other sheets cannot tell
        found.pop(twin, None)
    assert {
        id: {s.view: found[id][s.key] for s in space.listing.samples_of[id]} for id in found
    } == planted
    relabel.relabel(ctx, "papers", found["R02a"] | found["R05b"])
    add(ctx, folder)
    space = spaces.space(ctx, "papers")
    assert not relabel.suggested_swaps(space)

    query = [
        captures.capture(space.listing, f"q_{v}.png", encoded(demo.sheet(3, 9).image(v)), Scale())
        for v in ("rr", "vr")
    ]
    finding = search.finding_for(ctx, space, query, Question())
    assert {m.id for m in finding.matches[:2]} == {
        "R04a",
        "R04b",
    }
    assert finding.closest.views_used == 2
    swapped = [replace(query[0], view="vr"), replace(query[1], view="rr")]
    assert search.finding_for(ctx, space, swapped, Question()).better_views == ["rr", "vr"]


def test_matisse_is_too_hard_for_confident_verdicts(full):
    table = sorted(
        csv.DictReader(shared("matisse/vectors.csv").read_text().splitlines()),
        key=lambda r: int(r["row"]),
    )
    rows = [(r["row"], r["capture"][-2:], {"edition": r["edition"]}) for r in table]
    generated(
        full,
        "matisse",
        "papers",
        rows,
        {"triplet": np.array([[r[f"v{i}"] for i in range(16)] for r in table], np.float32)},
    )
    scores = evaluate.evaluate(
        panels.panel(full, ["matisse"], "triplet", by_record=True), "edition"
    ).overall()
    assert scores.means[0] == pytest.approx(0.38, abs=0.001)
    calibration.calibrate(full, "matisse", "edition", "triplet")
    space = spaces.space(full, "matisse", "triplet")
    four, one = (
        calibration.for_case(full, space, calibration.Case(views=v, turns=False))
        for v in (demo.VIEWS, ("rr",))
    )
    assert not four.can_say_match and not one.can_say_match
    assert np.mean(np.array(one.absent) < four.match_below) > 0.5 > 0.1 > one.false_match.value
