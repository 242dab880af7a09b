import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from laidline.analysis import verdicts
from laidline.domain.verdict import Rate


def calibrated(present, absent, right=True):
    trials = verdicts.Trials(
        present=present,
        absent=absent,
        right=np.broadcast_to(right, len(present)),
        groups=np.arange(len(present)) // 2,
    )
    return verdicts.calibrate(trials)


def test_thresholds_worked_by_hand():
    hundred = np.arange(1.0, 101)
    assert verdicts.thresholds(hundred, hundred + 50) == (55, pytest.approx(1.15 * 96))
    made = calibrated(hundred, hundred + 500)
    assert [made.verdict(d) for d in (95, 96, 300, 505, 506)] == [
        "match",
        "possible",
        "possible",
        "possible",
        "none",
    ]
    assert made.false_match == Rate(0, 0, 3 / 50)


@given(st.integers(0, 1000), st.integers(20, 200), st.floats(0, 4))
def test_at_most_one_in_twenty_errs_either_way(seed, count, gap):
    present, absent = np.random.default_rng(seed).normal([[10], [10 + gap]], 1, (2, count)).round(1)
    match_below, none_above = verdicts.thresholds(present, absent)
    assert max((absent < match_below).mean(), (present > none_above).mean()) <= 0.05


def test_matches_that_name_the_wrong_group_are_only_possible():
    hundred = np.arange(1.0, 101)
    made = calibrated(hundred, hundred + 500, np.arange(100) % 4 > 0)
    assert made.right.value == pytest.approx(0.75, abs=0.02) and made.verdict(1) == "possible"


@pytest.mark.parametrize("count", [20, 30, 60, 200])
def test_a_new_paper_comes_under_the_limit_of_single_references_one_time_in_twenty(count):
    rng = np.random.default_rng(0)
    under = []
    for _ in range(150):
        references = rng.normal(size=(count, 16))
        between = cdist(references, references) + np.diag(np.full(count, np.inf))
        limit = verdicts.match_threshold(between.min(1))
        under.append(cdist(rng.normal(size=(40, 16)), references).min(1) < limit)
    assert np.mean(under) == pytest.approx(0.05, abs=0.015)
