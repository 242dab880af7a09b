import re

from playwright.sync_api import expect

from serving import choose, settled, titles, upload
from support import paper, write_files
from walls import click, spots


def lasso_everything(page):
    click(settled(page), "Lasso")
    box = page.locator(".canvases").bounding_box()
    corners = [
        (box["x"] + box["width"] * x, box["y"] + box["height"] * y)
        for x, y in ((0.005, 0.005), (0.005, 0.995), (0.995, 0.995), (0.995, 0.005))
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=2)
    page.mouse.up()


def test_a_map_is_refined_and_lassoed_and_a_cell_opens_its_pair(full, site, tab, tmp_path):
    """These share one server. It is the only test that waits for UMAP."""
    lasso_after_a_filter(site, tab, tmp_path)
    click_on_a_cell(site, tab)


def lasso_after_a_filter(site, tab, tmp_path):
    page = tab(site + "map?f.is.maker=Maker+B&colour=sheet&thumbnails=1", reduced_motion="reduce")
    expect(page.get_by_text("quick sketch")).to_be_visible()
    page.get_by_text("This one keeps").wait_for(timeout=240_000)  # UMAP compiles on its first run
    lasso_everything(page)
    expected = [f"p{sheet}-{capture}" for sheet in (1, 3, 5) for capture in range(3)]
    expect(page.locator(".selected .title")).to_have_text(expected)

    before = spots(settled(page))
    page.get_by_role("button", name="Place").click()
    upload(page, write_files(tmp_path, {"q.png": paper(3, 9)}) / "q.png")
    expect(page.locator(".closest .title").first).to_have_text(re.compile("p3-"))
    expect(page.locator(".side h2")).to_have_text("q.png")
    page.keyboard.press("Escape")
    click(page, "Show everything")
    assert spots(page) == before

    page.get_by_role("link", name="Browse").first.click()
    choose(page, "Show", "The selection")
    expect(titles(page, "browse")).to_have_text(expected)
    expect(titles(tab(page.url), "browse")).to_have_text(expected)


def click_on_a_cell(site, tab):
    page = tab(site + "heatmaps")
    matrix = page.locator(".matrix").first
    cell_px = matrix.bounding_box()["width"] / 18
    settled(page)
    matrix.hover(position={"x": 10.5 * cell_px, "y": 4.5 * cell_px})
    expect(matrix.locator(".tip")).to_contain_text("p1-1\np3-1")
    page.mouse.down()
    page.mouse.up()
    page.wait_for_url(re.compile("pair"))
    page = tab(page.url)
    for id in ("p1-1", "p3-1"):
        expect(page.get_by_role("link", name=id)).to_be_visible()
    settled(page).locator(".pane").first.hover(position={"x": 50, "y": 50})
    expect(page.locator(".tools span")).to_contain_text("%")
    page.mouse.wheel(0, -300)
    left, right = (sheet.get_attribute("style") for sheet in settled(page).locator(".sheet").all())
    assert left == right
    assert float(re.search(r"scale\((.*?)\)", left)[1]) > 3
