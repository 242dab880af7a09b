import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

from laidline.analysis import captures, claims, verdicts
from laidline.imaging.cleanest import cleanest_centre
from laidline.imaging.decode import Photograph
from laidline.methods import registry
from laidline.methods.base import Windows
from laidline.methods.capture import CaptureMeasures, marked_tiles
from support import encoded, paper, shared


def calibrated(present, absent, right=True):
    trials = verdicts.Trials(
        present, absent, np.broadcast_to(right, len(present)), np.arange(len(present)) // 2
    )
    return verdicts.calibrate(trials)


def test_thresholds_worked_by_hand():
    hundred = np.arange(1.0, 101)
    assert verdicts.thresholds(hundred, hundred + 50) == (55, 96)
    made = calibrated(hundred, hundred + 500)
    assert [made.verdict(d) for d in (95, 96, 300, 505, 506)] == [
        "match",
        "possible",
        "possible",
        "possible",
        "none",
    ]
    assert made.false_match == verdicts.Rate(0, 0, 3 / 50)


@given(st.integers(0, 1000), st.integers(20, 200), st.floats(0, 4))
def test_at_most_one_in_twenty_errs_either_way(seed, count, gap):
    present, absent = np.random.default_rng(seed).normal([[10], [10 + gap]], 1, (2, count)).round(1)
    match_below, none_above = verdicts.thresholds(present, absent)
    assert max((absent < match_below).mean(), (present > none_above).mean()) <= 0.05


def test_matches_that_name_the_wrong_group_are_only_possible():
    hundred = np.arange(1.0, 101)
    made = calibrated(hundred, hundred + 500, np.arange(100) % 4 > 0)
    assert made.right.value == pytest.approx(0.75, abs=0.02) and made.verdict(1) == "possible"


@pytest.mark.parametrize(
    ("matches", "share", "outcome"),
    [
        ([True], 10, "supported"),
        ([True], 60, "uninformative"),
        ([False], 10, "not supported"),
        ([False], 0, "cannot be assessed"),
        ([], 10, "cannot be assessed"),
        ([None], 10, "cannot be assessed"),
        ([True, False, False, False], 20, "uninformative"),
    ],
)
def test_a_claim_is_weighed_against_all_the_references(matches, share, outcome):
    assert claims.weigh("c", matches, [n < share for n in range(100)]).outcome == outcome


def windows(*images):
    return Windows((np.clip(images, 0, 255) * 257.0).astype(np.uint16))


def stroked(pixels):
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).line([(0, 20), (150, 40)], fill=25, width=4)
    return np.asarray(image)


MATTE = [paper(1 + 6 * n) for n in range(20)]
QUERY = paper(7, 5)


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [
        (QUERY, []),
        (QUERY * 0.6, []),
        (QUERY * 2.0, ["clipping"]),
        (gaussian_filter(QUERY, 4), ["focus"]),
        (
            QUERY * gaussian_filter(1 - 0.6 * (np.hypot(*np.indices((192, 192)) - 70.0) < 50), 4),
            ["picture content"],
        ),
        (stroked(QUERY), ["marks"]),
        (np.rot90(QUERY), ["light direction"]),
    ],
    ids=["clean", "dark", "clipped", "blurred", "picture", "stroke", "turned"],
)
def test_capture_checks(pixels, expected):
    own, *usual = CaptureMeasures().describe(windows(pixels, *MATTE))
    names = [fault.name for fault in captures.faults(own, np.array(usual))]
    assert names[:1] == expected


def test_capture_checks_on_real_raking_light():
    real = [np.asarray(Image.open(path)) for path in sorted(shared("published").glob("*.png"))]
    usual = CaptureMeasures().describe(windows(*real, *real))
    for change, expected in (
        (np.fliplr, []),
        (np.rot90, ["light direction"]),
        (lambda p: gaussian_filter(p, 1), ["focus"]),
    ):
        for own in CaptureMeasures().describe(windows(*map(change, real))):
            assert [fault.name for fault in captures.faults(own, usual)] == expected


def test_relief_leaves_out_the_tiles_that_hold_a_mark():
    assert [(round(3 * left), top) for left, top, _ in marked_tiles(windows(stroked(QUERY)))] == [
        (0, 0),
        (1, 0),
        (2, 0),
    ]
    relief = registry.build(registry.built_in("relief"))
    vectors = relief.describe(windows(QUERY, stroked(QUERY), paper(7, 6)))
    _, marked, another_area = relief.distances(vectors[:1], vectors)[0]
    assert marked < another_area


def test_the_cleanest_window_avoids_the_ink():
    x, y = cleanest_centre(
        Photograph(
            encoded(np.hstack([stroked(QUERY), stroked(QUERY), paper(7, 6), stroked(QUERY)]))
        ),
        192,
    )
    assert 440 <= x <= 480 and y == 96
