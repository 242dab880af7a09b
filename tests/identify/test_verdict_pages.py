import numpy as np
from PIL import Image, ImageDraw

from apps import cards, finish_jobs, press, tables, text
from laidline.workflows.identify import examinations
from support import add, encoded, paper, sheets, write_files


def test_calibrate_search_save_and_study(page, ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 21, 2))
    app = press(page("collections", tab="Calibrate"), "Calibrate")
    finish_jobs(ctx)
    assert "Calibrated on 21 groups" in text(app.run())
    app = page("search", claimed_date="1920s")
    app.file_uploader[0].upload("q.png", encoded(paper(2, 9))).run()
    assert (
        "**Match**" in text(app)
        and "Claimed date, 1920s: supported" in text(app)
        and len(tables(app)[0]) == 5
    )

    add(ctx, write_files(tmp_path / "prints", {"a.png": paper(2, 9), "b.png": 27}), to="prints")
    press(page("examinations"), "Search every sheet")
    finish_jobs(ctx)
    app = page("examinations", e=str(examinations.every(ctx)[0].key))
    assert [row[2] for row in tables(app)[0][1:]] == ["Match", "No match"]
    press(app, "Run it again")
    finish_jobs(ctx)
    assert "same results today" in text(app.run())


def test_a_marked_upload_shows_its_tiles_and_offers_the_cleanest_window(page, full):
    image = Image.fromarray(paper(1, 9, (192, 600)))
    ImageDraw.Draw(image).line([(200, 30), (390, 40)], fill=20, width=4)
    app = page("search")
    app.file_uploader[0].upload("q.png", encoded(np.asarray(image))).run()
    press(app, "Yes, the same scale")
    assert len(cards(app, "query.0")[0]["left_out"]) == 3 and "hold a mark" in text(app)
    assert not cards(press(app, "Use the cleanest window"), "query.0")[0]["left_out"]
