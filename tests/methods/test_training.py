import numpy as np
import pytest
import torch

from laidline.errors import CancelledError
from laidline.methods.base import Windows
from laidline.training import fast
from laidline.training import paper as paper_recipe
from laidline.training.recipe import Data
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import train
from support import add, paper, sheets, write_files


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(fast, "PAPERS", 4)
    monkeypatch.setattr(fast.Fast, "steps_per_check", 3)


def test_training_repeats_and_resumes_exactly(full, quick):
    settings = train.Settings(steps=9, seed=3)
    whole = train.train(full, "papers", "whole", settings)

    def stop(stage, done, total):
        if stage == "Training" and done > total / 2:
            raise CancelledError("Stopped.")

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
