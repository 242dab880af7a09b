import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from laidline.analysis import disputes, embedding, matrices, sheets, summary
from laidline.analysis.retrieval import Retrieval
from laidline.analysis.sheet_matrix import between_sheets
from laidline.identify.views import to_sheets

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
    query = sheets.Layout(np.zeros(2, int), np.array(["rr", "vr"]), 1)
    found = between_sheets(distances, query, others)
    assert found[0] == pytest.approx([12.5**0.5, 2, NAN, 50**0.5], nan_ok=True)


def layout_of(views_by_sheet):
    numbers = [number for number, views in enumerate(views_by_sheet) for _ in views]
    views = [view for views in views_by_sheet for view in views]
    return sheets.Layout(np.array(numbers), np.array(views), len(views_by_sheet))


SHEETS = st.lists(st.lists(st.sampled_from(["rr", "vr", ""]), min_size=1, max_size=4), min_size=1)


@given(SHEETS, SHEETS)
def test_each_row_of_a_matrix_of_sheets_is_that_sheets_search(down, across):
    rows = layout_of(down)
    columns = layout_of(across)
    distances = np.random.default_rng(0).random((len(rows.views), len(columns.views)))
    matrix = between_sheets(distances, rows, columns)
    for number, views in enumerate(down):
        searched = to_sheets(distances[rows.sheets == number], views, columns)
        assert matrix[number] == pytest.approx(searched, nan_ok=True)


def test_graded_fields_leave_the_unknown_blank():
    graded = matrices.graded([np.array([1, 1, 2, 3, 0]), np.array([1, 1, 1, 2, 0])])
    assert graded[0] == pytest.approx([0, 0, 0.5, 1, NAN], nan_ok=True)


def test_only_a_change_of_order_is_a_disagreement():
    points = np.array([[0], [1], [10], [11.5]])
    expert = matrices.graded([np.array([1, 1, 2, 2])])
    perfect = disputes.disagreement(expert, cdist(points, points))
    assert (perfect.disputed, perfect.agreement) == ([], 1)
    assert perfect.spearman < 0.9
    points[3] = 40
    found = disputes.disagreement(expert, cdist(points, points))
    assert set(found.disputed) == {(2, 3), (1, 2)}
    assert (found.difference[2, 3], found.difference[1, 2]) == (1, -1)
    assert matrices.misfits(cdist(points, points), np.array([1, 1, 2, 2])) == [
        matrices.Misfit(item=2, nearer_group=1, to_own=30, to_nearer=9.5)
    ]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), min_size=2, max_size=12))
def test_agreement_is_the_share_of_couples_in_the_experts_order(pairs):
    said, measured = np.array(pairs, float).T
    couples = [(a, b) for a, b in itertools.permutations(pairs, 2) if a[0] < b[0]]
    scores = [(np.sign(b[1] - a[1]) + 1) / 2 for a, b in couples]
    expected = pytest.approx(np.mean(scores)) if couples else None
    assert disputes.agreement(said, measured) == expected


@given(st.integers(0, 1000), st.sets(st.integers(0, 11), min_size=2))
def test_a_block_shows_the_disputes_that_the_whole_showed(seed, members):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(12, 2))
    computed = cdist(points, points)
    expert = matrices.graded([rng.integers(1, 4, 12)])
    block = np.ix_(sorted(members), sorted(members))
    scale = disputes.common_scale(expert, computed)
    inside = disputes.disagreement(expert[block], computed[block], scale).difference
    np.testing.assert_equal(inside, disputes.disagreement(expert, computed).difference[block])


def test_a_sketch_from_a_few_landmarks_keeps_the_distances_of_a_plane():
    points = np.random.default_rng(0).normal(size=(50, 2))
    landmarks = np.array([40, 3, 17, 8])
    places = embedding.landmark_places(cdist(points, points[landmarks]), landmarks)
    assert cdist(places, places) == pytest.approx(cdist(points, points), abs=1e-6)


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
