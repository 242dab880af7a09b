import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.analysis import scaling
from laidline.methods.base import Windows
from laidline.methods.signature import SIGNATURE, same_capture
from laidline.workflows.measuring import spaces
from support import paper


def test_a_radius_is_the_mean_of_four_records_each_counted_once():
    distances = np.array([[9.0, 1, 2, 3, 4, 5, 6, np.inf]])
    nearest = scaling.nearest_records(distances, np.array([0, 0, 1, 2, 3, 4, 5, 6]))
    assert nearest.radii() == [2.5]
    assert nearest.radii(without=np.array([0])) == [3.5]
    shown = scaling.scaled(np.array([[12.0]]), np.array([4.0]), np.array([9.0]))
    assert shown.item() == pytest.approx(12 / 36**0.45)


@given(st.integers(0, 1000), st.integers(1, 30), st.floats(0.01, 100))
def test_the_unit_of_distance_changes_no_order(seed, count, unit):
    places = np.random.default_rng(seed).normal(size=count + 1)
    distances = abs(places[:, None] - places)

    def scaled(matrix):
        others = matrix + np.diag(np.full(len(matrix), np.inf))
        radii = scaling.nearest_records(others, np.arange(len(matrix))).radii()
        return scaling.scaled(matrix, radii, radii)

    assert scaled(distances * unit) == pytest.approx(scaled(distances) * unit**0.1)


def test_only_relief_and_combined_are_scaled(full):
    every = np.arange(18)
    relief, gabor = (spaces.space(full, "papers", name) for name in ("relief", "gabor"))
    assert (gabor.rows(every) == gabor.method.distances(gabor.vectors, gabor.vectors)).all()
    matrix = relief.rows(every)
    assert matrix == pytest.approx(matrix.T) and not matrix.diagonal().any()
    unscaled = relief.method.distances(relief.vectors, relief.vectors)
    radii = np.sort(unscaled)[:, 1:5].mean(1)
    assert matrix == pytest.approx(unscaled / np.outer(radii, radii) ** 0.45, rel=1e-4)


def test_a_signature_knows_a_capture_under_any_tone_curve_and_no_other_capture():
    captures = np.array([paper(n, c) for n in range(6) for c in range(2)]) / 255

    def signatures(grey):
        return SIGNATURE.describe(Windows((grey * 65535).astype(np.uint16)))

    assert (same_capture(signatures(captures), signatures(captures**2.2)) == np.eye(12)).all()
