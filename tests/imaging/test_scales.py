from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from image_files import GREY, imagej, ome, tiff
from laidline.domain.geometry import Frame, Scale, StatedScale
from laidline.domain.geometry import StatedScaleChoice as Choice
from laidline.errors import ScaleConflictError, UnknownScaleError
from laidline.imaging import scales
from laidline.imaging.decode import Photograph
from support import encoded

RIG = (2080, 1536)
OTHER = (2448, 2048)
FRAME = Frame(*RIG, 1024, 4, 6.5)
UNSCALED = Frame(*RIG, 1024, 4)


def image(size, um_per_px=None):
    stated = um_per_px and StatedScale(um_per_px=um_per_px, source="ImageJ calibration")
    return SimpleNamespace(width=size[0], height=size[1], stated_scale=stated)


def own(frame, picture, scale, rigs=()):
    return scales.settle(frame, picture, scale, rigs).own_um_per_px


@pytest.mark.parametrize(
    ("data", "source"),
    [
        (imagej(GREY, 26), "ImageJ calibration"),
        (imagej(GREY, 26, "micron"), "ImageJ calibration"),
        (imagej(GREY, 26, "\\u00B5m"), "ImageJ calibration"),
        (imagej(GREY, 26_000, "nm"), "ImageJ calibration"),
        (imagej(GREY, 0.026, "mm"), "ImageJ calibration"),
        (ome(GREY, PhysicalSizeX=26, PhysicalSizeY=26), "OME metadata"),
        (ome(GREY, PhysicalSizeX=26, PhysicalSizeXUnit="µm"), "OME metadata"),
        (ome(GREY, PhysicalSizeX=26_000, PhysicalSizeXUnit="nm"), "OME metadata"),
        (ome(GREY, PhysicalSizeX=0.026, PhysicalSizeXUnit="mm", PhysicalSizeY=26), "OME metadata"),
    ],
    ids=range(9),
)
def test_a_file_states_its_scale_in_any_unit(data, source):
    assert Photograph(data).stated_scale == StatedScale(um_per_px=26, source=source)


SILENT = {
    "png dpi": encoded(GREY, dpi=(977, 977)),
    "tiff dpi": tiff(GREY, resolution=(977, 977)),
    "ImageJ inch": imagej(GREY, 1 / 300, "inch"),
    "ImageJ pixel": imagej(GREY, 1, "pixel"),
    "OME with no size": ome(GREY),
    "OME from 72 dpi": ome(GREY, PhysicalSizeX=352.777778),
    "oblong pixels": ome(GREY, PhysicalSizeX=26, PhysicalSizeY=13),
    "resized since": ome(GREY, PhysicalSizeX=26).replace(b'SizeX="224"', b'SizeX="448"'),
    "damaged metadata": ome(GREY, PhysicalSizeX=26).replace(b"<Pixels", b"<<ixels"),
}


@pytest.mark.parametrize("kind", SILENT)
def test_what_is_no_calibration_states_nothing(kind):
    assert Photograph(SILENT[kind]).stated_scale is None


def test_another_size_is_never_guessed():
    assert own(FRAME, image(RIG[::-1]), Scale()) is None
    assert own(FRAME, image(OTHER), Scale(same=True)) is None
    assert own(FRAME, image(OTHER), Scale(4.9)) == 4.9
    with pytest.raises(UnknownScaleError, match="its scale is not known"):
        own(FRAME, image(OTHER), Scale())
    for picture, scale in [(image(OTHER), Scale(4.9)), (image(OTHER, 4.9), Scale())]:
        with pytest.raises(UnknownScaleError, match="own scale is not known"):
            own(UNSCALED, picture, scale)


def test_a_stated_scale_is_used_and_its_source_is_told():
    settled = scales.settle(FRAME, image(OTHER, 4.9), Scale())
    assert settled.own_um_per_px == 4.9
    assert settled.note == "The file states 4.9 µm a pixel in its ImageJ calibration."


def test_a_scale_that_rounds_to_a_known_one_is_that_one():
    assert own(FRAME, image(RIG, 6.45), Scale()) is None
    assert own(FRAME, image(OTHER, 4.87), Scale(), [("new", *OTHER, 4.9)]) == 4.9


@pytest.mark.parametrize(
    ("size", "scale", "rigs", "words", "if_ignored"),
    [
        (RIG, {}, [], "images of this size have 6.5", None),
        (OTHER, {"um_per_px": 4.9}, [], "4.9 was given", 4.9),
        (OTHER, {"same": True}, [], "the collection's scale, 6.5", None),
        (RIG, {}, [("new", *RIG, 4.9)], "have 4.9 or 6.5", None),
    ],
)
def test_a_contradiction_is_asked_and_either_answer_holds(size, scale, rigs, words, if_ignored):
    picture = image(size, 3.25)
    with pytest.raises(ScaleConflictError, match=f"states 3.25 .* {words}"):
        own(FRAME, picture, Scale(**scale), rigs)
    assert own(FRAME, picture, Scale(**scale, stated=Choice.USE), rigs) == 3.25
    assert own(FRAME, picture, Scale(**scale, stated=Choice.IGNORE), rigs) == if_ignored


def test_giving_the_stated_scale_answers_the_question_too():
    assert own(FRAME, image(RIG, 3.25), Scale(3.25)) == 3.25


def test_a_collection_takes_the_commonest_scale_of_its_own_size():
    images = [image(RIG, 6.5), image(RIG), image(RIG, 6.5), image(RIG, 3), *[image(OTHER, 4.9)] * 3]
    assert scales.commonest_stated(UNSCALED, images, Scale()).um_per_px == 6.5
    assert scales.commonest_stated(UNSCALED, images, Scale(7)) is None
    assert scales.commonest_stated(UNSCALED, images, Scale(stated=Choice.IGNORE)) is None


@given(st.floats(1, 50), st.floats(1, 50), st.sampled_from([RIG, OTHER]))
def test_no_answer_comes_unasked_that_is_far_from_the_file_or_the_user(stated, typed, size):
    if scales.agree(stated, typed):
        assert scales.agree(own(FRAME, image(size, stated), Scale(typed)) or 6.5, typed)
    else:
        with pytest.raises(ScaleConflictError):
            own(FRAME, image(size, stated), Scale(typed))
