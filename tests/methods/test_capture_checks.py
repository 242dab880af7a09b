import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import capture_changes as changes
from laidline.identify import checks
from laidline.methods.base import Windows
from laidline.methods.capture import CaptureMeasures, Measures
from support import paper, shared

MATTE = [paper(1 + 6 * n) for n in range(20)]
QUERY = paper(7, 5)
DARK_DISC = np.where(np.hypot(*np.indices((192, 192)) - 70.0) < 50, 0.4, 1)


def measured(*images):
    return CaptureMeasures().describe(Windows((np.clip(images, 0, 255) * 257.0).astype(np.uint16)))


def fineness(pixels):
    return Measures.of(measured(pixels)[0]).fineness


@pytest.fixture(scope="module")
def usual():
    return measured(*MATTE)


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [
        (QUERY, []),
        (QUERY * 0.6, []),
        (QUERY * 2.0, [("clipping", True)]),
        (gaussian_filter(QUERY, 4), [("focus", True)]),
        (QUERY * gaussian_filter(DARK_DISC, 4), [("picture content", True)]),
        (changes.with_stroke(QUERY), [("marks", False)]),
        (np.where(np.arange(192) < 85, 255, QUERY), [("marks", True)]),
        (np.rot90(QUERY), [("light direction", True)]),
    ],
    ids=["clean", "dark", "clipped", "blurred", "picture", "stroke", "covered", "turned"],
)
def test_the_gravest_fault_is_named(usual, pixels, expected):
    found = checks.faults(measured(pixels)[0], usual)
    assert [(fault.name, fault.blocks) for fault in found[:1]] == expected


@pytest.mark.parametrize("change", changes.EVERY, ids=lambda change: change.__name__)
def test_what_relief_stands_is_not_refused(usual, change):
    for own in measured(*(change(paper(1 + 6 * n, 1)) for n in range(8))):
        assert [fault.name for fault in checks.faults(own, usual) if fault.blocks] == []


def test_a_soft_paper_among_the_references_is_not_refused_for_looking_like_itself(usual):
    reference, query = measured(*(gaussian_filter(paper(13, n), 2) for n in (0, 1)))
    found = checks.faults(query, np.vstack([usual, usual, reference]))
    assert [(fault.name, fault.blocks) for fault in found] == [("focus", False)]


def test_a_turned_query_is_checked_as_turned(usual):
    own = measured(np.rot90(QUERY))[0]
    assert checks.faults(own, usual, turn=3) == checks.differences(own, usual, turn=3) == []


@pytest.mark.parametrize(
    ("pixels", "name", "words"),
    [
        (changes.linear(QUERY), "tone", "darker"),
        (changes.gamma_encoded(QUERY), "tone", "lighter"),
        (changes.auto_contrasted(QUERY), "contrast", "auto-contrast"),
        (128 + 0.3 * (QUERY - 128.0), "contrast", "less contrast"),
        (changes.compressed(QUERY), "compression", "JPEG"),
        (changes.noisy(QUERY, levels=6), "noise", "grainier"),
        (gaussian_filter(QUERY.astype(float), 2), "sharpness", "softer"),
        (changes.sharpened(max(MATTE, key=fineness)), "sharpness", "crisper"),
        (np.rot90(paper(73, 5)), "light direction", "another way"),
    ],
)
def test_a_capture_unlike_every_reference_is_told_how(usual, pixels, name, words):
    found = {each.name: each.text for each in checks.differences(measured(pixels)[0], usual)}
    assert words in found[name]


def test_another_area_of_a_reference_is_seldom_unlike_them(usual):
    """The simulated camera's focus varies, so the softest and the crispest paper may be."""
    others = measured(*(paper(1 + 6 * n, 1) for n in range(20)))
    names = [each.name for own in others for each in checks.differences(own, usual)]
    assert set(names) <= {"sharpness"}
    assert len(names) <= 2


def test_capture_checks_on_real_raking_light():
    real = [np.asarray(Image.open(path)) for path in sorted(shared("published").glob("*.png"))]
    usual = measured(*real, *real)
    for change, expected in (
        (np.fliplr, []),
        (np.rot90, ["light direction"]),
        (lambda pixels: gaussian_filter(pixels, 1), ["focus"]),
    ):
        for own in measured(*map(change, real)):
            assert [fault.name for fault in checks.faults(own, usual) if fault.blocks] == expected
