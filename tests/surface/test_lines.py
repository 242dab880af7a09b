import csv

import numpy as np
import pytest
from scipy import ndimage

from laidline.domain.lines import Lines
from laidline.domain.surface import Ruling
from laidline.imaging.window import frame_for
from laidline.surface.lines import find_lines
from laidline.surface.moulds import likeness
from laidline.surface.paper import find_paper
from ruled import laid_sheet, ruled, with_ruler
from support import shared


def lines_of(picture, um_per_px=250):
    return find_lines(picture, find_paper(picture, um_per_px), um_per_px)


@pytest.mark.parametrize(("degrees", "ground", "sign"), [(0, 1, 1), (-33, 0, -1), (-90, 0, 1)])
def test_a_sheet_is_measured_on_any_ground_at_any_angle_and_as_a_negative(degrees, ground, sign):
    picture = with_ruler(0.5 + sign * (laid_sheet(chain_mm=(23, 26, 25)) - 0.5), ground)
    found = lines_of(ndimage.rotate(picture, degrees, order=1, cval=ground))
    assert len(found.rulings) == 1 and found.laid_per_cm == pytest.approx(7.5, rel=0.04)
    fewest, most = found.laid_range_per_cm
    assert 7 < fewest < 7.4 and 7.6 < most < 8
    assert found.chain_mm == pytest.approx([23, 26, 25], abs=0.4)


@pytest.mark.parametrize("um_per_px", [110, 250])
def test_the_lines_are_drawn_where_they_lie(um_per_px):
    sheet = laid_sheet(um_per_px=um_per_px)
    found = lines_of(sheet, um_per_px)
    ends = np.array(found.chain_lines)[:, [0, 2]] * um_per_px / 1000
    assert ends.mean(axis=1) == pytest.approx([15, 39, 65, 90], abs=0.5)
    strokes = np.array(found.laid_strokes)
    across, down = ((strokes[:, :2] + strokes[:, 2:]) / 2).astype(int).T
    assert sheet[down, across].mean() < 0.5 * (1 - 0.02)


def test_the_marks_of_a_window_of_many_tiles_lie_on_its_dark_lines():
    lines = ruled(np.full((330, 330), 0.5), 9, 25, 0.1, "waves", offset_px=3)
    marks = np.array(lines_of(lines * 2 * laid_sheet(None, ())[:330, :330]).rulings[0].marks(330))
    across, down = (330 * (marks[:, :2] + marks[:, 2:]) / 2).astype(int).T
    assert np.median(lines[down, across]) < lines.min() + 0.01


def test_wove_paper_beside_a_ruler_has_no_lines():
    found = lines_of(with_ruler(laid_sheet(per_cm=None, chain_mm=())))
    assert (found.rulings, found.chain_mm, found.laid_text) == ([], [], "none found")


def test_a_fold_and_the_edges_are_no_chain_lines():
    sheet = laid_sheet(chain_mm=())
    sheet[:, 200:202] = 0.2
    found = lines_of(with_ruler(sheet))
    assert found.rulings and found.chain_mm == []


@pytest.mark.parametrize("um_per_px", [0.01, 30, 2000, 10_000])
@pytest.mark.parametrize("shape", [(128, 128), (128, 3000)])
def test_a_flat_picture_has_no_lines_at_any_scale(um_per_px, shape):
    assert lines_of(np.zeros(shape, np.float32), um_per_px).rulings == []


def mould(per_cm, chain_mm):
    ruling = Ruling(spacing_px=10 / per_cm, degrees=0, strength=1, offset_px=0)
    chains = [(x, 0, x, 50) for x in np.cumsum([0, *chain_mm]).tolist()]
    return Lines(um_per_px=1000, rulings=[ruling], laid_strokes=[], chain_lines=chains)


def test_a_part_of_a_sheet_that_was_turned_over_is_nearest():
    own = mould(7.5, [22, 27, 25, 24, 28, 23])
    turned = likeness(own, mould(7.5, [28, 24, 25, 27]))
    assert (turned.is_reversed, turned.intervals, turned.chain_apart_mm) == (True, 4, 0)
    others = [mould(7.5, [25, 28, 27, 24]), mould(8.5, [28, 24, 25, 27]), mould(7.5, [])]
    others.append(mould(7.5, [25]))
    assert all(likeness(own, other).distance > turned.distance for other in others)


def test_whole_sheets_of_every_size_get_a_window_that_fits_them_all():
    sheets = [(984, 748), (669, 906), (472, 709), (827, 551), (200, 150)]
    assert frame_for(sheets, None).window_px == 448
    assert frame_for([(2080, 1536)] * 3 + [(900, 900)], None).window_px == 1024


def test_real_sheets_are_measured_as_they_were_traced(cli):
    traced = list(csv.DictReader((shared("laid") / "traced.csv").read_text().splitlines()))[2::3]
    files = [shared("laid") / row["file"] for row in traced]
    _, measured, _ = cli("measure", *files, "--um-per-px", 254)
    for row, sheet in zip(traced, measured, strict=True):
        assert sheet["rulings"][0]["per_cm"] == pytest.approx(float(row["laid_per_cm"]), rel=0.05)
        assert np.median(sheet["chain_mm"]) == pytest.approx(float(row["chain_mm"]), abs=1)
