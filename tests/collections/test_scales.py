"""Which images a scale is meant for, and the scale that a file states."""

import io

import pytest
import tifffile

from laidline.domain.geometry import Scale
from laidline.errors import Remedy
from support import add, paper, write_files

WIDE = (256, 320)


def calibrated(number, um_per_px, shape=(192, 192)):
    file = io.BytesIO()
    resolution = (1 / um_per_px,) * 2
    pixels = paper(number, shape=shape)
    tifffile.imwrite(file, pixels, imagej=True, resolution=resolution, metadata={"unit": "um"})
    return file.getvalue()


def scales(ctx):
    listing = ctx.listing("papers")
    return {sample.file: listing.um_per_px(sample) for sample in listing.samples}


@pytest.fixture
def mixed(tmp_path):
    return write_files(tmp_path / "in", {"a.png": 0, "b.png": 1, "odd.png": paper(2, shape=WIDE)})


def test_a_scale_typed_for_images_of_another_size_reaches_no_others(ctx, mixed):
    add(ctx, mixed / "a.png", scale=Scale(6.5))
    assert [each.file for each in add(ctx, mixed / "odd.png").refused] == ["odd.png"]
    assert add(ctx, mixed, scale=Scale(5.0)).added == 2
    assert add(ctx, mixed, scale=Scale(6.0)).added == 0
    assert scales(ctx) == {"a.png": 6.5, "b.png": 6.5, "odd.png": 5.0}
    add(ctx, mixed / "odd.png", scale=Scale(5.5))  # nothing else can be meant
    assert scales(ctx)["odd.png"] == 5.5


def test_one_typed_scale_is_never_given_to_several_sizes(ctx, mixed):
    add(ctx, mixed / "a.png", scale=Scale(6.5))
    write_files(
        mixed, {"tall.png": paper(3, shape=(400, 300)), "turned.png": paper(2, shape=WIDE).T}
    )
    refused = add(ctx, mixed, scale=Scale(5.0)).refused
    assert [each.remedy for each in refused] == [Remedy.ONE_SIZE_AT_A_TIME] * 3
    (refusal,) = add(ctx, mixed, scale=Scale(6.5), um_per_px_by_size={"320×256": 5.0}).refused
    assert refusal.file == "tall.png"
    add(ctx, mixed, scale=Scale(4.5))
    assert [scales(ctx)[f"{name}.png"] for name in ("b", "odd", "turned", "tall")] == [
        6.5,
        5,
        5,
        4.5,
    ]


def test_it_never_becomes_the_scale_of_a_collection_that_has_none(ctx, mixed):
    add(ctx, mixed)
    (refusal,) = add(ctx, mixed, scale=Scale(5.0)).refused
    assert refusal.remedy is Remedy.SET_COLLECTION_SCALE
    assert scales(ctx) == {"a.png": None, "b.png": None}


def test_a_first_import_may_give_each_size_its_scale(ctx, mixed):
    add(ctx, mixed, scale=Scale(6.5), um_per_px_by_size={"320×256": 5.0})
    assert scales(ctx) == {"a.png": 6.5, "b.png": 6.5, "odd.png": 5.0}


def test_a_new_collection_takes_the_scale_that_its_images_state(ctx, tmp_path):
    files = {"a.tif": calibrated(0, 26), "b.png": 1, "odd.tif": calibrated(2, 20, WIDE)}
    outcome = add(ctx, write_files(tmp_path / "in", files))
    assert "26 µm a pixel, from the images' ImageJ calibration" in outcome.notes[0]
    assert ctx.collection("papers").scale_source == "ImageJ calibration"
    assert scales(ctx) == pytest.approx({"a.tif": 26, "b.png": 26, "odd.tif": 20})


def test_a_stated_scale_that_is_contradicted_is_refused_until_the_user_settles_it(
    ctx, cli, tmp_path
):
    files = {"a.png": 0, "b.tif": calibrated(1, 26), "c.tif": calibrated(2, 26)}
    folder = write_files(tmp_path / "in", files)
    status, answer, _ = cli("add", folder / "b.tif", "--um-per-px", 20, "-c", "papers")
    assert status == 1 and "states 26" in answer["refused"][0]["reason"]
    assert not ctx.collections()
    add(ctx, folder / "a.png", scale=Scale(20))
    assert "--stated-scale" in cli("add", folder / "b.tif")[1]["refused"][0]["reason"]
    assert cli("add", folder / "b.tif", "--stated-scale", "use")[0] == 0
    assert cli("add", folder / "c.tif", "--stated-scale", "ignore")[0] == 0
    assert cli("add", folder)[1]["unchanged"] == 3
    assert scales(ctx) == pytest.approx({"a.png": 20, "b.tif": 26, "c.tif": 20})
