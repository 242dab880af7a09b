"""Verdicts on a collection with one image a paper, and no set-up."""

import numpy as np
import pytest

from laidline.domain.filters import Filters
from laidline.domain.verdict import NoVerdict
from laidline.workflows.collections import deletion, edit
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import spaces
from support import add, encoded, paper, sheets, write_files

ABSENT = range(30, 50)


def usual(ctx, method=None):
    space = spaces.space(ctx, "papers", method)
    return calibration.for_case(ctx, space, calibration.usual_case(space.listing, space.method))


def test_the_first_search_says_match_or_that_none_is_established(single, cli, tmp_path):
    write_files(tmp_path, {"present.png": paper(2, 9), "absent.png": paper(32)})
    present, absent = cli("search", tmp_path / "present.png", tmp_path / "absent.png")[1]
    assert (present["verdict"], present["matches"][0]["id"]) == ("match", "p2-0")
    assert "closer than any of these papers comes to another" in present["sentence"]
    assert "judging by 24 papers" in present["error_rate"]
    assert "an aim, not a measurement" in present["error_rate"]
    assert (absent["verdict"], absent["reason"]) == (None, "nothing_close")
    assert "Nothing here is close" in absent["sentence"] and "captured twice" in absent["sentence"]
    assert absent["error_rate"] is None


def test_another_material_is_headed_no_match_established(single, ask):
    down, across = np.indices((192, 192))
    weave = 128 + 30 * np.sin(down / 1.5) * np.sin(across / 2.5)
    finding = ask(weave + np.random.default_rng(0).normal(0, 8, weave.shape))
    assert (finding.verdict, finding.reason) == (None, NoVerdict.NOTHING_CLOSE)
    assert finding.headline == "No match established"
    assert finding.matches and not finding.convincing


def test_absent_papers_are_seldom_matched_and_never_ruled_out(single, ask):
    verdicts = [ask(paper(number)).verdict for number in ABSENT]
    assert verdicts.count("match") <= 2
    assert "none" not in verdicts


@pytest.mark.parametrize("method", ["relief", "gabor"])
def test_a_trial_equals_a_real_search_with_that_reference_deleted(single, ask, method):
    trials = usual(single, method).absent
    deletion.delete(single, "papers", ids=["p5-0"])
    really = ask(paper(5), method=method).matches[0].distance
    assert min(abs(np.array(trials) / really - 1)) < 1e-5


def test_a_trial_leaves_out_the_whole_paper_with_its_twins(calibrated, ask):
    trials = np.array(usual(calibrated).absent)
    deletion.delete(calibrated, "papers", ids=[f"p5-{capture}" for capture in range(3)])
    really = np.array([ask(paper(5, capture)).matches[0].distance for capture in range(3)])
    assert len(trials) == 24
    assert (abs(trials[:, None] / really - 1) < 1e-5).any(axis=0).sum() == 1


def test_nineteen_references_give_a_place_and_no_verdict(single, ask):
    deletion.delete(single, "papers", ids=[f"p{number}-0" for number in range(19, 24)])
    finding = ask(paper(2, 9))
    assert (finding.verdict, finding.reason) == (None, NoVerdict.TOO_FEW_REFERENCES)
    assert "there are 19" in finding.sentence and "p2-0, is closer than" in finding.sentence


def test_a_filter_narrows_the_list_and_keeps_the_verdict(single, ask):
    whole = ask(paper(2, 9))
    narrowed = ask(paper(2, 9), filters=Filters(values={"date": ["1920"]}))
    assert {match.fields["date"] for match in narrowed.matches} == {"1920"}
    assert (narrowed.verdict, narrowed.calibration) == ("match", whole.calibration)
    assert narrowed.matches[0].distance == whole.matches[0].distance

    hidden = ask(paper(2, 9), filters=Filters(values={"maker": ["Maker B"]}))
    assert hidden.verdict in ("possible", None)
    assert "The filters hide a paper that is closer than these." in hidden.observations
    assert ask(paper(2, 9), filters=Filters("no such word")).reason is NoVerdict.NOTHING_TO_COMPARE


def test_jpegs_of_the_masters_count_as_twins_and_leave_the_verdicts(single, ask, tmp_path):
    before = usual(single)
    copies = {f"copy{n}.jpg": encoded(paper(n), "JPEG", quality=90) for n in range(24)}
    add(single, write_files(tmp_path / "copies", copies))
    after = usual(single)
    assert 24 <= after.groups <= 30  # compression changes the pattern of the smoothest papers
    assert 0.85 < after.match_below / before.match_below < 1.02
    assert [ask(paper(number, 9)).verdict for number in range(12)].count("match") >= 10


def test_jpegs_of_the_masters_are_not_repeats(ctx, cli, tmp_path):
    folder = sheets(tmp_path / "in", 20, 1)
    copies = {f"copy{n}.jpg": encoded(paper(n), "JPEG", quality=90) for n in range(20)}
    rows = [f"copy{n}.jpg,s{n}" for n in range(20)]
    table = "\n".join(["file,sheet", *rows])
    add(ctx, folder, write_files(tmp_path / "copies", {**copies, "catalogue.csv": table}))
    status, _, messages = cli("calibrate", "--group-by", "sheet")
    assert status == 1 and "there are 0" in messages


def test_places_on_one_print_give_one_verdict_and_say_whether_they_agree(single, ask):
    places = [paper(2, capture) for capture in (7, 8, 9)]
    together = ask(*places)
    assert (together.verdict, together.matches[0].id) == ("match", "p2-0")
    assert (together.places.count, together.places.agree) == (3, True)
    alone = [ask(place).matches[0].distance for place in places]
    assert together.matches[0].distance == pytest.approx(np.sqrt(np.mean(np.square(alone))))

    mixed = ask(paper(2, 9), paper(5, 9))
    assert mixed.verdict != "match"
    assert "differ from one another" in mixed.observations[0]


def test_an_edit_keeps_the_thresholds_and_a_deletion_renews_them(single):
    before = usual(single)
    edit.edit(single, "papers", single.listing("papers").records["p0-0"], {"maker": "Another"})
    assert usual(single) is before
    deletion.delete(single, "papers", ids=["p0-0"])
    assert usual(single).groups == 23
