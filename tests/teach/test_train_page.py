"""The Train page."""

import pytest

from apps import press, text
from laidline.jobs import control, tasks
from laidline.progress import silent
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import models, quick_models


@pytest.fixture
def orders(monkeypatch):
    """Gives the task and the arguments of each job that a page asks for. None is started."""
    asked = []
    monkeypatch.setattr(control, "start", lambda _ctx, task, _title, how: asked.append((task, how)))
    return asked


def carry_out(ctx, task, arguments):
    return tasks.named(task)(tasks.Run(ctx, silent, ctx.workspace.root), **arguments)


def test_adapting_makes_a_model_that_can_be_the_default(page, full, orders):
    app = press(page("train"), "Adapt to this collection")
    assert carry_out(full, *orders[0]) == ["relief-papers is ready."]
    press(app.run(), "Use it by default here")
    assert 'adapted to "papers"' in spaces.space(full, "papers").choice.about


def test_training_gets_the_pages_settings_and_leaves_its_curves(page, full, orders):
    app = page("train", way="Train a network")
    app.number_input[0].set_value(0.1)
    press(app, "Train")
    ((task, arguments),) = orders
    assert arguments["settings"]["minutes"] == 0.1
    arguments["settings"]["steps"] = 1
    assert carry_out(full, task, arguments)[0].startswith("triplet-papers is ready")
    assert "validation MRR" in app.run().get("plotly_chart")[0].proto.spec


def test_a_model_is_renamed_and_binned_on_the_page(page, full):
    quick_models.combine(full, "papers", "first", ["lbp", "gabor"])
    quick_models.combine(full, "papers", "second", ["lbp", "relief"])
    app = page("train", model="first")

    def rename(name):
        (field,) = [each for each in app.text_input if each.label == "New name"]
        field.set_value(name)
        return press(app, "Rename")

    assert "already a method or a model" in text(rename("Second"))
    rename("third")
    assert [model.name for model in models.every(full)] == ["third", "second"]
    press(app, "Move it to the bin")
    assert [model.name for model in models.every(full)] == ["second"]
