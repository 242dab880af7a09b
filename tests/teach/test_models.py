import csv

import numpy as np
import pytest

from laidline.errors import LaidlineError
from laidline.methods.relief import Relief
from laidline.workflows.measuring import methods, spaces
from laidline.workflows.teach import fitting
from support import add, shared, write_files


def test_the_authors_weights_give_the_authors_vectors(cli, ctx):
    published = shared("published")
    assert cli("models", "import", published / "asil20_weights.hdf5", "--name", "authors")[0] == 0
    add(ctx, *sorted(published.glob("*.png")))
    expected = [
        row[1:] for row in csv.reader((published / "expected-vectors.csv").read_text().splitlines())
    ][1:]
    assert spaces.space(ctx, "papers", "authors").vectors == pytest.approx(
        np.array(expected, float), abs=1e-4
    )


def test_an_exported_model_gives_the_same_distances_and_a_bad_file_is_refused(
    cli, full, six_sheets, tmp_path
):
    assert cli("models", "adapt", "--name", "mine")[0] == 0
    assert (
        cli(
            "models", "combine", "--name", "both", "-m", "mine", "-m", "lbp", "--group-by", "sheet"
        )[1]["held_out_map"]
        > 0.9
    )
    file, elsewhere = tmp_path / "both.safetensors", ("--workspace", tmp_path / "elsewhere")
    cli("models", "export", "both", "--out", file)
    cli("add", six_sheets, *elsewhere)
    assert cli("models", "import", file, "--name", "both", *elsewhere)[0] == 0
    search = ("search", six_sheets / "p1-1.png", "-m", "both")
    assert cli(*search, *elsewhere)[1] == cli(*search)[1]
    for content in (file.read_bytes()[:-9], b"\x89HDF\r\n\x1a\n", b""):
        file.write_bytes(content)
        assert "both.safetensors: the file" in cli("models", "import", file, "--name", "bad")[2]
    assert [model["name"] for model in cli("models", "list")[1]] == ["mine", "both"]


def test_fitted_methods_do_not_drift_as_samples_are_added(full, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Relief, "describe", None)  # a part's vectors are reused
        fitting.combine(full, "papers", "both", ["relief", "gabor"])
    before = [spaces.space(full, "papers", name).rows([0]) for name in ("both", "pcanet")]
    add(full, write_files(tmp_path / "more", {f"{n}.png": n for n in range(30, 36)}))
    for name, distances in zip(("both", "pcanet"), before, strict=True):
        assert (spaces.space(full, "papers", name).rows([0])[:, :18] == distances).all()


def test_the_default_method_is_the_collections(cli, full):
    methods.set_default(full, "papers", "LBP")
    assert cli("evaluate", "--group-by", "sheet")[1][0]["method"] == "lbp"
    with pytest.raises(LaidlineError, match="Choose from: relief"):
        methods.set_default(full, "papers", "none")
