"""Surface measures as a command, as fields and on the pair page. All papers are simulated."""

import json
import sys

import numpy as np
import pytest
from PIL import Image
from pydantic import TypeAdapter
from scipy import ndimage
from streamlit.testing.v1 import AppTest

from apps import finish_jobs, tables
from image_files import imagej
from laidline.cli.main import main
from laidline.domain.filters import Filters
from laidline.domain.finding import distance_text
from laidline.domain.geometry import Scale
from laidline.domain.surface import SurfaceComparison
from laidline.jobs import control
from laidline.workflows.collections import reframe
from laidline.workflows.measuring import surfaces
from ruled import ruled
from support import add, write_files

RULING = "ruling (lines a cm)"


def sheet(seed, per_cm=None, degrees=30):
    """At 26 µm a pixel."""
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(192, 192)), 1.5)
    grey = 128 * (1 + 0.05 * noise / noise.std())
    if per_cm:
        grey = ruled(grey, 10_000 / per_cm / 26, degrees, 0.05)
    return grey.astype(np.uint8)


@pytest.fixture
def papers(ctx, tmp_path):
    files = {f"plain{n}.png": sheet(n) for n in range(4)}
    files |= {"a.png": sheet(4, 12), "b.png": sheet(5, 12.2), "c.png": sheet(6, 20)}
    add(ctx, write_files(tmp_path / "in", files), scale=Scale(26))
    return ctx


def test_measure_needs_no_workspace_and_makes_none(tmp_path, monkeypatch, capsys):
    files = {"laid.png": sheet(0, 12), "plain.png": sheet(1), "empty.png": b""}
    paths = [str(write_files(tmp_path, files) / name) for name in files]
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setattr(sys, "argv", ["laidline", "measure", *paths, "--um-per-px=26", "--json"])
    with pytest.raises(SystemExit) as stopped:
        main()
    out, err = capsys.readouterr()
    laid, plain = json.loads(out)
    assert stopped.value.code == 1 and "empty.png: the file is empty" in err
    assert (plain["file"], plain["rulings"]) == ("plain.png", [])
    assert laid["roughness"] > 1.2 * plain["roughness"]
    (ruling,) = laid["rulings"]
    assert (ruling["per_cm"], ruling["degrees"]) == pytest.approx((12, 30), rel=0.02)
    assert not (tmp_path / "workspace").exists()


def test_measure_uses_a_stated_scale_and_never_invents_one(cli, tmp_path):
    write_files(tmp_path, {"stated.tif": imagej(sheet(0, 12), 26), "bare.png": sheet(0, 12)})
    status, (stated, bare), err = cli("measure", tmp_path / "stated.tif", tmp_path / "bare.png")
    assert status == 0 and "ImageJ" in err and "bare.png: its scale is not known" in err
    assert stated["rulings"][0]["per_cm"] == pytest.approx(12, rel=0.02)
    assert (bare["rulings"][0]["per_cm"], bare["feature_mm"], bare["um_per_px"]) == (None,) * 3

    contradicted = ("measure", tmp_path / "stated.tif", "--um-per-px", 13)
    status, results, err = cli(*contradicted)
    assert (status, results) == (1, []) and "but 13 was given" in err
    for answer, um_per_px in [("use", 26), ("ignore", 13)]:
        assert cli(*contradicted, "--stated-scale", answer)[1][0]["um_per_px"] == um_per_px


def test_measures_become_fields_when_asked_for_and_follow_the_scale(papers):
    def passing(low, high):
        stored = papers.listing("papers")
        surfaces.measure_all(papers, stored)
        listing = stored.with_scores(surfaces.scores(papers, stored))
        mask = listing.passing(Filters(ranges={RULING: (low, high)}))
        return [item.record.id for item, passes in zip(listing.items, mask, strict=True) if passes]

    assert surfaces.scores(papers, papers.listing("papers")) == {}
    assert passing(11, 13) == ["a", "b"]
    assert passing(0, 100) == ["a", "b", "c"]
    reframe.set_frame(papers, "papers", um_per_px=52)
    assert passing(9, 11) == ["c"]


def test_a_comparison_says_what_agrees_and_survives_json(papers):
    listing = papers.listing("papers")

    def compared(first, second):
        window = papers.workspace.files.load_window(listing.by_file[f"{first}.png"].window)
        return surfaces.compare(papers, listing, first, window, listing.by_file[f"{second}.png"])

    alike = compared("a", "b")
    assert [row.agreement for row in alike.rows] == ["alike"] * 4
    assert alike.rows[3].first == "12.0 lines a cm at 30°"
    assert compared("a", "c").rows[3].agreement == "differs"
    assert compared("plain0", "plain1").sentence == (
        "The two surfaces are alike in roughness and feature size. Neither shows a ruling."
    )
    assert alike.usual.images == 7 and len(alike.usual.low) == len(alike.first.relief)
    stored = TypeAdapter(SurfaceComparison)
    assert stored.validate_json(stored.dump_json(alike)) == alike


def test_the_pair_page_explains_a_match(papers, page):
    by_file = papers.listing("papers").by_file
    app = page("pair", a=by_file["a.png"].key, b=by_file["b.png"].key)
    rows = {row[0]: row[1:] for table in tables(app) for row in table}
    assert rows["Ruling"] == ["12.0 lines a cm at 30°", "12.2 lines a cm at 30°", "✓\xa0alike"]
    assert rows["Everyday search (relief)"][1:] == ["1 of 6", "1 of 6"]
    assert any("lists b first of 6." in each.value for each in app.markdown)


def test_a_print_stands_on_the_pair_page_as_it_does_in_a_search(papers, page, cli, tmp_path):
    finer = np.asarray(Image.fromarray(sheet(9, 20)).resize((384, 384), Image.Resampling.BICUBIC))
    folder = write_files(tmp_path / "prints", {"print.png": finer})
    add(papers, folder, to="prints", scale=Scale(13))
    _, (found,), _ = cli("search", folder / "print.png", "-c", "papers", "--um-per-px", 13)
    second = found["matches"][1]
    keys = (
        papers.listing("prints").samples[0].key,
        papers.listing("papers").by_file[second["file"]].key,
    )
    app = page("pair", a=keys[0], b=keys[1])
    rows = {row[0]: row[1:] for table in tables(app) for row in table}
    expected = [distance_text(second["distance"]), "2 of 7", "1 of 1"]
    assert rows["Everyday search (relief)"] == expected
    assert rows["Ruling"][0] == "20.0 lines a cm at 30°"


def _browse_fields():
    import streamlit as st

    from laidline.workflows.measuring import derived_fields
    from laidline_dashboard import state
    from laidline_dashboard.widgets.common.surfaces import prepare_fields

    listing = derived_fields.listing(state.context(), "papers")
    prepare_fields(state.context(), listing)
    st.text(", ".join(listing.fields))


@pytest.mark.parametrize("at_once", [16, 0])
def test_a_page_gains_the_fields_at_once_or_by_a_job(papers, monkeypatch, at_once):
    monkeypatch.setattr("laidline_dashboard.widgets.common.surfaces.AT_ONCE", at_once)
    app = AppTest.from_function(_browse_fields, default_timeout=120).run()
    assert [job.task for job in control.every(papers)] == ([] if at_once else ["surfaces"])
    if not at_once:
        finish_jobs(papers)
        app.run()
    assert app.text[-1].value == ", ".join(surfaces.FIELDS)
