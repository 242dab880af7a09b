"""Verdicts on a collection whose sheets were captured several times."""

import re

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import capture_changes
from laidline.demo import camera
from laidline.domain.geometry import Scale
from laidline.domain.verdict import NoVerdict
from support import add, add_catalogue, paper, write_files

ABSENT = 32


def magnified(number, times):
    side = round(192 / times)
    scene = Image.fromarray(paper(number, 9, (side, side)))
    return np.asarray(scene.resize((192, 192), Image.Resampling.LANCZOS))


def test_present_and_absent_papers_get_their_verdicts(calibrated, cli, tmp_path):
    write_files(tmp_path, {"present.png": paper(2, 9), "absent.png": paper(ABSENT)})
    _, answers, messages = cli("search", tmp_path / "present.png", tmp_path / "absent.png")
    assert [answer["verdict"] for answer in answers] == ["match", "none"]
    assert "has the surface of 3 references: Maker A, 1920." in answers[0]["sentence"]
    assert "of the 2 searches" in messages
    assert cli("calibrate", "--group-by", "sheet")[1]["groups"] == 24


def test_a_refused_calibration_leaves_the_working_one(calibrated, cli, ask):
    status, _, messages = cli("calibrate", "--group-by", "id")
    assert status == 1 and "Capture 20 more" in messages
    assert calibrated.collection("papers").level == "sheet"
    assert ask(paper(ABSENT)).verdict == "none"


def test_each_method_has_its_own_thresholds(calibrated, ask):
    relief, gabor = (ask(paper(2, 9), method=name).calibration for name in ("relief", "gabor"))
    assert relief.has_repeats and gabor.has_repeats
    assert relief.match_below != gabor.match_below


def test_thresholds_follow_the_groups_when_they_are_corrected(calibrated, ask):
    rows = [f"p{n}-{c},s0" for n in range(8) for c in range(3)]
    add_catalogue(calibrated, "\n".join(["file,sheet", *rows]))
    finding = ask(paper(2, 9))
    assert finding.reason is NoVerdict.TOO_FEW_REFERENCES and "there are 17" in finding.sentence


def test_a_blurred_capture_gets_no_verdict(calibrated, ask):
    finding = ask(gaussian_filter(paper(2, 9).astype(float), 3))
    assert finding.reason is NoVerdict.POOR_CAPTURE
    assert "cannot be compared (focus" in finding.sentence


@pytest.mark.parametrize("number", range(8))
def test_a_capture_that_is_only_a_little_soft_is_not_ruled_out(calibrated, ask, number):
    assert ask(gaussian_filter(paper(number, 9).astype(float), 2)).verdict != "none"


def test_a_crop_can_match_but_is_never_ruled_out(calibrated, ask):
    same = Scale(same=True)
    assert ask(paper(2, 9, (192, 256)), scale=same).verdict == "match"
    assert ask(paper(ABSENT, 0, (192, 256)), scale=same).verdict != "none"


@pytest.mark.parametrize("times", [0.6, 1.6])
def test_another_magnification_is_mostly_named_and_seldom_ruled_out(calibrated, ask, times):
    findings = {f"s{number}": ask(magnified(number, times)) for number in range(24)}
    assert [f.verdict for f in findings.values()].count("none") <= 1
    assert all(f.closest.fields["sheet"] == s for s, f in findings.items() if f.verdict == "match")
    named = {sheet: f for sheet, f in findings.items() if f.magnification}
    right = [f for sheet, f in named.items() if f.magnification.closest.fields["sheet"] == sheet]
    assert len(right) >= max(15, len(named) - 2)
    assert np.median([f.magnification.times for f in right]) == pytest.approx(times, rel=0.15)
    for finding in named.values():
        assert finding.verdict != "match" and "times the magnification" in finding.sentence


def test_another_rig_gets_a_verdict_once_sheets_are_captured_on_both(calibrated, cli, tmp_path):
    query = write_files(tmp_path, {"print.png": paper(2, 9)}) / "print.png"
    _, (answer,), _ = cli("search", query, "--rig", "new")
    assert (answer["verdict"], answer["reason"]) == (None, "other_rig")
    both = {f"n{n}.png": paper(n, 7) for n in range(3, 24)}
    table = "file,sheet\n" + "\n".join(f"n{n},s{n}" for n in range(3, 24))
    add(calibrated, write_files(tmp_path / "both", {**both, "catalogue.csv": table}), rig="new")
    _, (answer,), _ = cli("search", query, "--rig", "new")
    assert answer["verdict"] == "match" and "21 papers" in answer["error_rate"]


def test_a_turned_query_is_turned_back_and_says_so(calibrated, ask):
    turned = ask(np.rot90(paper(2, 9)))
    assert (turned.turn, turned.verdict) == (3, "match") and "270°" in turned.observations[0]
    assert ask(paper(2, 9)).turn == 0
    assert ask(np.rot90(paper(2, 9)), turns=False).verdict != "match"


def test_claims_and_dates_come_from_the_references_alone(calibrated, ask):
    finding = ask(paper(2, 9), claimed_date="1920", claimed_maker="maker a")
    assert [claim.outcome for claim in finding.claims] == ["supported", "uninformative"]
    assert finding.range_of_dates == "The matching references date from the 1920s. Makers: Maker A."
    assert ask(paper(2, 9), claimed_date="1970s").claims[0].words == "possible, on older paper"
    assert ask(paper(7, 9), claimed_date="1920").claims[0].words == "unlikely, but not ruled out"
    assert ask(paper(ABSENT), claimed_date="1920").claims[0].outcome == "cannot be assessed"


@pytest.mark.parametrize("change", capture_changes.EVERY)
def test_a_changed_capture_is_never_ruled_out_or_matched_wrongly(calibrated, ask, change):
    for number in (1, 4):
        finding = ask(change(paper(number, 9)))
        assert finding.verdict != "none"
        assert finding.closest.fields["sheet"] == f"s{number}"


def test_a_rig_with_a_higher_lamp_and_another_scale_rules_nothing_out(calibrated, ask, monkeypatch):
    monkeypatch.setattr(camera, "ELEVATION", np.radians(35))
    findings = {number: ask(magnified(number, 1.1)) for number in range(8)}
    assert "none" not in {finding.verdict for finding in findings.values()}
    assert all(f.closest.fields["sheet"] == f"s{n}" for n, f in findings.items() if f.convincing)


def test_an_absent_paper_that_was_captured_otherwise_gets_the_cause_and_no_verdict(calibrated, ask):
    finding = ask(capture_changes.auto_contrasted(paper(ABSENT)))
    assert finding.reason is NoVerdict.UNLIKE_EVERY_REFERENCE
    assert "the capture may be the cause" in finding.sentence


def test_contrast_is_shown_but_does_not_overrule_the_pattern(calibrated, ask):
    pixels = paper(2, 9).astype(float)
    finding = ask(pixels.mean() + 0.6 * (pixels - pixels.mean()))
    assert (finding.verdict, finding.closest.fields["sheet"]) == ("match", "s2")
    assert any(re.search(r"0\.[5-7] times the contrast", note) for note in finding.observations)
