"""Distances are judged against each end's neighbourhood, in which a paper counts once."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from laidline.analysis.sheets import Layout
from laidline.identify.references import NEIGHBOURS, POWER, References, scaled
from laidline.workflows.measuring import spaces


def on_a_line(places, papers=None):
    order = np.arange(len(places))
    layout = Layout(order, np.full(len(order), ""), len(order))
    papers = order if papers is None else np.array(papers)
    method = SimpleNamespace(distances=cdist)
    return References(method, np.array(places, float)[:, None], layout, papers, order, scaled=True)


def test_a_radius_is_the_mean_of_the_papers_after_the_nearest_each_counted_once():
    references = on_a_line([0, 2, 2.1, 2.2, 4, 9], papers=[0, 1, 1, 1, 2, 3])
    assert references.points.radii[0] == pytest.approx((2 + 4 + 9) / 3)
    assert references.radii_without(1)[0] == pytest.approx((4 + 9) / 2)
    assert references.place(np.array([[-1.0]])).radii == pytest.approx([(3 + 5 + 10) / 3])
    assert on_a_line(range(40)).points.radii[0] == pytest.approx((1 + NEIGHBOURS) / 2)
    shown = scaled(np.array([[12.0]]), np.array([4.0]), np.array([9.0]))
    assert shown.item() == pytest.approx(12 / 36**POWER)


@given(st.integers(0, 1000), st.integers(3, 40))
def test_radii_without_a_paper_are_those_of_a_collection_that_never_had_it(seed, count):
    rng = np.random.default_rng(seed)
    places = rng.normal(size=count)
    papers = np.array([0, 1, *rng.integers(0, count, count - 2)])
    kept = papers != 0
    expected = on_a_line(places[kept], papers[kept]).points.radii
    assert on_a_line(places, papers).radii_without(0)[kept] == pytest.approx(expected)


@given(st.integers(0, 1000), st.integers(2, 30), st.floats(0.01, 100))
def test_the_unit_of_distance_changes_no_order(seed, count, unit):
    places = np.random.default_rng(seed).normal(size=count)

    def matrix(references):
        return references.between(references.points, references.points)

    expected = matrix(on_a_line(places)) * unit ** (1 - 2 * POWER)
    assert matrix(on_a_line(places * unit)) == pytest.approx(expected)


def test_only_relief_and_combined_are_scaled(full):
    every = np.arange(18)
    relief, gabor = (spaces.space(full, "papers", name) for name in ("relief", "gabor"))
    assert (gabor.rows(every) == gabor.method.distances(gabor.vectors, gabor.vectors)).all()
    matrix = relief.rows(every)
    assert matrix == pytest.approx(matrix.T) and not matrix.diagonal().any()
    unscaled = relief.method.distances(relief.vectors, relief.vectors)
    to_sheets = unscaled.reshape(18, 6, 3).min(axis=2)
    radii = np.sort(to_sheets)[:, 1 : NEIGHBOURS + 1].mean(1)
    assert matrix == pytest.approx(unscaled / np.outer(radii, radii) ** POWER, rel=1e-4)
