import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.ndimage import gaussian_filter

from laidline.analysis import captures
from laidline.methods import registry
from laidline.methods.base import Windows
from laidline.methods.capture import CaptureMeasures, marked_tiles
from support import paper, shared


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
