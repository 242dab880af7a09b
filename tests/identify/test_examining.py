import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from generated import generated
from laidline.demo import collection as demo
from laidline.domain.filters import Filters
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.workflows.collections import relabel
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.identify import calibration, examinations, search, trials
from laidline.workflows.measuring import captures, panels, spaces
from support import add, add_catalogue, encoded, paper, shared, sheets, write_files

ABSENT = 27


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    ctx = Context.open(tmp_path_factory.mktemp("template"))
    add(ctx, sheets(tmp_path_factory.mktemp("in"), 24, 3))
    calibration.calibrate(ctx, "papers", "sheet")
    return ctx.workspace.root


@pytest.fixture
def calibrated(ctx, template):
    shutil.copytree(template, ctx.workspace.root, dirs_exist_ok=True)
    return ctx


def ask(ctx, pixels, scale=None, method=None, **question):
    space = spaces.space(ctx, "papers", method)
    query = captures.capture(
        space.listing, "q.png", encoded(np.ascontiguousarray(pixels)), scale or Scale()
    )
    return search.finding_for(ctx, space, [query], Question(**question))


def test_present_and_absent_papers_get_their_verdicts(calibrated, cli, tmp_path):
    write_files(tmp_path, {"present.png": paper(2, 9), "absent.png": paper(ABSENT)})
    _, answers, messages = cli("search", tmp_path / "present.png", tmp_path / "absent.png")
    assert [answer["verdict"] for answer in answers] == [
        "match",
        "none",
    ] and "same sheet" in answers[0]["sentence"]
    assert "of the 2 searches" in messages
    assert cli("calibrate", "--group-by", "sheet")[1]["groups"] == 24


def test_too_few_groups_give_a_place_and_no_verdict(cli, full):
    status, _, messages = cli("calibrate", "--group-by", "sheet")
    assert status == 1 and "Capture 14 more" in messages
    finding = ask(full, paper(ABSENT))
    assert (
        finding.verdict is None and "0% of the collection's images are farther" in finding.sentence
    )


def test_thresholds_hold_only_for_what_was_calibrated(calibrated):
    query = paper(2, 9)
    thresholds = {
        tuple(ask(calibrated, query, **other).calibration.absent)
        for other in ({}, {"method": "gabor"}, {"filters": Filters(ranges={"date": (1900, 1970)})})
    }
    assert len(thresholds) == 3
    assert (
        "there are 12"
        in ask(calibrated, query, filters=Filters(values={"maker": ["Maker A"]})).sentence
    )
    assert "rigs" in ask(calibrated, paper(2, 9, (192, 256)), Scale(same=True)).sentence
    assert "cannot be compared (focus" in ask(calibrated, gaussian_filter(query, 2.5)).sentence
    add_catalogue(
        calibrated, "file,sheet\n" + "\n".join(f"p{n}-{c},s0" for n in range(8) for c in range(3))
    )
    assert "there are 17" in ask(calibrated, query).sentence


def test_another_rig_gets_a_verdict_only_once_sheets_on_both_have_calibrated_it(
    calibrated, tmp_path
):
    add(
        calibrated,
        write_files(tmp_path / "prints", {"print.png": paper(2, 9)}),
        to="prints",
        rig="new",
    )
    assert examinations.study(calibrated, "prints", ["papers"]).findings[0].verdict is None
    both = {f"n{n}.png": paper(n, 7) for n in range(3, 24)}
    table = "file,sheet\n" + "\n".join(f"n{n},s{n}" for n in range(3, 24))
    add(calibrated, write_files(tmp_path / "both", {**both, "catalogue.csv": table}), rig="new")
    finding = examinations.study(calibrated, "prints", ["papers"]).findings[0]
    assert (finding.verdict, finding.calibration.groups) == ("match", 21)


def test_a_turned_query_is_turned_back_and_says_so(calibrated):
    turned = ask(calibrated, np.rot90(paper(2, 9)))
    assert (turned.turn, turned.verdict) == (3, "match") and "270°" in turned.observations[0]
    assert ask(calibrated, paper(2, 9)).turn == 0
    assert ask(calibrated, np.rot90(paper(2, 9)), turns=False).verdict != "match"


def test_claims_and_dates_come_from_the_references_alone(calibrated):
    finding = ask(calibrated, paper(2, 9), claimed_date="1920", claimed_maker="maker a")
    assert [claim.outcome for claim in finding.claims] == ["supported", "uninformative"]
    assert finding.range_of_dates == "The matching references date from the 1920s. Makers: Maker A."
    assert ask(calibrated, paper(2, 9), claimed_date="1950s").claims[0].outcome == "not supported"
    assert (
        ask(calibrated, paper(ABSENT), claimed_date="1920").claims[0].outcome
        == "cannot be assessed"
    )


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
    } and "2 of its 2 views" in finding.observations[0]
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
    space = spaces.space(full, "matisse", "triplet")
    four, one = (
        calibration.for_case(full, space, "edition", trials.Case(v, turns=False))
        for v in (demo.VIEWS, ("rr",))
    )
    assert not four.can_say_match and not one.can_say_match
    assert np.mean(np.array(one.absent) < four.match_below) > 0.5 > 0.1 > one.false_match.value
