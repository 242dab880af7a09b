"""What judgements say about pairs, and how Isomap fills them in."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from laidline.analysis.judged import Opinions, isomap_filled
from laidline.domain.judgements import Judgement, Task

NAN = np.nan


def test_similarity_is_the_share_of_judges_who_saw_both():
    sorted_by = {"x": {"a": 1, "b": 1, "c": 2}, "y": {"a": 1, "b": 2}, "z": {"a": 5, "b": 5}}
    said = [
        Judgement(judge, Task.PILE, label, "", str(pile))
        for judge, piles in sorted_by.items()
        for label, pile in piles.items()
    ]
    pooled = Opinions(said, {label: [at] for at, label in enumerate("abcd")}, 4).pooled()
    assert pooled[0] == pytest.approx([1, 2 / 3, 0, NAN], nan_ok=True)


def test_isomap_grades_pairs_by_the_path_between_them():
    chain = np.eye(4) + 0.8 * (np.eye(4, k=1) + np.eye(4, k=-1))
    assert isomap_filled(chain)[0] == pytest.approx([1, 2 / 3, 1 / 3, 0], abs=1e-6)


@given(st.integers(0, 2**32), st.integers(2, 9), st.integers(1, 5))
def test_items_that_nobody_judged_change_nothing_and_stay_blank(seed, judged, unjudged):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.choice([0, 0, 0.3, 0.6, 1, NAN], (judged, judged)), 1)
    said = upper + upper.T + np.eye(judged)
    size = judged + unjudged
    places = np.sort(rng.permutation(size)[:judged])
    wider = np.full((size, size), NAN)
    expected = wider.copy()
    wider[np.ix_(places, places)] = said
    expected[np.ix_(places, places)] = isomap_filled(said)
    np.testing.assert_allclose(isomap_filled(wider), expected)


def test_isomap_never_calls_unlike_what_was_only_judged_alike():
    assert isomap_filled(np.array([[1, 0.9], [0.9, 1]]))[0, 1] == pytest.approx(0.9)
    chain = np.array([[1, 0.9, NAN], [0.9, 1, 0.9], [NAN, 0.9, 1]])
    assert isomap_filled(chain)[0] == pytest.approx([1, 0.85, 0.7], abs=1e-6)
