"""From the outcomes of trial searches to limits, rates and verdicts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import binom

from laidline.domain.verdict import Limits
from laidline.identify import limits
from laidline.identify.limits import Outcomes, exact_rate
from laidline.identify.rule import verdict_at

HUNDRED = np.arange(1.0, 101)


def outcomes(distances, right=True):
    return Outcomes(
        distances=distances,
        rescaled=np.full(len(distances), np.inf),
        right=np.broadcast_to(right, len(distances)),
    )


def test_limits_worked_by_hand():
    made = limits.calibration_from(outcomes(HUNDRED + 50), outcomes(HUNDRED))
    assert made.match_below == pytest.approx(55.05)  # rank 5.05, which is 5% of 101
    assert 96 <= made.none_above <= 1.25 * 96
    distances = (55, 56, 96, made.none_above, made.none_above + 1)
    verdicts = [verdict_at(made, distance, np.inf) for distance in distances]
    assert verdicts == ["match", "possible", "possible", "possible", "none"]
    assert (made.groups, made.repeated) == (100, 100)
    assert made.found.value == pytest.approx(0.55, abs=0.02)


def test_without_repeats_what_is_far_gets_no_verdict():
    made = limits.calibration_from(outcomes(HUNDRED), Outcomes.none())
    verdicts = [verdict_at(made, distance, np.inf) for distance in (5, 30, 101, 1e6)]
    assert verdicts == ["match", "possible", None, None]
    assert (made.has_repeats, made.false_none, made.found) == (False, None, None)


def test_a_paper_that_fits_at_another_magnification_is_possible_and_never_a_match():
    made = Limits(match_below=1, none_above=2, magnified_below=0.8)
    verdicts = [verdict_at(made, *each) for each in ((3, 0.5), (3, 2.1), (2.1, 1.9))]
    assert verdicts == ["possible", "none", "possible"]


def test_two_of_twenty_five_reaches_twenty_six_in_a_hundred():
    assert str(exact_rate(2, 25)) == "8% (1 to 26)"
    assert exact_rate(0, 20).high == pytest.approx(1 - 0.025 ** (1 / 20))
    assert exact_rate(20, 20).low == pytest.approx(0.025 ** (1 / 20))
    assert (exact_rate(0, 0).low, exact_rate(0, 0).high) == (0, 1)


@given(st.integers(1, 500), st.integers(1, 500))
def test_the_limits_of_a_rate_are_exact_for_the_count(hits, misses):
    tries = hits + misses
    rate = exact_rate(hits, tries)
    assert rate.low < rate.value < rate.high
    assert binom.cdf(hits, tries, rate.high) == pytest.approx(0.025)
    assert binom.sf(hits - 1, tries, rate.low) == pytest.approx(0.025)


@given(st.integers(0, 1000), st.integers(20, 200), st.floats(0, 4))
def test_at_most_one_in_twenty_errs_either_way(seed, count, gap):
    present, absent = np.random.default_rng(seed).normal([[10], [10 + gap]], 1, (2, count)).round(1)
    made = limits.limits_from(outcomes(absent), outcomes(present))
    assert (absent < made.match_below).sum() <= np.ceil(0.05 * (count + 1))
    assert (present > made.none_above).mean() <= 0.05
    assert made.match_below <= made.none_above


@given(st.integers(0, 1000), st.integers(20, 200), st.floats(0.01, 100))
def test_the_limit_of_match_depends_on_neither_order_nor_unit(seed, count, unit):
    absent = np.random.default_rng(seed).uniform(1, 2, count)
    expected = unit * limits.match_limit(absent)
    assert limits.match_limit(unit * absent[::-1]) == pytest.approx(expected)


def test_matches_that_name_the_wrong_paper_forbid_a_match():
    absent = outcomes(HUNDRED + 500)
    made = limits.calibration_from(absent, outcomes(HUNDRED, np.arange(100) % 4 > 0))
    assert made.right.value == pytest.approx(75 / (100 + 100 * made.false_match.value))
    assert not made.can_say_match
    assert limits.calibration_from(absent, outcomes(HUNDRED)).can_say_match


@pytest.mark.parametrize("count", [20, 30, 60, 200])
def test_a_new_paper_comes_under_the_limit_of_single_references_one_time_in_twenty(count):
    rng = np.random.default_rng(0)
    under = []
    for _ in range(150):
        references = rng.normal(size=(count, 16))
        between = cdist(references, references) + np.diag(np.full(count, np.inf))
        limit = limits.match_limit(between.min(1))
        under.append(cdist(rng.normal(size=(40, 16)), references).min(1) < limit)
    assert np.mean(under) == pytest.approx(0.05, abs=0.015)
