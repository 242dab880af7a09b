import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from apps import finish_jobs, press, tables, text
from laidline.domain.actors import Actor, Role
from laidline.domain.geometry import Scale
from laidline.domain.lines import Markings
from laidline.errors import ConflictError, LaidlineError, NotAllowedError
from laidline.workflows.collections import deletion, reframe
from laidline.workflows.measuring import kept_lines
from ruled import laid_sheet, with_ruler
from serving import settled, upload
from support import add, write_files

BY_HAND = Markings(chain_lines=[(300, 0, 300, 400), (100, 0, 100, 400), (180, 0, 180, 400)])


def photograph(*arguments, **options):
    return np.uint8(255 * with_ruler(laid_sheet(*arguments, **options), 0.9))


@pytest.fixture
def letters(ctx, tmp_path):
    files = {
        "a.png": photograph(7.5, (22, 27, 25)),
        "finer.png": photograph(9, (22, 27, 25), seed=1),
        "turned.png": photograph(7.5, (25, 27, 22), seed=2),
        "wove.png": photograph(None, (), seed=3),
    }
    add(ctx, write_files(tmp_path / "in", files), scale=Scale(250))
    listing = ctx.listing("papers")
    return listing, listing.samples_of["a"][0]


def test_a_collection_is_listed_ranked_and_exported(cli, letters, tmp_path):
    _, listed, _ = cli("lines", "--out", tmp_path / "lines.csv")
    assert [each["id"] for each in listed][2:] == ["finer", "wove"]
    assert listed[2]["chain_mm"] == pytest.approx([22, 27, 25], abs=0.4)
    assert (listed[3]["laid_per_cm"], listed[3]["chain_mm"]) == (None, None)
    assert " ".join(map(str, listed[2]["chain_mm"])) in (tmp_path / "lines.csv").read_text()
    _, ranked, _ = cli("lines", "--like", "a")
    assert [(each["id"], each["reversed"]) for each in ranked] == [
        ("turned", True),
        ("finer", False),
    ]
    assert cli("lines", "--like", "wove")[0] == 1


def test_corrections_outlast_a_new_scale_and_a_backup(ctx, cli, letters, tmp_path):
    kept_lines.keep(ctx, *letters, BY_HAND, seen=Markings())
    reframe.set_frame(ctx, "papers", 200)
    assert cli("backup", tmp_path / "backup.zip")[0] == 0
    assert cli("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "other")[0] == 0
    _, listed, _ = cli("lines", "--workspace", tmp_path / "other")
    (own,) = [each for each in listed if each["id"] == "a"]
    assert (own["chain_mm"], own["corrected"]) == ([16, 24], True)
    assert own["laid_per_cm"] == pytest.approx(7.5 * 250 / 200, rel=0.04)


def test_kept_lines_go_only_when_the_bin_is_emptied_of_their_image(ctx, letters):
    listing, sample = letters
    other = listing.samples_of["finer"][0]
    for each in (sample, other):
        kept_lines.keep(ctx, listing, each, BY_HAND, seen=Markings())
    deletion.delete(ctx, "papers", ids=["a"])
    assert kept_lines.kept_of(ctx, listing, sample)
    deletion.empty_bin(ctx)
    assert kept_lines.kept_of(ctx, listing, other) and not kept_lines.kept_of(ctx, *letters)


def test_a_viewer_a_stale_page_and_a_bad_area_change_nothing(ctx, letters):
    kept_lines.keep(ctx, *letters, BY_HAND, seen=Markings())
    viewer = replace(ctx, actor=Actor("Guest", Role.VIEWER))
    with pytest.raises(NotAllowedError):
        kept_lines.keep(viewer, *letters, Markings(), seen=BY_HAND)
    with pytest.raises(ConflictError):
        kept_lines.keep(ctx, *letters, Markings(um_per_px=100), seen=Markings())
    with pytest.raises(LaidlineError, match="Mark a larger one"):
        kept_lines.keep(ctx, *letters, Markings(area=(-50, 0, 20, 900)), seen=BY_HAND)
    assert kept_lines.kept_of(ctx, *letters).markings == BY_HAND


def test_the_page_keeps_a_sheet_and_ranks_the_others(ctx, page, letters):
    app = press(page("lines", s=letters[1].key), "Keep with the record")
    assert "Laid lines**] 7." in text(app) and kept_lines.kept_of(ctx, *letters)
    press(app, "Measure 3 images")
    finish_jobs(ctx)
    (ranked,) = tables(app.run())
    assert [row[0] for row in ranked[1:]] == ["turned", "finer"]


def test_clicks_set_the_scale_and_correct_the_lines(site, tab, tmp_path):
    write_files(tmp_path, {"a.png": photograph(7.5, (24, 26, 25))})
    page = tab(f"{site}lines")
    upload(page, tmp_path / "a.png")

    def on_screen(x, y):
        box = settled(page).locator("svg image").bounding_box()
        return box["x"] + x * box["width"] / 620, box["y"] + y * box["height"] / 420

    def drag(start, end):
        start, end = on_screen(*start), on_screen(*end)
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end)
        page.mouse.up()

    def intervals():
        shown = settled(page).locator("p", has_text="Chain intervals").inner_text()
        return [float(each) for each in shown[16:-3].split(", ")]

    drag((560, 30), (560, 30))
    drag((560, 350), (560, 350))
    page.get_by_label("The marked length").fill("80")
    page.keyboard.press("Enter")
    page.get_by_text("Mark an area").click()
    assert intervals() == pytest.approx([24, 26, 25], abs=0.5)
    drag((150, 40), (460, 380))
    expect(page.get_by_text("Measure all of the paper")).to_be_visible()
    assert intervals() == pytest.approx([26, 25], abs=0.5)
    page.get_by_text("Correct chain lines").click()
    drag((290, 200), (290, 200))
    expect(page.get_by_text("corrected by hand")).to_be_visible()
    drag((106, 200), (106, 200))
    expect(page.get_by_text(re.compile(r"\d, \d.* mm"))).to_be_visible()
    drag((390, 200), (426, 200))
    expect(page.get_by_text(re.compile(r", (59|60)\.\d mm"))).to_be_visible()
    assert intervals() == pytest.approx([20, 60], abs=0.7)
