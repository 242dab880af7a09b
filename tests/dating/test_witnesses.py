"""Blanks, fillers and values in another unit say nothing."""

import numpy as np
import pytest

from catalogues import as_csv, finding_of, history, listing_of
from laidline.domain import measurable
from laidline.domain.fields import FieldSetting
from laidline.errors import LaidlineError
from laidline.workflows.measuring.properties import property_of

NOTHING = ["", "unknown", "n/a", "Not recorded", "-1", "9999", "-999", "9999.0"]


def late_colours(blank):
    return [blank] * 100 + ["White", "Cream"] * 100


@pytest.mark.parametrize("blank", NOTHING)
def test_early_records_that_say_nothing_accuse_nobody(blank):
    listing = listing_of(history() | {"colorWord": late_colours(blank)})
    (claim,) = finding_of(listing, "1910", colorWord="White").claims
    assert (claim.outcome, claim.anachronisms) == ("cannot be assessed", ())


def test_a_field_that_a_period_lacks_does_not_silence_the_others():
    listing = listing_of(history() | {"colorWord": late_colours("")})
    (claim,) = finding_of(listing, "1910", colorWord="White", fluorescence=3.2).claims
    assert claim.outcome == "not supported" and "Untested: color word White" in claim.sentence


@pytest.mark.parametrize(
    ("title", "blanks", "values", "expected"),
    [
        ("backp", 89, ["K11", "A09"], True),
        ("Watermark", 40, ["Crown"], True),
        ("verso", 89, ["K11", "A09"], True),
        ("resin", 85, ["x"], True),
        ("backprint", 89, ["K11", "none"], False),
        ("colorWord", 23, ["White", "Cream"], False),
        ("colorWord", 95, ["White", "Cream"], False),
        ("coating", 50, ["baryta"], False),
    ],
)
def test_which_fields_are_of_marks(title, blanks, values, expected):
    cells = [""] * blanks + (values * 100)[: 100 - blanks]
    assert measurable.seems_of_marks(title, cells) is expected


def test_the_user_says_what_a_blank_means_and_unknown_never_means_none():
    def outcome(field, blank, is_none):
        settings = {field: FieldSetting(blank_is_none=is_none)}
        listing = listing_of(history() | {field: late_colours(blank)}, field_settings=settings)
        return finding_of(listing, "1910", **{field: "White"}).claims[0].outcome

    assert outcome("backprint", "", None) == outcome("colorWord", "", True) == "not supported"
    assert outcome("backprint", "", False) == "cannot be assessed"
    assert outcome("backprint", "unknown", True) == "cannot be assessed"


@pytest.mark.parametrize("seed", range(6))
def test_blanks_and_fillers_added_to_a_catalogue_make_no_new_accusation(seed):
    rng = np.random.default_rng(seed)
    clean = {name: list(map(str, cells)) for name, cells in history(120, seed).items()}
    clean["tint"] = list(rng.choice(["white", "cream"], 120))
    fields = list(clean)[1:]
    for name in fields:
        for at in rng.choice(120, 15):
            clean[name][at] = ""
    filled = {
        name: [cell or rng.choice(NOTHING) for cell in [*clean[name], *[""] * 60]]
        for name in fields
    }
    filled["date"] = [*clean["date"], *rng.integers(1880, 1950, 60)]
    listings = [listing_of(clean), listing_of(filled)]
    new = history(20, seed + 50) | {"tint": ["white"] * 20}
    observed = rng.choice(fields, 2, replace=False)
    for at in rng.choice(20, 10):
        typed = {name: new[name][at] for name in observed}
        before, after = (finding_of(each, "1915", **typed) for each in listings)
        assert after.dating.timeline == before.dating.timeline
        assert after.claims[0].outcome == before.claims[0].outcome


