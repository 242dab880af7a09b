import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from laidline.domain.same_sheet import Outcome
from laidline.surface.grey import resized
from laidline.surface.same_sheet import lay_over
from recaptured import lit, relief, retaken, view
from ruled import ruled
from support import encoded, write_files

SHEET = lit(relief(0))
FRAME = (160, 192)
FIRST = view(SHEET, FRAME, (160, 160))


def again(sheet=SHEET, middle=(180, 190), degrees=2, zoom=1):
    return retaken(view(sheet, FRAME, middle, degrees, zoom), np.random.default_rng(1))


def other(seed):
    return lit(relief(seed, FRAME))


def as_bytes(grey):
    return np.uint8(255 * np.clip(grey, 0, 1))


@pytest.mark.parametrize(
    ("degrees", "quarters", "zoom"), [(0, 0, 1), (5, 1, 1.2), (-4, 2, 0.83), (3, 3, 1.1)]
)
def test_one_place_is_found_and_its_placement_is_exact(degrees, quarters, zoom):
    middle = (160 + 53 / zoom, 160 + 64 / zoom)  # a third of the frame each way
    overlay = lay_over(FIRST, np.rot90(again(SHEET, middle, degrees, zoom), quarters))
    assert overlay.outcome is Outcome.SAME
    turn = np.exp(-1j * np.radians(degrees + 90 * quarters))
    assert np.exp(-1j * np.radians(overlay.placement.degrees)) == pytest.approx(turn, abs=0.005)
    assert overlay.placement.zoom == pytest.approx(zoom, rel=0.005)
    assert complex(*overlay.placement.shift_px) == pytest.approx((-64 - 53j) * turn, abs=0.5)


@pytest.mark.parametrize("lamp_degrees", [40, 90, 180])
def test_one_place_is_found_under_another_lamp(lamp_degrees):
    assert lay_over(FIRST, again(lit(relief(0), lamp_degrees))).outcome is Outcome.SAME


def woven(grey):
    return ruled(ruled(grey, 9.3, 20, 0.3, "wires"), 7.1, 105, 0.3, "wires")


def labelled(grey):
    picture = Image.fromarray(grey.copy())
    pen = ImageDraw.Draw(picture)
    pen.rectangle([0, 100, 192, 160], fill=1.0)
    pen.text((4, 104), "GSA 25/W 1360 | 1 2 3 4 5 cm\n" * 3, fill=0.0, font_size=13)
    return np.asarray(picture)


def engraved(grey):
    picture = Image.new("F", FRAME[::-1], 1.0)
    for ends in np.random.default_rng(5).uniform(0, 192, (25, 4)):
        ImageDraw.Draw(picture).line(ends.tolist(), 0.2, 2)
    return grey * ndimage.gaussian_filter(np.asarray(picture), 0.7)


def softly_embossed(grey):
    return grey + 6 * (lit(relief(9, FRAME, 3)) - 0.5)


def with_the_cameras_pattern(grey):
    noise = np.random.default_rng(6).normal(0, 0.004, FRAME)
    return np.float32(ndimage.gaussian_filter(grey, 2) + noise)


@pytest.mark.parametrize(
    "share", [np.copy, woven, labelled, engraved, softly_embossed, with_the_cameras_pattern]
)
def test_what_two_sheets_share_does_not_make_them_one(share):
    overlay = lay_over(share(other(1)), share(other(2)))
    assert not overlay.same and overlay.placement is None
    assert "does not mean another sheet" in overlay.sentence


def test_one_place_is_found_under_a_weave():
    sheet = woven(SHEET)
    assert lay_over(view(sheet, FRAME, (160, 160)), again(sheet)).outcome is Outcome.SAME


def test_a_repeat_that_fits_only_when_stretched_is_no_proof():
    assert lay_over(FIRST, resized(again(), (160, 200))).outcome is Outcome.DOUBTFUL


def test_a_copy_is_the_same_and_is_named_a_copy():
    saved = Image.open(io.BytesIO(encoded(as_bytes(FIRST), "JPEG", quality=92)))
    for copy in (FIRST, np.rot90(FIRST), np.float32(saved) / 255, FIRST[9:150, 20:]):
        overlay = lay_over(FIRST, copy)
        assert overlay.same and "copy" in overlay.sentence


def test_a_copy_is_known_even_if_its_grain_repeats():
    tiled = np.tile(FIRST[:70, :70], (3, 3)) + np.float32(relief(3, (210, 210)) / 200)
    assert lay_over(tiled, tiled).outcome is Outcome.COPY


def test_a_flat_picture_is_the_same_as_nothing():
    flat = np.full(FRAME, 0.5, np.float32)
    assert lay_over(flat, flat).outcome is lay_over(FIRST, flat).outcome is Outcome.NOT_ALIGNED


def test_a_retouched_spot_stands_out_in_the_map():
    second = again(middle=(160, 160), degrees=0)
    second[30:70, 120:160] = second[100:140, 10:50]
    proof = lay_over(FIRST, second, pictured=True).proof
    tints = np.array(Image.open(io.BytesIO(proof.agreement)).resize(FRAME[::-1]), int)
    is_purple = tints[..., 2] > tints[..., 1] + 30
    assert is_purple[38:62, 128:152].mean() > 0.9 and is_purple[85:].mean() < 0.01


def test_the_command_takes_any_zoom_where_both_scales_are_known(cli, tmp_path):
    detail = again(middle=(150, 210), zoom=2.5)
    write_files(tmp_path, {"a.png": as_bytes(SHEET), "b.png": as_bytes(detail), "c.png": "text"})
    a, b, c, out = (tmp_path / f"{name}.png" for name in ("a", "b", "c", "proof"))
    scales = ("--um-per-px", 25, "--second-um-per-px", 10)
    status, found, _ = cli("same-sheet", a, b, *scales, "--out", out)
    assert (status, found["same"], found["copy"]) == (0, True, False)
    assert (found["zoom"], found["degrees"]) == pytest.approx((2.5, 2), abs=0.2)
    assert Image.open(out).width > 1000

    status, found, _ = cli("same-sheet", a, b, "--um-per-px", 25)
    assert (status, found["same"], found["shift_px"]) == (0, False, None)
    status, refusal, _ = cli("same-sheet", a, c)
    assert status == 1 and "c.png" in refusal["error"]
    assert cli("same-sheet", a, b, "--out", a)[0] == 1
