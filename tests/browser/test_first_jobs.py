import re

from playwright.sync_api import expect

from serving import choose, settled, titles, upload
from support import add, contents, paper, shared, write_files


def test_an_uploaded_real_paper_finds_its_sheet(ctx, site, tab):
    papers = sorted(shared("papers").glob("*.png"))
    add(ctx, *(path for path in papers if path.name != "yale-02-4.png"))
    page = tab(site)
    page.get_by_role("button", name="Search with an image").click()
    page.wait_for_url(re.compile("search"))
    upload(page, shared("papers/yale-02-4.png"))
    expect(titles(page, "matches").first).to_have_text(re.compile("yale-02-[123]"))
    assert len(ctx.listing("papers").samples) == 111
    with page.expect_download() as download:
        page.get_by_role("button", name="Results").click()
    assert download.value.path().read_text().splitlines()[1].startswith("yale-02-4.png,1,yale-02-")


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


def test_clicks_move_a_window_and_mark_a_length(ctx, site, tab, tmp_path):
    add(ctx, write_files(tmp_path / "in", {"wide.png": paper(0, shape=(192, 600))}))
    page = tab(f"{site}sample?c=papers&r=wide")
    page.get_by_text("Move the window").click()
    settled(page).locator(".picking .pane").click(position={"x": 5, "y": 200})
    expect(page.get_by_text("The window is moved")).to_be_visible()
    assert ctx.listing("papers").samples[0].box.left == 0
    page.get_by_text("Set the scale").click()
    pane = settled(page).locator(".picking .pane")
    for share in (0.25, 0.75):
        pane.click(position={"x": share * pane.bounding_box()["width"], "y": 200})
    page.get_by_label("pixels marked").fill("3")
    page.keyboard.press("Enter")
    settled(page).get_by_role("button", name="Set for the collection").click()
    expect(page.get_by_text("The scale is")).to_be_visible()
    assert abs(ctx.collection("papers").frame.um_per_px - 10) < 0.1
