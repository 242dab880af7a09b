import numpy as np

from laidline.methods.base import Windows
from laidline.methods.spot import SPOT, same_spot
from support import paper


def spots(images):
    return SPOT.describe(Windows((np.array(images) / 255 * 65535).astype(np.uint16)))


def test_a_spot_is_known_under_any_tone_curve_and_no_other_place_is():
    captures = np.array([paper(n, c) for n in range(6) for c in range(2)])
    assert (same_spot(spots(captures), spots(255 * (captures / 255) ** 2.2)) == np.eye(12)).all()


def test_a_spot_is_known_after_the_sheet_was_nudged():
    sheets = np.array([paper(n, 0, (256, 256)) for n in range(6)])
    nudged = sheets[:, 11:203, 20:212]
    assert (same_spot(spots(sheets[:, :192, :192]), spots(nudged)) == np.eye(6)).all()
