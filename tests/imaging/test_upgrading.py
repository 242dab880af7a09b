"""A workspace that release 0.1 wrote, from simulated papers in files that it misread.

`papers` holds plain.png, negative.tif (white is zero), linear.png and linked.png (linear, and
linked from linked/), and has binned.png (linear) in the bin. `previews` holds a TIFF whose preview
was taken for its picture, and `scaled` one whose ImageJ scale was ignored.
"""

import zipfile
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import laidline
from apps import finish_jobs
from image_files import light_of
from laidline.domain.geometry import Frame
from laidline.errors import CancelledError
from laidline.jobs import control
from laidline.store import bin
from laidline.workflows.collections import deletion, reframe
from laidline.workflows.context import Context
from laidline.workflows.measuring import old_cuts
from support import write_files


@pytest.fixture
def ctx(tmp_path, monkeypatch):
    """Its linked original is missing until the test moves into `tmp_path`."""
    with zipfile.ZipFile(Path(__file__).with_name("misread-format-1.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    return Context.open()


def keys(ctx):
    return {sample.file: sample.window for sample in ctx.listing("papers").samples}


def is_srgb(ctx, name):
    """Whether the window of a linear file holds its light in the tones of sRGB."""
    sample = ctx.listing("papers").by_file[name]
    light = np.asarray(Image.open(ctx.workspace.files.source_of(sample))) / 65535
    window = ctx.workspace.files.load_window(sample.window) / 65535
    return np.abs(light_of(window) - light).max() < 1e-4


def test_misread_windows_are_cut_again_and_right_ones_keep_their_keys(ctx):
    before = keys(ctx)
    assert old_cuts.count_due(ctx) == 6 and not is_srgb(ctx, "linear.png")
    notes = old_cuts.catch_up(ctx)
    assert "papers: Cut 1 window again, from files that were misread." in notes
    assert [name for name, key in keys(ctx).items() if key != before[name]] == ["linear.png"]
    assert is_srgb(ctx, "linear.png")
    assert ctx.workspace.files.thumbnail(keys(ctx)["linear.png"]).exists()

    stamp = ctx.workspace.stamp()
    assert (old_cuts.count_due(ctx), old_cuts.catch_up(ctx, retry=True)) == (0, [])
    assert ctx.workspace.stamp() == stamp

    reframe.set_frame(ctx, "papers", um_per_px=26)
    assert keys(ctx)["plain.png"] == before["plain.png"]


def test_a_missing_linked_original_is_named_until_it_is_back(ctx, tmp_path, monkeypatch):
    old_cuts.catch_up(ctx)
    _, line = old_cuts.unread_warning(ctx)
    assert line.startswith("papers: linked.png: its linked original is missing")
    monkeypatch.chdir(tmp_path)
    old_cuts.catch_up(ctx, retry=True)
    assert old_cuts.unread_warning(ctx) == [] and is_srgb(ctx, "linked.png")


def test_a_collection_of_previews_takes_the_frame_of_the_full_pictures(ctx):
    old_cuts.catch_up(ctx)
    listing = ctx.listing("previews")
    (sample,) = listing.samples
    assert listing.collection.frame == Frame(256, 256, 256, 1)
    with tifffile.TiffFile(ctx.workspace.files.source_of(sample)) as file:
        full = file.pages[0].pages[0].asarray()
    assert (ctx.workspace.files.load_window(sample.window) == full.astype(int) * 257).all()


def test_a_collection_without_a_scale_takes_the_one_that_its_files_state(ctx):
    old_cuts.catch_up(ctx)
    scaled = ctx.collection("scaled")
    assert (scaled.frame.um_per_px, scaled.scale_source) == (26, "ImageJ calibration")
    assert ctx.collection("papers").frame.um_per_px is None


def test_what_comes_back_from_the_bin_is_read_again_too(ctx):
    old_cuts.catch_up(ctx)
    deletion.restore(ctx, bin.entries(ctx.workspace)[0].key)
    old_cuts.catch_up(ctx)
    assert is_srgb(ctx, "binned.png")


def test_a_cancelled_run_changes_nothing_and_is_still_due(ctx):
    def cancel(stage, done, total):
        if stage == "Reading the originals again" and done == total:
            raise CancelledError("Cancelled.")

    before = keys(ctx)
    with pytest.raises(CancelledError):
        old_cuts.catch_up(ctx, cancel)
    assert (keys(ctx), old_cuts.count_due(ctx)) == (before, 6)


def as_srgb_png(ctx, folder):
    """The picture of linear.png, saved the ordinary way."""
    sample = ctx.listing("papers").by_file["linear.png"]
    light = np.asarray(Image.open(ctx.workspace.files.source_of(sample))) / 65535
    levels = np.round(np.interp(light, light_of(np.arange(256) / 255), np.arange(256)))
    return write_files(folder, {"query.png": levels.astype(np.uint8)}) / "query.png"


def test_a_command_compares_only_windows_that_were_read_alike(ctx, cli, tmp_path):
    status, (found,), err = cli("search", as_srgb_png(ctx, tmp_path), "-c", "papers")
    first, second, *_ = found["matches"]
    assert (status, first["file"]) == (0, "linear.png")
    assert first["distance"] < second["distance"] / 20
    assert "linked.png: its linked original is missing" in err


def test_the_notebook_does_too(ctx):
    with pytest.warns(UserWarning, match="linked.png"):
        laidline.Collection("papers").samples()
    assert is_srgb(ctx, "linear.png")


def test_a_page_reads_a_few_at_once_and_names_what_is_missing(ctx, page):
    app = page("home")
    assert is_srgb(ctx, "linear.png")
    assert any("linked.png" in text.value for text in app.text)


def test_a_page_starts_a_job_for_many(ctx, page, monkeypatch):
    monkeypatch.setattr("laidline_dashboard.widgets.common.upgrade_notice.AT_ONCE", 0)
    page("home")
    (job,) = control.every(ctx)
    assert job.task == "reread"
    finish_jobs(ctx)
    assert control.every(ctx)[0].state == "done" and is_srgb(ctx, "linear.png")
