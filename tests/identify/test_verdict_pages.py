import numpy as np
from PIL import Image, ImageDraw

from apps import cards, press, tables, text
from image_files import imagej
from laidline.domain.geometry import StatedScaleChoice
from laidline.workflows.collections import reframe
from support import add, encoded, paper, sheets


def test_calibrating_adds_no_match_to_the_verdicts(page, ctx, tmp_path):
    add(ctx, sheets(tmp_path / "in", 21, 2))
    app = page("collections", tab="Calibrate")
    assert 'Search already says "match" or "possible match"' in text(app)
    assert 'To say "no match" as well' in text(app)
    calibrated = text(press(app, "Calibrate"))
    assert "Calibrated on 21 groups" in calibrated and "as well" not in calibrated
    app = page("search", claimed_date="1920s")
    app.file_uploader[0].upload("q.png", encoded(paper(2, 9))).run()
    assert "**Match**" in text(app)
    assert "Claimed date, 1920s: supported" in text(app)
    assert [row[0] for row in tables(app)[-1] if "no match" in row[0]]
    charts = len(app.get("plotly_chart"))
    assert (
        len(app.toggle(key="url.trials.0").set_value(True).run().get("plotly_chart")) == charts + 1
    )


def test_uploads_can_be_places_on_one_sheet(page, single):
    app = page("search")
    for capture in (8, 9):
        app.file_uploader[0].upload(f"place {capture}.png", encoded(paper(2, capture)))
    assert text(app.run()).count("**Match**") == 2
    app.toggle(key="url.one_sheet").set_value(True).run()
    assert text(app).count("**Match**") == 1 and "they agree with one another" in text(app)


def test_a_match_is_explained_on_request(page, single):
    app = page("search", **{"why.0": "1"})
    app.file_uploader[0].upload("q.png", encoded(paper(2, 9))).run()
    assert tables(app)[0][0][1:3] == ["q.png", "p2-0"]


def test_a_marked_upload_shows_its_tiles_and_offers_the_cleanest_window(page, full):
    image = Image.fromarray(paper(1, 9, (192, 600)))
    ImageDraw.Draw(image).line([(200, 30), (390, 40)], fill=20, width=4)
    app = page("search")
    app.file_uploader[0].upload("q.png", encoded(np.asarray(image))).run()
    press(app, "Yes, the same scale")
    assert len(cards(app, "query.0")[0]["left_out"]) == 3 and "A mark" in text(app)
    assert not cards(press(app, "Use the cleanest window"), "query.0")[0]["left_out"]


def test_a_query_of_another_magnification_can_be_given_its_scale(page, single):
    reframe.set_frame(single, "papers", um_per_px=13)
    coarser = Image.fromarray(paper(2, 9, (320, 320))).resize((192, 192), Image.Resampling.LANCZOS)
    app = page("search")
    app.file_uploader[0].upload("q.png", encoded(np.asarray(coarser))).run()
    assert cards(app, "rescaled.0")[1]["title"] == "p2-0"
    app.number_input(key="own.scale.0.0.value").set_value(13 * 320 / 192).run()
    press(app, "Search at this scale")
    assert cards(app, "matches.0")[0]["title"] == "p2-0"
    assert "times the magnification" not in text(app)


def test_a_query_whose_file_states_another_scale_waits_until_that_is_settled(page, single):
    reframe.set_frame(single, "papers", um_per_px=13)
    app = page("search")
    app.file_uploader[0].upload("q.tif", imagej(paper(2, 9), 20)).run()
    assert "the file states 20 µm a pixel" in text(app) and "**Match**" not in text(app)
    app.radio[0].set_value(StatedScaleChoice.IGNORE).run()
    assert cards(app, "matches.0")[0]["title"] == "p2-0"
    assert "was set aside" in text(app) and not app.radio
