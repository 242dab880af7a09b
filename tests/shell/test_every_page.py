import pytest

from apps import cards, finish_jobs, text
from laidline.workflows.collections import manage
from laidline_dashboard.pages import PAGES
from support import add_catalogue

LISTED = [name for name, entry in PAGES.items() if entry.section is not None and name != "home"]


@pytest.mark.parametrize("name", LISTED)
def test_every_page_says_what_to_do_when_there_is_nothing(page, ctx, name):
    assert page(name).info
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


def test_an_empty_workspace_gets_the_demo_and_an_example_finds_its_sheet(page, ctx):
    assert "Making a demo" in page("home").get("progress")[0].text
    finish_jobs(ctx)
    assert "120 images" in text(page("home")) and "Simulated" in text(page("home"))
    app = page("search", source="Example")
    assert "Fitted on simulations, not yet checked on your papers" in text(app)
    assert "S02" in cards(app, "query.0")[0]["title"] and "No verdict" in text(app)
    assert ctx.listing("demo").records[cards(app, "matches.0")[0]["title"]].fields["sheet"] == "S02"
