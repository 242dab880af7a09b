"""Which records the catalogue puts together."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalogues import listing_of
from laidline.identify.papers import Bond, together
from support import add, write_files


def papers(columns, bond=Bond.PAPER, **settings):
    return together(listing_of(columns, **settings), bond).tolist()


@pytest.mark.parametrize("titles", [("man", "bran", "surf"), ("Manufacturer", "Brand", "Surface")])
def test_twins_agree_in_maker_brand_and_surface_together(titles):
    rows = [
        ("Kodak", "Velox", "F"),
        ("KODAK", "velox", "f"),
        ("Kodak", "Velox", "N"),
        ("Kodak", "Azo", "F"),
        ("Agfa", "Velox", "F"),
    ]
    columns = dict(zip(titles, zip(*rows, strict=True), strict=True))
    assert papers(columns) == [0, 0, 2, 3, 4]
    assert papers(columns, Bond.PACKAGE) == papers(columns, Bond.SHEET) == [0, 1, 2, 3, 4]


def test_a_maker_and_a_brand_alone_name_no_twins():
    assert papers({"man": ["Kodak"] * 2, "bran": ["Velox"] * 2}) == [0, 1]


@pytest.mark.parametrize("blank", ["", "-", "?", "Unknown", "[not specified]"])
def test_a_blank_joins_nothing(blank):
    assert papers({"man": ["Kodak"] * 2, "bran": ["Velox"] * 2, "surf": [blank] * 2}) == [0, 1]
    assert papers({"group": [blank, blank, "a", "a"]}) == [0, 1, 2, 2]


@pytest.mark.parametrize("title", ["group", "Known group", "package", "sheet", "edition"])
def test_a_field_of_known_groups_helps_however_few_they_are(title):
    assert papers({title: ["a", *[""] * 28, "a"]}) == [*range(29), 0]


def test_a_sheet_lies_in_a_package_and_a_package_of_one_paper_in_that_paper():
    columns = {"sheet": "aabcd", "package": "xyyzw", "designation": "12344"}
    assert papers(columns, Bond.SHEET) == [0, 0, 2, 3, 4]
    assert papers(columns, Bond.PACKAGE) == [0, 0, 0, 3, 4]
    assert papers(columns) == [0, 0, 0, 3, 3]


def test_the_leaves_of_a_sample_book_share_a_package_but_no_paper():
    book = {"columns": {"note": "xyz"}, "ids": ["17a", "17b", "18a"]}
    assert papers(**book, bond=Bond.PACKAGE) == [0, 0, 2]
    assert papers(**book) == [0, 1, 2]


def test_a_choice_replaces_the_names_and_calibrated_groups_join_either():
    columns = {"group": "aabcde", "box": "123345", "twice": "uvwxyy"}
    assert papers(columns) == [0, 0, 2, 3, 4, 5]
    assert papers(columns, twins_by=("box",)) == [0, 1, 2, 2, 4, 5]
    assert papers(columns, twins_by=()) == [0, 1, 2, 3, 4, 5]
    assert papers(columns, level="twice") == [0, 0, 2, 3, 4, 4]
    assert papers(columns, level="twice", twins_by=("box",)) == [0, 1, 2, 2, 4, 4]


def test_a_computed_field_joins_nothing():
    assert papers({"group": "aa"}, computed=("group",)) == [0, 1]


def test_a_record_joins_every_record_that_it_shares_an_image_with(ctx, tmp_path):
    files = {"a_rr.png": 0, "b_vr.png": 1, "c_rr.png": 0, "c_vr.png": 1, "d_rr.png": 2}
    add(ctx, write_files(tmp_path / "in", {**files, "catalogue.csv": "id\na\nb\nc\nd"}))
    assert together(ctx.listing("papers"), Bond.SHEET).tolist() == [0, 0, 0, 3]


CELL = st.sampled_from(["", "a", "b", "c"])


@given(st.lists(st.tuples(*[CELL] * 5), min_size=1, max_size=12))
def test_records_are_together_exactly_where_a_chain_of_ties_leads(rows):
    titles = ("sheet", "group", "man", "bran", "surf")
    numbers = np.array(papers(dict(zip(titles, zip(*rows, strict=True), strict=True))))

    def are_tied(a, b):
        ties = (slice(0, 1), slice(1, 2), slice(2, 5))
        return any(a[tie] == b[tie] and all(a[tie]) for tie in ties)

    steps = np.array([[are_tied(a, b) for b in rows] for a in rows]) | np.eye(len(rows), dtype=bool)
    assert (np.equal.outer(numbers, numbers) == np.linalg.matrix_power(steps, len(rows))).all()
