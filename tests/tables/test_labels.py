import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalogues import finding_of, history, listing_of
from laidline.domain.fields import FieldSetting
from laidline.domain.labels import abridged, readable
from laidline.reports.results import result_rows


@pytest.mark.parametrize(
    ("title", "label"),
    [
        ("dminHex", "dmin hex"),
        ("base_colour", "base colour"),
        ("thickness_mm", "thickness (mm)"),
        ("sampleID", "sample ID"),
        *((title, title) for title in ("auc", "pH", "mmHg", "DuPont", "L*", "_x", "Base toneUV")),
    ],
)
def test_a_title_becomes_words_only_where_that_is_safe(title, label):
    assert readable(title) == label


def test_an_editors_label_wins_and_two_fields_never_share_one():
    cells = {name: [1] for name in ("baseTone", "base_tone", "glossWord", "dminHex")}
    listing = listing_of(cells, field_settings={"dminHex": FieldSetting(label="Base")})
    assert list(map(listing.label, cells)) == ["baseTone", "base_tone", "gloss word", "Base"]


def test_paperbases_titles_are_explained_only_in_its_own_catalogue():
    cells = {name: [1] for name in ("auc", "dmin", "bran")}
    assert list(map(listing_of(cells).label, cells)) == ["auc", "dmin", "bran"]
    said = {"dmin": FieldSetting(label="Warmth")}
    listing = listing_of({**cells, "thicknessWord": ["Light"]}, field_settings=said)
    assert list(map(listing.label, cells)) == ["fluorescence (AUC)", "Warmth", "brand"]


def test_a_table_of_results_keeps_the_catalogues_titles():
    finding = finding_of(listing_of({"baseGloss": history(8)["gloss"]}), baseGloss=30)
    assert finding.measurements[0].label == "base gloss"
    assert "baseGloss" in result_rows([finding])[0]


def test_ids_are_cut_where_they_are_the_same():
    ids = [f"2019_lens_media_lab_{n}_raking_light_recto" for n in ("0041", "0042")]
    assert abridged(ids, 14) == ["…0041_r…_recto", "…0042_r…_recto"]
    assert abridged([f"{id}_{n}" for n, id in enumerate(ids)], 9) == ["2019…to_0", "2019…to_1"]
    assert abridged(["17a", "17b"], 14) == ["17a", "17b"]


@given(st.lists(st.text("ab_…", max_size=14), max_size=6), st.integers(3, 9))
def test_names_that_differ_still_differ_when_they_are_cut(names, most):
    cut = abridged(names, most)
    assert len(set(cut)) == len(set(names)) == len(set(zip(names, cut, strict=True)))
    assert all(len(short) <= len(name) for short, name in zip(cut, names, strict=True))
