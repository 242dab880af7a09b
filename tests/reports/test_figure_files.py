import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from laidline.figures import style
from laidline.figures.matrices import Key, Pane, Stretch
from laidline.figures.plates import Picture, annotated, bar_length_mm
from laidline.figures.still.charts import chart_file
from laidline.figures.still.matrices import heatmap_file
from laidline.figures.still.plates import plate_file
from support import encoded

RED = (255, 0, 0)
GREEN = (0, 255, 0)
BLUE = (0, 0, 255)
BEIGE = (227, 220, 200)
GREY_JPEG = encoded(np.full((256, 256), 128, np.uint8), "JPEG")


def pixels_of(file):
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB")).astype(int)


def middle_of(pixels, colour):
    """Return the mean row and column of a colour."""
    return np.argwhere((np.abs(pixels - colour) < 8).all(-1)).mean(0)


def test_each_trace_is_drawn_where_plotly_draws_it():
    chart = style.figure(300, showlegend=False, yaxis={"autorange": "reversed"})
    chart.add_scatter(x=[0], y=[0], mode="markers", marker={"color": "red", "size": 12})
    chart.add_bar(y=[5], base=[4], x=[2], orientation="h", marker_color="rgb(0, 255, 0)")
    chart.add_scatter(x=[9, 11], y=[10, 10], mode="lines", line={"color": "#0000ff"})
    pixels = pixels_of(chart_file(chart, "png"))
    red, green, blue = (middle_of(pixels, colour) for colour in (RED, GREEN, BLUE))
    assert (red < blue).all()
    assert green == pytest.approx((red + blue) / 2, abs=3)


def test_a_heatmap_has_its_first_row_on_top_its_gaps_beige_and_its_names_and_key():
    key = Key(meaning="Unlikeness", ends=(0, 1), words=["near", "far"], colours=["red", "blue"])
    panes = [Pane("$a <b>", np.array([[0, np.nan], [1, 1]]), key)]
    names = [Stretch(0, 1, "Agfa"), Stretch(1, 2, "Ilford")]
    assert panes[0].pixels().tolist() == [[[*RED], [*BEIGE]], [[*BLUE], [*BLUE]]]
    pixels = pixels_of(heatmap_file(panes, names, "png"))[::8, ::8]
    red, beige, blue = (middle_of(pixels, colour) for colour in (RED, BEIGE, BLUE))
    assert red[0] == pytest.approx(beige[0], abs=3)
    assert red[0] < blue[0]
    assert red[1] < blue[1] < beige[1]
    svg = heatmap_file(panes, names, "svg").decode()
    assert [svg.count(f"<!-- {words} -->") for words in ("Agfa", "far", "$a &lt;b&gt;")] == [
        2,
        1,
        1,
    ]


@pytest.mark.filterwarnings("error::UserWarning")  # Matplotlib warns of a letter that no font has
def test_a_figure_is_saved_in_each_kind_with_labels_as_they_were_typed():
    name = "富士 $\\frac <b>& Ωμέγα"
    chart = style.figure(200, showlegend=True)
    chart.add_scatter(x=[0, 1], y=[0, 1], name=style.literal(name + "\x00"))
    svg = chart_file(chart, "svg")
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert "富士 $\\frac &lt;b&gt;&amp; Ωμέγα" in svg.decode()
    assert chart_file(chart, "pdf").startswith(b"%PDF")
    png = Image.open(io.BytesIO(chart_file(chart, "png")))
    assert png.info["dpi"] == pytest.approx((300, 300), abs=0.01)


@pytest.mark.parametrize(("width_mm", "bar_mm"), [(6.66, 2), (1.25, 0.5), (2.5, 1), (0.3, 0.1)])
def test_a_scale_bar_is_as_long_as_it_says(width_mm, bar_mm):
    assert bar_length_mm(width_mm) == pytest.approx(bar_mm)
    pixels = pixels_of(annotated(Picture(jpeg=GREY_JPEG, width_mm=width_mm)))
    longest_black = (pixels.max(-1) < 60).sum(1).max()
    assert longest_black / pixels.shape[1] == pytest.approx(bar_mm / width_mm, abs=0.004)


def test_a_plate_keeps_its_scale_bar_and_captions():
    pictures = [Picture(jpeg=GREY_JPEG, caption="17a", width_mm=5), Picture(jpeg=GREY_JPEG)]
    pixels = pixels_of(plate_file(pictures, "png"))
    picture_px = (np.abs(pixels[50] - 128) < 3).all(-1).sum() / 2
    assert (pixels.max(-1) < 60).sum(1).max() / picture_px == pytest.approx(2 / 5, abs=0.01)
    assert "17a" in plate_file(pictures, "svg").decode()
