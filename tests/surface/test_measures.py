import io
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from laidline.imaging.decode import Photograph
from laidline.surface.measures import measure
from ruled import PROFILES, ruled, unevenly_lit
from support import shared

UM_PER_PX = 26.0


def grainy(seed, sigma_px=1.5, contrast=0.04, shape=(256, 256)):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), sigma_px)
    return (0.5 * (1 + contrast * noise / noise.std())).astype(np.float32)


def spacing_px(per_cm, um_per_px=UM_PER_PX):
    return 10_000 / per_cm / um_per_px


def degrees_apart(a, b):
    return abs((a - b + 90) % 180 - 90)


@given(st.floats(6, 25), st.floats(0, 180), st.sampled_from(list(PROFILES)), st.integers(0, 99))
def test_a_ruling_is_found_once_by_its_fundamental(per_cm, degrees, profile, seed):
    lines = ruled(grainy(seed), spacing_px(per_cm), degrees, 0.04, profile, offset_px=seed)
    surface = measure(unevenly_lit(lines), UM_PER_PX)
    (ruling,) = surface.rulings
    assert surface.per_cm(ruling) == pytest.approx(per_cm, rel=0.02)
    assert degrees_apart(ruling.degrees, degrees) < 2


@pytest.mark.parametrize("degrees", [0, 90])
@pytest.mark.parametrize("profile", PROFILES)
def test_broad_lines_along_an_edge_are_not_taken_for_uneven_light(degrees, profile):
    for seed, per_cm in enumerate([6, 6.4, 6.8, 7.5]):
        lines = ruled(grainy(seed), spacing_px(per_cm), degrees, 0.03, profile, 17 * seed)
        surface = measure(unevenly_lit(lines), UM_PER_PX)
        assert list(map(surface.per_cm, surface.rulings)) == pytest.approx([per_cm], rel=0.02)


@settings(max_examples=30)
@given(st.integers(0, 999), st.floats(0.7, 8), st.floats(1, 6))
def test_a_plain_or_streaky_surface_has_no_ruling(seed, sigma_px, stretch):
    assert measure(unevenly_lit(grainy(seed, (sigma_px, sigma_px * stretch))), 26).rulings == []


def test_a_scale_bar_and_jpeg_blocks_are_no_ruling():
    pixels = (255 * unevenly_lit(grainy(1, contrast=0.015))).astype(np.uint8)
    pixels[230:236, 150:240] = 255
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=70)
    assert measure(Photograph(file.getvalue()).grey(0, 0, 256, 256), UM_PER_PX).rulings == []


def test_two_rulings_come_strongest_first_without_their_sums():
    crossed = ruled(ruled(grainy(2), spacing_px(20), 100, 0.1), spacing_px(9), 20, 0.2)
    surface = measure(crossed, UM_PER_PX)
    assert [surface.per_cm(each) for each in surface.rulings] == pytest.approx([9, 20], rel=0.01)
    assert [each.strength for each in surface.rulings] == pytest.approx([0.2, 0.1], rel=0.1)


@pytest.mark.parametrize("degrees", [0, 35, 90, 160])
def test_the_marks_lie_on_the_dark_lines(degrees):
    lines = ruled(np.full((512, 512), 0.5), 80, degrees, 0.1, "wires", offset_px=23)
    marks = measure(lines * 2 * grainy(3, shape=(512, 512)), 13).ruling_marks(512)
    assert len(marks) >= 5
    ends = np.clip(512 * np.reshape(marks, (-1, 2)), 0, 511).astype(int)
    assert np.median(lines[ends[:, 1], ends[:, 0]]) < lines.min() + 0.02


def test_waves_have_the_measures_that_theory_gives():
    surface = measure(ruled(np.full((512, 512), 0.4), 400 / 13, 30, 0.05), 13)
    smoothing = math.exp(-2 * (math.pi * 17 / 400) ** 2)
    assert surface.roughness == pytest.approx(0.05 * smoothing, rel=0.02)
    assert surface.length(surface.feature_px) == pytest.approx(0.4, rel=0.03)
    assert surface.direction_degrees == pytest.approx(30, abs=1)
    assert math.hypot(*surface.relief) == pytest.approx(0.05, rel=0.03)


def test_exposure_light_and_pixel_size_change_no_measure():
    fine = grainy(4, sigma_px=10, shape=(1024, 1024))
    coarse = np.asarray(Image.fromarray(fine).reduce(4))
    one, other = measure(fine, 6.5), measure(unevenly_lit(1.5 * coarse), 26)
    assert other.roughness == pytest.approx(one.roughness, rel=0.04)
    assert other.length(other.feature_px) == pytest.approx(one.length(one.feature_px), rel=0.04)
    assert one.direction_degrees is None and other.direction_degrees is None


@pytest.mark.parametrize("um_per_px", [0.01, 1, 300, 2000, 10_000, None])
def test_any_allowed_scale_gives_finite_measures(um_per_px):
    surface = measure(grainy(5, shape=(128, 128)), um_per_px)
    assert np.isfinite([surface.roughness, *surface.relief]).all() and surface.rulings == []


def test_real_papers_show_only_the_rulings_that_they_have():
    def rulings(name, added_per_cm=None):
        photograph = Photograph(shared("raking") / name)
        grey = photograph.grey(0, 0, photograph.width, photograph.height)
        if added_per_cm:
            grey = ruled(grey, spacing_px(added_per_cm, 15.5), 70, 0.03, "wires")
        surface = measure(unevenly_lit(grey), 15.5)
        return [surface.per_cm(ruling) for ruling in surface.rulings]

    assert rulings("yale-01.tif") == pytest.approx([26.2, 26.2], rel=0.02)  # an embossed lattice
    assert rulings("yale-03.tif") == rulings("yale-04.tif") == []
    assert rulings("yale-04.tif", added_per_cm=7.3) == pytest.approx([7.3], rel=0.02)
