from apps import cards, press, text
from laidline.workflows.teach import judging


def test_judging_is_blind_saved_at_once_and_can_be_undone(page, full):
    app = page("judge")
    app.text_input(key="judge").set_value("A judge").run()
    press(app, "A new pile")
    second = cards(app, "asked")[0]
    assert not any(second[part] for part in ("title", "lines", "href", "figure"))
    press(app, "Pile 1 (1)")
    assert [j.attribute for j in judging.answers(full, "papers")] == ["1", "1"]
    assert (
        cards(press(app, "Undo"), "asked")[0] == second
        and len(judging.answers(full, "papers")) == 1
    )

    a, b = (str(sample.key) for sample in full.listing("papers").samples[:2])
    app = page("pair", a=a, b=b)
    press(app.text_input(key="judge").set_value("a judge").run(), "Very alike")
    assert judging.answers(full, "papers")[-1][:6] == (
        "A judge",
        "similarity",
        "p0-0.png",
        "p0-1.png",
        "",
        0.75,
    )
    assert "needs 59 more judged pairs" in text(page("perception"))
