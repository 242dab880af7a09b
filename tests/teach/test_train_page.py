"""The Train page."""

from apps import cards, finish_jobs, press, text
from laidline.workflows.teach import fitting, models


def test_adapting_makes_a_model_that_can_be_the_default(page, full):
    app = press(page("train"), "Adapt to this collection")
    finish_jobs(full)
    press(app.run(), "Use it by default here")
    app = page("search", source="Example")
    assert 'adapted to "papers"' in text(app) and cards(app, "matches.0")


def test_training_runs_as_a_job_and_leaves_its_curves(page, full):
    app = page("train", way="Train a network")
    app.number_input[0].set_value(0.1)
    assert "Making triplet" in press(app, "Train").get("progress")[0].text
    finish_jobs(full)
    assert "validation MRR" in app.run().get("plotly_chart")[0].proto.spec


def test_a_model_is_renamed_and_binned_on_the_page(page, full):
    fitting.combine(full, "papers", "first", ["lbp", "gabor"])
    fitting.combine(full, "papers", "second", ["lbp", "relief"])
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
