from apps import cards, finish_jobs, press, text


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
    assert "Validation MRR" in app.run().get("plotly_chart")[0].proto.spec
