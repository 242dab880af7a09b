"""What must not flatter the rates, or lead to a false "no match"."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from laidline.domain.verdict import NoVerdict
from laidline.workflows.identify import calibration, rule_inputs
from laidline.workflows.measuring import spaces
from support import add, paper, write_files


def add_sheets(ctx, folder, images, **options):
    """`images` are by (sheet, name of the capture)."""
    files = {f"p{n}-{name}.png": pixels for (n, name), pixels in images.items()}
    rows = [f"p{n}-{name}.png,s{n}" for n, name in images]
    files["catalogue.csv"] = "\n".join(["file,sheet", *rows])
    add(ctx, write_files(folder, files), **options)


def nudged(number, capture, by):
    pixels = paper(number, capture, (208, 208))[by : by + 192, by : by + 192]
    noise = np.random.default_rng([number, by]).normal(0, 1, pixels.shape)
    return np.clip(pixels + noise, 0, 255).astype(np.uint8)


def test_repeats_of_the_very_same_spot_do_not_flatter_the_rates(ctx, tmp_path):
    same_spot = {(n, by): nudged(n, 0, by) for n in range(21) for by in (0, 9)}
    add_sheets(ctx, tmp_path / "same", same_spot)
    with pytest.raises(calibration.TooFewGroupsError, match=r"there are 0.*different places"):
        calibration.calibrate(ctx, "papers", "sheet")

    add_sheets(ctx, tmp_path / "other", {(n, "other"): paper(n, 1) for n in range(21)})
    made = calibration.calibrate(ctx, "papers", "sheet")
    space = spaces.space(ctx, "papers")
    first, same, other = (
        np.array([space.listing.pictured_ids.index(f"p{n}-{name}") for n in range(21)])
        for name in (0, 9, "other")
    )
    to_same_spot = space.rows(first)[:, same].diagonal()
    to_other_place = space.rows(first)[:, other].diagonal()
    assert made.repeated == 21
    assert np.median(made.present) > 1.5 * np.median(to_same_spot)
    assert np.median(made.present) == pytest.approx(np.median(to_other_place), rel=0.1)


def softer(pixels):
    return np.rint(0.6 * gaussian_filter(pixels.astype(float), 1)).astype(np.uint8)


def test_two_unnamed_rigs_are_noticed_and_never_give_no_match(ctx, ask, cli, tmp_path):
    images = {(n, c): paper(n, c) for n in range(24) for c in range(2)}
    images |= {(n, c): softer(paper(n, c)) for n in range(12, 24) for c in range(2)}
    add_sheets(ctx, tmp_path / "in", images)
    status, _, messages = cli("calibrate", "--group-by", "sheet")
    assert status == 0 and "two rigs: about 50%" in " ".join(messages.split())

    across = [paper(n, 9) for n in range(12, 18)] + [softer(paper(n, 9)) for n in range(6)]
    findings = [ask(pixels) for pixels in [*across, paper(32)]]
    assert "none" not in {finding.verdict for finding in findings}
    assert NoVerdict.SEVERAL_RIGS in {finding.reason for finding in findings}
    for finding in findings:
        assert " ".join([finding.sentence, *finding.observations]).count("from two rigs") == 1


def test_one_rig_is_not_taken_for_two(calibrated):
    assert rule_inputs.unnamed_split(calibrated, spaces.space(calibrated, "papers")) == ""
