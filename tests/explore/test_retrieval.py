import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.analysis.retrieval import codes, retrieve
from laidline.methods.metrics import euclidean
from support import shared


def scores(points, labels, records=None):
    points = np.array(points, np.float32).reshape(len(points), -1)
    found = retrieve(lambda at: euclidean(points[at], points), codes(labels), records)
    return found, found.scores()


def test_scores_worked_by_hand():
    found, table = scores([0, 1, 3, 7, 20], ["a", "b", "a", "a", ""])
    assert found.queries.tolist() == [0, 2, 3]
    assert [r.tolist() for r in found.ranks] == [[2, 3], [2, 3], [1, 3]]
    assert table[0] == pytest.approx([0, 1 / 2, (1 / 2 + 2 / 3) / 2])
    assert table[2] == pytest.approx([1, 1, (1 + 2 / 3) / 2])


def test_a_method_that_sees_nothing_gains_nothing_from_the_order_of_the_files():
    assert scores([0] * 6, "aabbcc")[1].mean(0) == pytest.approx([0, 1 / 5, 1 / 5])


def test_a_querys_own_record_is_neither_match_nor_rival():
    found, _ = scores([0, 0.1, 5, 2], "aaab", codes("xxyz"))
    assert [r.tolist() for r in found.ranks] == [[2], [2], [2, 3]]


@given(st.permutations(range(9)))
def test_scores_do_not_depend_on_order(order):
    points, labels = np.array([0, 1, 1, 2, 2, 2, 5, 5, 9]), np.array(list("abababccc"))
    shuffled = scores(points[order], labels[order].tolist())[1].mean(0)
    assert shuffled == pytest.approx(scores(points, labels.tolist())[1].mean(0))


@pytest.mark.parametrize(
    ("by", "expected"), [("slot", [27.7, 45.0, 26.9]), ("view", [38.0, 55.3, 35.8])]
)
def test_the_matisse_figures(by, expected):
    rows = list(csv.DictReader(shared("matisse/vectors.csv").read_text().splitlines()))
    rows.sort(key=lambda r: (int(r["row"]), r["slot"] if by == "slot" else r["capture"][-2:]))
    vectors = np.array([[float(r[f"v{i}"]) for i in range(16)] for r in rows]).reshape(-1, 64)
    _, table = scores(vectors, [r["edition"] for r in rows[::4]])
    assert 100 * table.mean(0) == pytest.approx(expected, abs=0.05)
