import numpy as np

from catalogues import history, listing_of
from laidline.domain.fields import FieldSetting
from laidline.workflows.identify.offered_fields import offered_fields
from laidline.workflows.measuring.properties import property_of


def with_noise(count=300):
    rng = np.random.default_rng(1)
    return {f"noise {letter}": rng.normal(5, 1, count).round(2) for letter in "abcde"}


def test_what_dates_a_paper_comes_first_and_noise_is_not_taken_for_it():
    offered = offered_fields(listing_of(with_noise() | history()))
    assert offered.telling[0] == "thickness"
    assert set(offered.telling) <= {"thickness", "fluorescence", "resin"}
    assert (offered.first, len(offered.every)) == (offered.telling, 9)


def test_a_hidden_field_is_not_offered_and_the_next_best_takes_its_place():
    settings = {"thickness": FieldSetting(hidden=True)}
    offered = offered_fields(listing_of(with_noise() | history(), field_settings=settings))
    assert "thickness" not in offered.every
    assert offered.telling[0] == "fluorescence"


def test_without_dates_the_measurements_keep_the_catalogues_order():
    cells = history() | with_noise()
    del cells["date"]
    offered = offered_fields(listing_of(cells))
    assert offered.first == ["thickness", "gloss", "fluorescence", "noise a", "noise b"]
    assert not offered.telling


def test_a_filler_does_not_stretch_the_range_and_no_unit_is_invented():
    cells = ["0.21", "9999", "0.18", "-1", "unknown", "0.3", "0.25", "0.2"]
    listing = listing_of({"thickness": cells, "caliper_mm": cells})
    assert property_of(listing, "thickness").extent == "0.18 to 0.3"
    assert property_of(listing, "caliper_mm").extent == "0.18 to 0.3 mm"
