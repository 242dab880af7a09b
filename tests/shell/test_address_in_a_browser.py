"""The address keeps a view: in a copy of it, and for the browser's Back."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from laidline.workflows.context import Context
from laidline_dashboard.views.browse import CARDS_A_PAGE
from serving import choose, running, settled, titles
from support import add, add_catalogue, contents

CURRENT_PAGE = "rgba(61, 139, 194, 0.22)"


@pytest.fixture(scope="module")
def served(tmp_path_factory, six_sheets):
    """Gives a workspace with two pages of Maker B's papers, and the address of its server."""
    ctx = Context.open(tmp_path_factory.mktemp("served") / "workspace")
    add(ctx, six_sheets)
    rows = [f"r{number:02},Maker B,1800" for number in range(CARDS_A_PAGE - 4)]
    add_catalogue(ctx, "\n".join(["id,maker,date", *rows]))
    with running(ctx.workspace.root) as server:
        yield ctx, server.links["owner"]


def test_back_restores_the_page_the_filters_and_the_page_number(served, tab):
    _, site = served
    page = tab(site + "browse")
    choose(page, "maker", f"Maker B ({CARDS_A_PAGE + 5})")
    page.get_by_role("button", name="Page 2").click()
    expect(titles(page, "browse")).to_have_count(5)
    left = settled(page).url
    shown = titles(page, "browse").all_inner_texts()

    for way_out, title in [
        (titles(page, "browse").first, "Paper"),
        (page.get_by_test_id("stTopNavLink").filter(has_text="Search"), "Search"),
    ]:
        way_out.click()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        reached = settled(page).url
        page.go_back()
        expect(titles(page, "browse")).to_have_text(shown)
        assert settled(page).url == left

    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_have_text("Search")
    assert settled(page).url == reached
    page.go_back()
    expect(titles(page, "browse")).to_have_text(shown)
    page.go_back()
    expect(titles(page, "browse")).to_have_count(CARDS_A_PAGE)
    assert urlsplit(settled(page).url).query == "c=papers&f.is.maker=Maker+B"


def test_the_menu_shows_where_you_are(served, tab):
    _, site = served
    page = tab(site + "judge")
    sections = page.get_by_test_id("stTopNavSection")
    expect(sections.filter(has_text="Methods")).to_have_css("background-color", CURRENT_PAGE)
    expect(sections.filter(has_text="More")).not_to_have_css("background-color", CURRENT_PAGE)
    browse = page.get_by_test_id("stTopNavLink").filter(has_text="Browse")
    browse.click()
    expect(browse).to_have_attribute("aria-current", "page")
    expect(sections.filter(has_text="Methods")).not_to_have_css("background-color", CURRENT_PAGE)


def test_a_copied_address_restores_a_view_and_a_sample_can_be_changed(served, tab):
    ctx, site = served
    page = tab(site + "browse")
    choose(page, "maker", "Maker A (9)")
    choose(page, "Sort by", "Sorted by date")
    page.get_by_text("Reverse").click()
    expect(titles(page, "browse").first).to_have_text("p4-0")
    page = tab(page.url)
    expect(titles(page, "browse")).to_have_count(9)
    titles(page, "browse").first.click()
    expect(titles(page, "neighbours").first).to_have_text(re.compile("p4-[12]"))
    page.get_by_role("button", name="Real pixels").click()
    expect(page.locator('.sheet img[src*="0-0"]')).to_have_js_property("naturalWidth", 192)
    settled(page).get_by_role("button", name="Edit fields").click()
    page.get_by_role("textbox", name="maker").fill("Changed")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("dl.fields")).to_contain_text("Changed")
    assert contents(ctx)["p4-0.png"][1]["maker"] == "Changed"
