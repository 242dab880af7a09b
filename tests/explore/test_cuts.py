import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from laidline.analysis import cuts, trees
from laidline.identify import groups
from laidline.identify.references import scaled


def tree_of(points):
    return trees.linkage(cdist(points, points))


def same_group(labels):
    return np.equal.outer(labels, labels)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=7), st.integers(0, 100))
def test_the_suggested_cut_finds_plain_groups_of_any_size(sizes, seed):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes) + 2), [*sizes, 3, 1])
    points = 4 * rng.normal(size=(truth.max() + 1, 100))[truth] + rng.normal(size=(len(truth), 100))
    tree = tree_of(points)
    assert (same_group(trees.cut(tree, cuts.suggested(tree))) == same_group(truth)).all()


@pytest.mark.parametrize("count", [1, 2, 30])
def test_prints_that_are_all_equally_unlike_are_left_alone(count):
    tree = tree_of(np.random.default_rng(0).normal(size=(count, 200)))
    assert len(set(trees.cut(tree, cuts.suggested(tree)))) == count


def test_a_cut_is_fitted_to_the_known_prints_alone():
    points = np.array([[0.0], [1], [10], [12], [20], [20.5], [40], [70]])
    known = np.array([1, 1, 2, 2, 0, 0, 3, 3])
    tree = tree_of(points)
    fit = cuts.fitted(tree, known)
    assert (fit.precision, fit.recall) == (1, pytest.approx(2 / 3))
    assert np.bincount(trees.cut(tree, fit.height)).tolist().count(2) == 3
    assert cuts.fitted(tree, np.array([1, 2, 1, 2, 0, 0, 0, 0])) is None


def test_a_pair_without_a_distance_joins_last():
    distances = np.array([[0, np.nan, 3], [np.nan, 0, 4], [3, 4, 0]])
    assert same_group(trees.cut(trees.linkage(distances), 4))[0].tolist() == [True, False, True]


def test_groups_that_crowd_closer_than_the_references_are_told_apart():
    """Nine papers lie 3 apart, but two lie 2 apart, which the references would call close."""
    centres = np.eye(9) * 3 / 2**0.5
    centres[8] = centres[0] + 2 * np.eye(9)[8]
    truth = np.repeat(np.arange(9), 3)
    points = centres[truth] + np.random.default_rng(0).normal(0, 0.1, (27, 9))
    radii = np.full(27, 4.0)
    distances = scaled(cdist(points, points), radii, radii)
    cut = scaled(np.array([[2.3]]), radii[:1], radii[:1]).item()
    assert len(set(trees.cut(trees.linkage(distances), cut))) == 8
    tightened = groups.tightened(distances, radii, remoteness=1, cut=cut)
    assert (same_group(trees.cut(trees.linkage(tightened), cut)) == same_group(truth)).all()


@given(st.integers(2, 30), st.floats(0.5, 2), st.floats(0, 2))
def test_tightening_never_shortens_a_distance(count, remoteness, cut):
    rng = np.random.default_rng(count)
    points = rng.normal(size=(count, 3))
    distances = cdist(points, points)
    radii = rng.uniform(0.5, 2, count)
    tightened = groups.tightened(distances, radii, remoteness=remoteness, cut=cut)
    assert (tightened >= distances * (1 - 1e-9)).all()
