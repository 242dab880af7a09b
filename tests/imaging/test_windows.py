import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.domain.geometry import Box, Frame
from laidline.imaging import window


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((2080, 1536), (1024, 4)),
        ((1024, 1024), (1024, 4)),
        ((775, 648), (512, 2)),
        ((511, 600), (448, 1)),
        ((130, 128), (128, 1)),
    ],
)
def test_the_window_follows_the_short_side(size, expected):
    frame = window.frame_for([size], None)
    assert (frame.window_px, frame.reduction) == expected


def test_the_commonest_size_counts_either_way_up():
    assert window.frame_for([(600, 800), (2080, 1536), (800, 600)], None) == Frame(800, 600, 512, 2)


def test_a_finer_image_gives_a_larger_box():
    assert window.place(Frame(2080, 1536, 1024, 4, 6.5), 2448, 2048, 4.9) == Box(545, 345, 1358)


@given(st.integers(512, 3000), st.integers(512, 3000), st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
def test_a_window_always_lies_inside_its_image(width, height, x, y):
    box = window.place(Frame(800, 600, 512, 2), width, height, None, (x, y))
    assert 0 <= box.left <= width - 512 and 0 <= box.top <= height - 512
