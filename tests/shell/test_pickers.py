"""A picker gives the option that was chosen, whatever the labels are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from laidline_dashboard.widgets.common import url


@given(st.lists(st.sampled_from(["a", "a (2)", "a (3)", "a  b", "a b", " a"]), max_size=8))
def test_no_two_options_share_a_label_and_the_first_of_each_keeps_its_own(wanted):
    label_of = url.distinct(range(len(wanted)), wanted.__getitem__)
    labels = [label_of(option) for option in range(len(wanted))]
    assert len(set(labels)) == len(wanted)
    visible = [" ".join(label.split()) for label in wanted]
    for label in visible:
        assert labels[visible.index(label)] == label


def _three_with_one_title(picker):
    import streamlit as st

    from laidline_dashboard.widgets.common import url

    st.text(getattr(url, picker)("Report", "e", [7, 8, 9], format_func=lambda _: "Print 12"))


@pytest.mark.parametrize(
    ("picker", "widget", "choice"),
    [("select", "selectbox", 8), ("segments", "button_group", 8), ("several", "multiselect", [8])],
)
def test_the_second_of_three_equal_labels_can_be_chosen(picker, widget, choice):
    app = AppTest.from_function(_three_with_one_title, args=[picker], default_timeout=60).run()
    (shown,) = app.get(widget)
    assert shown.options == ["Print 12", "Print 12 (2)", "Print 12 (3)"]
    shown.set_value(choice).run()
    assert app.text[0].value == str(choice)
