import re

from playwright.sync_api import expect

from serving import choose, settled, titles
from support import contents


def test_the_address_restores_a_view_and_a_sample_can_be_changed(full, site, tab):
    page = tab(site + "browse")
    choose(page, "maker", "Maker B (9)")
    choose(page, "Sort by", "Sorted by date")
    page.get_by_text("Reverse").click()
    expect(titles(page, "browse").first).to_have_text("p5-0")
    page = tab(page.url)
    expect(titles(page, "browse")).to_have_count(9)
    titles(page, "browse").first.click()
    expect(titles(page, "neighbours").first).to_have_text(re.compile("p5-[12]"))
    page.get_by_role("button", name="Real pixels").click()
    expect(page.locator('.sheet img[src*="0-0"]')).to_have_js_property("naturalWidth", 192)
    settled(page).get_by_role("button", name="Edit fields").click()
    page.get_by_role("textbox", name="maker").fill("Changed")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("dl.fields")).to_contain_text("Changed")
    assert contents(full)["p5-0.png"][1]["maker"] == "Changed"
