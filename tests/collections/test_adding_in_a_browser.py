import re

from playwright.sync_api import expect

from laidline.jobs import control
from serving import settled, titles, upload
from support import paper, write_files


def test_from_an_empty_workspace_to_a_searchable_collection(ctx, site, tab, six_sheets, tmp_path):
    page = tab(site + "collections")
    page.get_by_text("A folder").click()
    upload(page, six_sheets)
    expect(page.get_by_text("Rows that found images (18)")).to_be_visible()
    assert not ctx.collections()
    settled(page).get_by_role("button", name="Add to the collection").click()
    expect(page.get_by_text("Adding to My papers")).to_be_visible()
    page.goto("about:blank")  # the job outlives the page
    page = tab(site + "collections")
    expect(page.get_by_text("Added 18 images")).to_be_visible()
    page.get_by_role("link", name="Search it").click()
    page.wait_for_url(re.compile("search"))
    upload(page, write_files(tmp_path, {"q.png": paper(3, 9)}) / "q.png")
    expect(titles(page, "matches").first).to_have_text(re.compile("p3-"))
    expect(page.locator('[class*="st-key-matches"] .card').first).to_contain_text("Maker B")

    page = tab(site + "collections")
    sheet = write_files(tmp_path, {"gloss.csv": "ID,File,gloss\n1,p3-0.png,12\n2,p0-0.png,40"})
    upload(page, sheet / "gloss.csv", which=1)
    expect(page.get_by_text("the records keep their ids")).to_be_visible()
    settled(page).get_by_role("button", name="Add to the collection").click()
    expect(page.get_by_text("2 records written")).to_be_visible()
    assert ctx.listing("My papers").records["p3-0"].fields["gloss"] == "12"
    settled(page).get_by_role("tab", name="Pass on or take back").click()
    page.get_by_text("History and undo").click()
    expect(page.get_by_text("2 records written")).to_have_count(0)
    settled(page).get_by_role("button", name="Undo").first.click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("Undid the import").first).to_be_visible()
    assert "gloss" not in ctx.collection("My papers").fields
    assert not any("2 records" in job.message for job in control.every(ctx))
