"""What holds for every page."""

import pytest

from laidline.workflows.collections import manage
from laidline_dashboard.pages import PAGES
from support import add_catalogue

LISTED = [name for name, entry in PAGES.items() if entry.section is not None and name != "home"]


@pytest.mark.parametrize("name", LISTED)
def test_every_page_says_what_to_do_when_there_is_nothing(page, ctx, name):
    app = page(name)
    assert app.info and f"<h1>{PAGES[name].title}</h1>" in app.html[0].value
    manage.create(ctx, "papers")
    assert page(name).info
    add_catalogue(ctx, "id,maker\n1,A")
    assert not page(name).error


@pytest.mark.parametrize("name", LISTED)
def test_every_page_stands_a_garbled_address(page, full, name):
    garbled = dict.fromkeys(
        ["m", "s", "k", "page", "sort", "tab", "f", "f.range.date", "only", "group"], "²<"
    )
    assert not page(name, **garbled).error
