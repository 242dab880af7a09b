import pytest

from laidline.analysis import claims


@pytest.mark.parametrize(
    ("matches", "share", "outcome"),
    [
        ([True], 10, "supported"),
        ([True], 60, "uninformative"),
        ([False], 10, "not supported"),
        ([False], 0, "cannot be assessed"),
        ([], 10, "cannot be assessed"),
        ([None], 10, "cannot be assessed"),
        ([True, False, False, False], 20, "uninformative"),
    ],
)
def test_a_claim_is_weighed_against_all_the_references(matches, share, outcome):
    assert claims.weigh("c", matches, [n < share for n in range(100)]).outcome == outcome
