"""Models are made, moved, renamed and binned."""

import csv

import numpy as np
import pytest

from laidline.errors import LaidlineError
from laidline.methods import weights_file
from laidline.methods.base import Weights, fingerprint
from laidline.methods.relief import Relief
from laidline.store import collections
from laidline.workflows.collections import deletion
from laidline.workflows.measuring import methods, spaces
from laidline.workflows.teach import models, quick_models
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
    parts = ("-m", "mine", "-m", "lbp")
    _, card, _ = cli("models", "combine", "--name", "both", *parts, "--group-by", "sheet")
    assert card["held_out_map"] > 0.9
    file = tmp_path / "both.safetensors"
    elsewhere = ("--workspace", tmp_path / "elsewhere")
    cli("models", "export", "both", "--out", file)
    cli("add", six_sheets, "-c", "papers", *elsewhere)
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
        quick_models.combine(full, "papers", "both", ["relief", "gabor"])

    def own_distances(name):
        space = spaces.space(full, "papers", name)
        return space.method.distances(space.vectors[:1], space.vectors[:18])

    before = [own_distances(name) for name in ("both", "pcanet")]
    add(full, write_files(tmp_path / "more", {f"{n}.png": n for n in range(30, 36)}))
    for name, distances in zip(("both", "pcanet"), before, strict=True):
        assert (own_distances(name) == distances).all()


def test_the_default_method_is_the_collections(cli, full):
    methods.set_default(full, "papers", "LBP")
    assert cli("evaluate", "--group-by", "sheet")[1][0]["method"] == "lbp"
    with pytest.raises(LaidlineError, match="Choose from: relief"):
        methods.set_default(full, "papers", "none")


def default_of(ctx):
    return ctx.collection("papers").default_method


def test_the_default_and_what_a_model_has_found_follow_a_rename(cli, full):
    quick_models.combine(full, "papers", "both", ["lbp", "gabor"])
    methods.set_default(full, "papers", "both")
    used = fingerprint(spaces.space(full, "papers").method)
    assert cli("models", "rename", "BOTH", "--name", " Two ")[1] == {"model": "Two"}
    assert default_of(full) == "Two" and methods.choice(full, "both").name == "Two"
    quick_models.combine(full, "papers", "both", ["lbp", "relief"])
    about = "Finest grain (lbp) 50%, Everyday search (relief) 50%."
    assert methods.choice(full, "both").about == about
    assert methods.name_of_used(full, "both", used) == "Two"

    for name, new_name in [("Two", "both"), ("Two", "relief"), ("Two", ""), ("lbp", "mine")]:
        assert cli("models", "rename", name, "--name", new_name)[0] == 1
    assert [model.name for model in models.every(full)] == ["Two", "both"]
    assert models.rename(full, "Two", "two") == default_of(full) == "two"


def test_a_binned_model_comes_back_as_the_default_though_its_name_is_taken(cli, full):
    quick_models.combine(full, "papers", "both", ["lbp", "gabor"])
    methods.set_default(full, "papers", "both")
    used = fingerprint(spaces.space(full, "papers").method)
    assert cli("models", "delete", "both")[0] == 0
    quick_models.combine(full, "papers", "both", ["lbp", "relief"])
    assert default_of(full) == "relief"
    with pytest.raises(LaidlineError, match="in the bin"):
        methods.name_of_used(full, "both", used)

    deletion.restore(full, deletion.binned(full)[0].key)
    assert default_of(full) == methods.name_of_used(full, "both", used) == "both (2)"
    assert fingerprint(spaces.space(full, "papers").method) == used

    models.delete(full, "both (2)")
    deletion.empty_bin(full)
    with pytest.raises(LaidlineError, match="has been deleted"):
        methods.name_of_used(full, "both", used)


@pytest.mark.parametrize("card", [{"settings": 3}, {"labelled": None}, {"collection": ["a"]}])
def test_a_model_with_a_damaged_card_is_refused(ctx, card):
    with pytest.raises(LaidlineError, match="damaged"):
        models.import_model(ctx, "bad", "bad.safetensors", weights_file.dumps(Weights("lbp"), card))
    assert not models.every(ctx)


def test_a_calibrated_collections_method_is_not_called_unchecked(full):
    assert "not yet checked on your papers" in spaces.space(full, "papers").choice.about
    key = full.collection("papers").key
    with full.workspace.writing() as db:
        collections.update(db, key, level="sheet")
    assert "calibrated on this collection" in spaces.space(full, "papers").choice.about
