from playwright.sync_api import expect

from serving import settled
from support import add, paper, write_files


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
