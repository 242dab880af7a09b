import csv
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from laidline.errors import CancelledError, LaidlineError
from laidline.methods.base import Windows
from laidline.methods.relief import Relief
from laidline.training import fast
from laidline.training import paper as paper_recipe
from laidline.training.recipe import Data
from laidline.workflows import fitting, methods, spaces, train
from support import add, need_cnn, paper, shared, sheets, write_files


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(fast, "PAPERS", 4)
    monkeypatch.setattr(fast.Fast, "steps_per_check", 3)


def test_training_repeats_and_resumes_exactly(full, quick):
    settings = train.Settings(steps=9, seed=3)
    whole = train.train(full, "papers", "whole", settings)

    def stop(stage, done, total):
        if stage == "Training" and done > total / 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        train.train(full, "papers", "broken", settings, stop)
    assert [point[0] for point in train.curve(full, "broken")] == [3]
    steps = []
    resumed = train.train(full, "papers", "broken", settings, lambda stage, *_: steps.append(stage))
    assert resumed["weights_sha256"] == whole["weights_sha256"] and steps.count("Training") == 6
    assert (
        train.train(full, "papers", "other", train.Settings(steps=9))["weights_sha256"]
        != whole["weights_sha256"]
    )


def test_training_stops_when_it_no_longer_improves(full, quick, monkeypatch):
    scores = iter([0.2, 0.6, 0.5, 0.4, 0.9])
    monkeypatch.setattr(fast.Fast, "patience", 2)
    monkeypatch.setattr(fast.Fast, "validation_mrr", lambda *_: next(scores))
    card = train.train(full, "papers", "m", train.Settings())
    assert (card["steps"], card["validation_mrr"], card["stopped"]) == (
        12,
        0.6,
        "no further improvement",
    )


def test_a_trained_model_is_a_method_anywhere_and_its_labels_are_marked(cli, ctx, tmp_path, quick):
    add(ctx, sheets(tmp_path / "in", 8, 2))
    add(
        ctx,
        write_files(
            tmp_path / "new",
            {"a.png": 20, "b.png": paper(20, 1), "catalogue.csv": "file,sheet\na,x\nb,x"},
        ),
        to="new",
    )
    status, card, _ = cli(
        "train",
        "--name",
        "m",
        "--steps",
        2,
        "--group-by",
        "sheet",
        "--from",
        "triplet",
        "-c",
        "papers",
    )
    assert status == 0 and {"model", "steps", "tiles", "seconds", "validation_mrr"} <= set(card)
    marks = [
        cli("evaluate", "--group-by", "sheet", "-m", "m", "-c", c)[1][0]["trained_on_labels"]
        for c in ("papers", "new")
    ]
    assert marks == [True, False]
    assert "already" in cli("train", "--name", "M", "-c", "papers")[2]
    assert "at least 8 different images" in cli("train", "--name", "n", "-c", "new")[2]
    assert (
        'at least 8 groups by "maker"'
        in cli("train", "--name", "n", "--group-by", "maker", "-c", "papers")[2]
    )


def data(count, families):
    pixels = np.stack([paper(n, shape=(256, 256)) for n in range(count)]).astype(np.uint16) * 257
    return Data([Windows(pixels)], np.arange(count), families)


def test_validation_holds_out_whole_groups():
    families = np.arange(18) // 2
    trained_on = fast.Fast(data(18, families), torch.device("cpu"), 0).trained_on
    assert sorted(np.bincount(families[trained_on], minlength=9)) == [0] * 3 + [2] * 6


def test_the_papers_recipe_has_the_papers_settings(full):
    recipe = paper_recipe.Paper(data(18, np.arange(18)), torch.device("cpu"), 0)
    assert (recipe.tiles_per_step, recipe.patience, recipe.max_checks) == (3 * 512, 50, 400)
    assert recipe.steps_per_check == 2  # 18 images × 29 tiles, in batches of 512
    train.train(full, "papers", "faithful", train.Settings("paper", steps=1))
    weights = spaces.space(full, "papers", "faithful").method.weights
    assert (
        sum(a.size for a in weights.arrays.values()) == 171_152
        and not weights.settings["flat_fielded"]
    )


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


def test_cnn_and_combined_find_the_sheets(cli, full):
    need_cnn()
    scores = cli("evaluate", "--group-by", "sheet", "-m", "cnn", "-m", "combined")[1]
    assert [score["p_at_1"] for score in scores] == [1, 1]


def test_offline_cnn_says_so(full, tmp_path):
    command = [
        sys.executable,
        "-m",
        "laidline.cli.main",
        "evaluate",
        "--group-by",
        "sheet",
        "-m",
        "cnn",
    ]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "none")}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 1 and "offline" in done.stderr and "Traceback" not in done.stderr
