"""What the wall is made from: its grid, its table and its pictures."""

import gzip
import io
import json
import shutil
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image

from laidline.analysis.cells import cells
from laidline.domain.fields import FieldSetting
from laidline.figures.still.charts import chart_file
from laidline.figures.wall import WallView, wall_figure
from laidline.imaging import display
from laidline.store import location
from laidline.workflows.collections import deletion, field_settings
from laidline.workflows.context import Context
from laidline.workflows.explore import maps
from laidline.workflows.explore.wall import atlases, fields
from laidline.workflows.explore.wall.table import table
from laidline.workflows.measuring import panels
from support import add_catalogue, encoded

DATED = """id,date,circa,earliest year,latest year,gloss,thickness
a,1950,yes,,,5,0.1
b,1950,,,,6,0.2
c,,,1921,1937,7,0.3
d,,,1961,1969,8,0.4
"""


def table_of(ctx):
    panel = panels.panel(ctx, ["papers"])
    return json.loads(gzip.decompress(table(panel, maps.sketch(panel)).content))


def dates_of(ctx):
    (date,) = [field for field in table_of(ctx)["fields"] if field["is_date"]]
    return [(date["captions"][code], date["spans"][code]) for code in date["codes"]]


def hide(ctx, *names):
    for name in names:
        field_settings.set_field(ctx, "papers", name, FieldSetting(hidden=True))


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)))


@pytest.mark.parametrize("count", [1, 2, 7, 1000])
def test_every_paper_has_a_cell_of_its_own_even_where_places_are_equal(count):
    places = np.random.default_rng(0).integers(0, 3, (count, 2)).astype(float)
    assert len(np.unique(cells(places, 2.3), axis=0)) == count


def test_points_that_already_form_a_grid_keep_their_cells():
    grid = np.random.default_rng(0).permutation(np.argwhere(np.ones((10, 5))))
    assert cells(grid * 0.3, 2).tolist() == grid.tolist()


def test_a_date_is_read_from_all_its_columns_but_for_the_hidden(ctx):
    add_catalogue(ctx, DATED)
    assert dates_of(ctx) == [
        ("c. 1950", [1945, 1955, 1950]),
        ("1950", [1950, 1950, 1950]),
        ("1921 to 1937", [1921, 1937, 1929]),
        ("1961 to 1969", [1961, 1969, 1965]),
    ]
    hide(ctx, "circa", "latest year")
    assert dates_of(ctx) == [*[("1950", [1950, 1950, 1950])] * 2, *[("", None)] * 2]


def test_a_hidden_measurement_is_no_petal(ctx):
    add_catalogue(ctx, DATED)
    assert table_of(ctx)["glyphs"]["labels"] == ["gloss", "thickness"]
    hide(ctx, "gloss")
    assert table_of(ctx)["glyphs"]["labels"] == ["thickness"]
    assert "gloss" not in json.dumps(table_of(ctx))


def test_the_colours_open_on_a_field_with_few_enough_values(ctx):
    rows = [f"r{n},sheet {n // 2},material {n // 10},{n / 10}" for n in range(60)]
    add_catalogue(ctx, "\n".join(["id,sheet,material,gloss", *rows]))
    assert fields.opening_colour(panels.panel(ctx, ["papers"])) == "material"


def test_a_slot_holds_its_papers_picture_also_after_a_deletion(full):
    def check():
        listing, shown = full.listing("papers"), table_of(full)["pictures"]
        ((collection, number, count, _),) = shown["pages"]
        side = shown["side_px"]
        row = pixels(atlases.page(full, collection, number, side))
        tiles = np.array(np.hsplit(row, count), float)
        assert count == len(listing.samples)
        for sample, slot in zip(listing.samples, shown["slots"], strict=True):
            own = Image.open(full.workspace.files.thumbnail(sample.window)).resize((side, side))
            assert np.abs(tiles - np.asarray(own)).mean((1, 2)).argmin() == slot

    check()
    deletion.delete(full, "papers", ids=["p0-1"])
    check()
    deletion.empty_bin(full)
    assert not (full.workspace.root / "atlases").exists()


def test_the_closest_zoom_gives_the_windows_real_pixels(full):
    listing = full.listing("papers")
    side, chosen = listing.collection.frame.window_px, listing.samples[4:1:-2]
    strip = atlases.strip(full, listing.collection.key, side, [each.key for each in chosen])
    windows = [full.workspace.files.load_window(each.window) for each in chosen]
    assert windows[0].shape == (side, side)
    expected = np.hstack([display.window_picture(window, side) for window in windows])
    assert np.array_equal(pixels(strip), expected)


def test_a_read_only_workspace_keeps_its_pictures_in_the_cache(full, monkeypatch, tmp_path):
    root = shutil.copytree(full.workspace.root, tmp_path / "disc")
    monkeypatch.setenv("LAIDLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(location, "is_read_only", lambda _: True)
    ctx = Context.open(root)
    atlases.prepare(ctx, [ctx.listing("papers")])
    assert list((tmp_path / "cache").rglob("atlases/*"))
    assert not (root / "atlases").exists()


def test_a_saved_view_has_its_picture_and_its_words_as_they_were_typed():
    red = b64encode(encoded(np.full((4, 8, 3), (255, 0, 0), np.uint8))).decode()
    view = WallView(
        picture=f"data:image/png;base64,{red}",
        aspect=2,
        words=[{"text": "$a <b>", "x": 0.5, "y": 0.5, "anchor": "left"}],
        key=[{"label": "Agfa", "colour": "#44aa99"}],
        caption="Papers.",
    )
    svg = chart_file(wall_figure(view), "svg").decode()
    assert all(words in svg for words in ("<image", "$a &lt;b&gt;", "Agfa", "Papers."))
