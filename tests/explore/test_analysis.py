import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from laidline.analysis import embedding, matrices, sheets, summary
from laidline.analysis.retrieval import Retrieval

NAN = np.nan


def retrieval(*ranks, candidates=5):
    return Retrieval(
        np.arange(len(ranks)), [np.array(r) for r in ranks], np.full(len(ranks), candidates)
    )


@pytest.mark.parametrize("matches", [1, 2, 4, 5])
def test_chance_is_the_mean_over_all_rankings(matches):
    every = retrieval(*itertools.combinations(range(1, 6), matches)).scores().mean(0)
    assert summary.chance(np.array([matches]), np.array([5]))[0] == pytest.approx(every)


def test_intervals_come_from_groups_not_queries():
    found = retrieval(*[[1]] * 50, *[[2]] * 50)
    few, many = (
        summary.summarise(found, groups) for groups in (np.arange(100) // 25, np.arange(100))
    )
    assert few.means[0] == 0.5 and (few.low[0], few.high[0]) == (0, 1)
    assert (many.low[0], many.high[0]) == pytest.approx((0.4, 0.6), abs=0.02)


def test_precision_against_recall():
    assert summary.precision_at_recalls(retrieval([1, 4])).tolist() == [1] * 10 + [0.5] * 10


def test_sheets_are_compared_view_by_view():
    others = sheets.Layout(
        np.array([0, 0, 1, 1, 2, 3]), np.array(["rr", "vr", "rr", "rr", "vt", ""]), 4
    )
    distances = np.array([[3.0, 0, 5, 2, 0, 6], [0, 4, 0, 0, 0, 8]])
    found = sheets.root_mean_square(
        sheets.by_view(distances, sheets.one_sheet(["rr", "vr"]), others)
    )
    assert found[0] == pytest.approx([12.5**0.5, 2, NAN, 50**0.5], nan_ok=True)


def test_graded_fields_leave_the_unknown_blank():
    graded = matrices.graded([np.array([1, 1, 2, 3, 0]), np.array([1, 1, 1, 2, 0])])
    assert graded[0] == pytest.approx([0, 0, 0.5, 1, NAN], nan_ok=True)


def test_only_a_change_of_order_is_a_disagreement():
    points = np.array([[0], [1], [10], [11.5]])
    expert = matrices.graded([np.array([1, 1, 2, 2])])
    assert not matrices.disagreement(expert, cdist(points, points)).disputed
    points[3] = 40
    found = matrices.disagreement(expert, cdist(points, points))
    assert (
        set(found.disputed) == {(2, 3), (1, 2)}
        and found.difference[2, 3] == -found.difference[1, 2] == 1
    )
    assert matrices.misfits(cdist(points, points), np.array([1, 1, 2, 2])) == [(2, 1, 30, 9.5)]


def test_block_means_leave_out_blanks_and_the_diagonal():
    matrix = np.array([[0, 2, 4], [2, 0, NAN], [4, NAN, 0]])
    assert matrices.block_means(matrix, np.array([0, 2])) == pytest.approx(
        np.array([[2, 4], [4, NAN]]), nan_ok=True
    )


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_map_of_very_few_keeps_their_distances(count):
    points = np.random.default_rng(0).normal(size=(count, 5))
    places = embedding.classical(cdist(points, points))
    assert places.shape == (count, 2) and cdist(places, places) == pytest.approx(
        cdist(points, points), abs=1e-6
    )


def test_a_new_point_joins_a_cluster_not_the_gap_whatever_the_batch():
    places = np.array([[0.0, 0], [0, 1], [1, 0], [100, 0], [100, 1]])
    distances = np.array([[1, 1.1, 1.2, 1.3, 1.4], [9, 9, 9, 1, 2]])
    placed = embedding.place(distances, places)
    assert (
        placed[:, 0] == pytest.approx([0, 100], abs=2.5)
        and (embedding.place(distances[1:], places) == placed[1]).all()
    )