@pytest.mark.parametrize("seed", range(4))
def test_blanking_a_period_accuses_no_true_date(seed):
    columns = history(200, seed)
    new = history(30, seed + 50)
    name = list(columns)[1 + seed]
    columns[name] = [
        "" if year < 1940 else cell
        for year, cell in zip(columns["date"], columns[name], strict=True)
    ]
    listing = listing_of(columns)
    for year, value in zip(new["date"], new[name], strict=True):
        assert finding_of(listing, year, **{name: value}).claims[0].outcome != "not supported"


@pytest.mark.parametrize("odd", ["-1", "9999", "0", "999", "250", "0.0098", "9.8"])
def test_an_odd_thickness_stretches_no_range_and_hides_no_warning(odd):
    columns = history()
    columns["thickness"] = [odd] * 3 + list(columns["thickness"][3:])
    listing = listing_of(columns)
    assert list(property_of(listing, "thickness").recorded[:4]) == [False] * 3 + [True]
    assert "which run from 0.07" in finding_of(listing, thickness=0.7).observations[0]


def test_a_reading_that_only_looks_like_a_filler_or_a_stray_is_kept():
    listing = listing_of(
        {
            "warmth": [-1, -3.5, *range(28)],
            "fluorescence": [5, 9, *np.linspace(0.1, 0.3, 28).round(2)],
            "gloss": [99, *range(2, 60, 2)],
        }
    )
    assert all(property_of(listing, name).recorded.all() for name in listing.fields)
    assert finding_of(listing, warmth=-1).measurements[0].text == "-1"


def test_fillers_and_strays_are_named_at_import_and_in_a_later_spreadsheet(cli, tmp_path):
    columns = history(40)
    columns["thickness"] = [250, 9999, *columns["thickness"][2:]]
    (tmp_path / "first.csv").write_text(as_csv(columns))
    (tmp_path / "later.csv").write_text("id,thickness\nr5,180\nr6,190")
    first = cli("add", "--catalogue", tmp_path / "first.csv", "-c", "papers")[1]["notes"]
    assert first[:2] == [
        'In "thickness", 1 value is taken to mean "not recorded": 9999 ("r1").',
        'In "thickness", 1 value is not used, since the unit seems to be another: 250 ("r0"). '
        "Convert it, or write its unit in the cell.",
    ]
    later = cli("add", "--catalogue", tmp_path / "later.csv", "-c", "papers")[1]["notes"]
    assert '180 ("r5") and 190 ("r6")' in later[0]


@pytest.mark.parametrize(
    ("typed", "hint", "is_tested"),
    [
        ({"thickness": 250}, "µm for mm", False),
        ({"thickness": 10}, "mil for mm", False),
        ({"thickness": 0.5}, "", True),
        ({"fluorescence": 12}, "", True),
        ({"fluorescence": 3000}, "", False),
    ],
)
def test_a_wrong_unit_is_suggested_only_where_a_real_one_fits(typed, hint, is_tested):
    finding = finding_of(listing_of(history()), **typed)
    warning = finding.observations[0]
    assert "lies outside all" in warning and ("unit" in warning) == bool(hint) and hint in warning
    assert finding.dating.has_range == is_tested


def test_a_value_in_doubt_hides_no_other_evidence():
    listing = listing_of(history())
    finding = finding_of(listing, "1920", thickness=250, fluorescence=12)
    assert finding.claims[0].outcome == "not supported" and len(finding.observations) == 3
    assert finding_of(listing, thickness="250 µm").measurements[0].text == "0.25"


@pytest.mark.parametrize("nothing", NOTHING[1:])
def test_a_typed_filler_is_no_observation(nothing):
    listing = listing_of(history())
    finding = finding_of(listing, "1920", fluorescence=nothing, resin=nothing, thickness=0.17)
    assert finding.dating.basis == ("thickness",) and "untested" in finding.observations[0]
    with pytest.raises(LaidlineError, match="not recorded"):
        finding_of(listing, fluorescence=nothing)
