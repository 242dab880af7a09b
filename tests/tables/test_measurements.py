import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalogues import history, listing_of
from laidline.domain.fields import FieldSetting
from laidline.domain.measurable import guessed
from laidline.domain.measurements import agreement_summary, other_paper_sentence
from laidline.errors import LaidlineError
from laidline.workflows.measuring import measurements, properties
from laidline.workflows.measuring.measurements import distances, read_query

PAPERS = {
    "date": ["1920", "1930", "1940", "1950", "1960"],
    "Thickness (mm)": ["0,10", "0,20", "0,25", "", "0,40"],
    "gloss": [5, 20, 40, 40, 80],
    "base": ["#ffffff", "#f0e9d6", "#f1e9d5", "", "#d8c090"],
    "resin": [0, 0, 0, 1, 1],
}


@pytest.mark.parametrize(
    ("title", "cells", "kind"),
    [
        ("thickness", ["0.25", "0,31", "n/a"], "number"),
        ("thickness", ["250 µm", "0.3 mm"], "number"),
        ("gloss", ["10", "20", "30"], "number"),
        ("dminHex", ["#e3e2e2", "#EDE8E4"], "colour"),
        ("base colour", ["e3e2e2", "rgb(240, 233, 214)"], "colour"),
        ("resin", ["0", "1", "1"], "category"),
        ("backprint", ["K11", "K11", "A09"], "category"),
        ("remark", [f"remark {n}" for n in range(60)], None),
        ("catalogue number", ["12.5", "17.1"], None),
        ("sbid", ["2968", "4788"], None),
        ("isoGroup", ["0.0", "2.0", "3.0"], None),
        ("acquired", ["1998", "2004"], None),
        ("lookup", ["007", "012"], None),
        ("order", [str(n) for n in range(1, 20)], None),
        ("maker", ["A", "A", "B"], None),
    ],
)
def test_what_a_field_holds_is_guessed_from_its_cells(title, cells, kind):
    assert guessed(title, cells) == kind


def test_settings_overrule_the_guess():
    settings = {
        "gloss": FieldSetting(hidden=True),
        "base": FieldSetting(measured=False),
        "box": FieldSetting(measured=True),
        "date": FieldSetting(measured=True),
    }
    listing = listing_of(PAPERS | {"box": [3, 9, 4, 7, 7]}, field_settings=settings)
    assert properties.measured_fields(listing) == ["Thickness (mm)", "box"]


@pytest.mark.parametrize("typed", ["0.25", "0,25", " 0.25 mm", "250 µm", "250um"])
def test_a_value_is_read_in_the_unit_of_its_field(typed):
    (thickness,) = read_query(listing_of(PAPERS), {"thickness": typed})
    assert (thickness.field, thickness.shown, thickness.warning) == (
        "Thickness (mm)",
        "0.25 mm",
        "",
    )


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"thickness": "thin"}, "not clearly one number in mm"),
        ({"thickness": "1,250"}, "not clearly one number"),
        ({"thickness": "inf"}, "not clearly one number"),
        ({"base": "cream"}, "not a colour"),
        ({"date": "1930"}, 'no measurement "date"'),
        ({"weight": "3"}, r"It has: Thickness \(mm\), gloss, base, resin"),
    ],
)
def test_a_value_that_cannot_be_used_is_refused(typed, cause):
    with pytest.raises(LaidlineError, match=cause):
        read_query(listing_of(PAPERS), typed)


def test_a_value_outside_all_references_is_named():
    thickness, base = read_query(listing_of(PAPERS), {"thickness": "250", "base": "#102030"})
    assert "0.1 to 0.4 mm" in thickness.warning and "µm for mm" in thickness.warning
    assert "outside all the references" in base.warning


def test_a_print_brings_its_measurements_and_never_its_date():
    prints = listing_of(
        {"date": ["1930"], "thickness_um": ["250"], "Gloss": ["n/a"], "resin": ["no"]}
    )
    stored = measurements.stored_values(listing_of(PAPERS), prints, prints.records["r0"])
    assert stored == {"Thickness (mm)": "0.25", "resin": "no"}


def test_a_missing_value_is_neither_favoured_nor_dropped():
    listing = listing_of(PAPERS)
    found = distances(listing, read_query(listing, {"thickness": "0.25"}))
    assert found[2] == 0 and found[1] < found[3] < found[0]


@given(st.floats(0.1, 0.4))
def test_on_either_side_of_a_value_the_nearer_record_comes_first(thickness):
    listing = listing_of(PAPERS)
    found = distances(listing, read_query(listing, {"thickness": f"{thickness:.4f}"}))[[0, 1, 2, 4]]
    nearest = found.argmin()
    assert (np.diff(found[: nearest + 1]) <= 0).all() and (np.diff(found[nearest:]) >= 0).all()


def test_measurements_decide_between_papers_of_one_surface():
    listing = listing_of(PAPERS)
    query = read_query(listing, {"thickness": "0.25", "gloss": "40"})
    texture = np.array([0.5, np.nan, 0.6, np.nan, 1.5])
    allowed = np.array([True, True, True, True, False])
    joined = distances(listing, query, texture, allowed)
    assert np.nanargmin(joined) == 2 and joined[2] == pytest.approx(0.6)
    assert np.isfinite(joined).tolist() == allowed.tolist()
    assert distances(listing, (), texture) is texture


def test_each_property_agrees_differs_or_is_not_recorded():
    settings = {"Thickness (mm)": FieldSetting(tolerance=0.02, label="Caliper")}
    listing = listing_of(PAPERS, field_settings=settings)
    query = read_query(listing, {"caliper": "0.23", "base": "#f0e9d6", "resin": "No"})
    found = {
        id: measurements.agreements(listing, query, listing.records[id]) for id in listing.records
    }
    assert [[each.outcome for each in found[id]] for id in ("r1", "r2", "r3", "r4")] == [
        ["differs", "agrees", "agrees"],
        ["agrees", "agrees", "agrees"],
        ["not recorded", "not recorded", "differs"],
        ["plainly differs", "plainly differs", "differs"],
    ]
    assert agreement_summary(found["r3"]) == "0 of 1 agree; Caliper and base not recorded"
    assert other_paper_sentence("r1", found["r1"]) == ""
    assert "Caliper (0.4 mm, against 0.23 mm)" in other_paper_sentence("r4", found["r4"])


def test_distances_between_records_are_those_of_a_search_from_each():
    columns = history(12)
    columns["gloss"] = ["", "", *columns["gloss"][2:]]
    listing = listing_of(columns)
    matrix = measurements.measured(listing).between(np.arange(12), np.arange(12))
    assert matrix == pytest.approx(matrix.T) and not matrix.diagonal().any()
    stored = measurements.stored_values(listing, listing, listing.records["r5"])
    del stored["resin"]  # maps and heatmaps compare numbers and colours
    assert matrix[5] == pytest.approx(distances(listing, read_query(listing, stored)))


def test_a_glyph_shows_percentiles_of_the_collection():
    listing = listing_of(PAPERS)
    glyph = measurements.glyph(listing, listing.records["r3"])
    assert [(spoke.label, spoke.percentile) for spoke in glyph.spokes] == [
        ("Thickness", None),
        ("gloss", 60.0),
    ]
    own = measurements.query_glyph(listing, read_query(listing, {"gloss": "500", "base": "F0E9D6"}))
    assert (own.spokes[1].percentile, own.colour) == (100.0, "#f0e9d6")
    assert measurements.query_glyph(listing, ()) is None
