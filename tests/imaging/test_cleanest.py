import numpy as np
from PIL import Image, ImageDraw

from laidline.imaging.cleanest import cleanest_centre
from laidline.imaging.decode import Photograph
from support import encoded, paper


def stroked(pixels):
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).line([(0, 20), (150, 40)], fill=25, width=4)
    return np.asarray(image)


QUERY = paper(7, 5)


def test_the_cleanest_window_avoids_the_ink():
    x, y = cleanest_centre(
        Photograph(
            encoded(np.hstack([stroked(QUERY), stroked(QUERY), paper(7, 6), stroked(QUERY)]))
        ),
        192,
    )
    assert 440 <= x <= 480 and y == 96
