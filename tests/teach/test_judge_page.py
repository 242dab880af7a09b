"""The Judge page, and the answers on the Perception page."""

from dataclasses import replace

from apps import cards, press, text
from laidline.domain.actors import Actor, Role
from laidline.domain.judgements import Judgement, Task
from laidline.workflows.teach import team_answers
from laidline_dashboard import state


def test_judging_is_blind_saved_at_once_and_can_be_undone(page, full):
    app = page("judge")
    app.text_input(key="judge").set_value("A judge").run()
    press(app, "A new pile")
    second = cards(app, "asked")[0]
    assert not any(second[part] for part in ("title", "lines", "href", "figure"))
    press(app, "Pile 1 (1)")
    assert [said.attribute for said in team_answers.answers(full, "papers")] == ["1", "1"]
    press(app, "Undo")
    assert "Undid putting a sample in pile 1" in app.toast[0].value
    assert cards(app, "asked")[0] == second
    assert len(team_answers.answers(full, "papers")) == 1

    a, b = (str(sample.key) for sample in full.listing("papers").samples[:4:3])
    app = page("pair", a=a, b=b)
    press(app.text_input(key="judge").set_value("a judge").run(), "Very alike")
    assert team_answers.answers(full, "papers")[-1] == Judgement(
        "A judge", Task.SIMILARITY, "p0-0.png", "p1-0.png", value=0.75
    )
    assert "needs 59 more judged pairs" in text(page("perception"))


def test_a_link_called_ann_goes_on_with_the_piles_of_a_typed_name(page, full, monkeypatch):
    app = page("judge")
    press(app.text_input(key="judge").set_value("Ann").run(), "A new pile")
    monkeypatch.setattr(state, "context", lambda: replace(full, actor=Actor("ann", Role.EDITOR)))
    app = page("judge")
    for count in (1, 2, 3):
        press(app, f"Pile 1 ({count})")
    said = team_answers.answers(full, "papers")
    assert len({each.a for each in said}) == 4 and {each.judge for each in said} == {"Ann"}


def test_finished_piles_stay_until_the_judge_asks_for_more(page, full):
    files = list(full.listing("papers").by_file)[:11]
    said = [Judgement("Ann", Task.PILE, file, attribute="1", round=1) for file in files]
    team_answers.answer(full, "papers", said)
    app = page("judge")
    press(app.text_input(key="judge").set_value("Ann").run(), "A new pile")
    assert "you sorted 12 samples into 2 piles" in text(app)
    shown = cards(app, "pile.1")
    assert len(shown) == 11 and not any(card["title"] or card["href"] for card in shown)
    assert "Sample 1 of 12" in press(app, "Sort more").get("progress")[0].text
    press(press(app, "Undo"), "A new pile")
    assert "you sorted 12 samples into 2 piles" in text(app)


def test_the_bin_asks_whose_answers_before_it_takes_any(page, full):
    said = [Judgement(judge, Task.SIMILARITY, "p0-0.png", "p0-1.png") for judge in ("Ann", "Bo")]
    team_answers.answer(full, "papers", said)
    app = page("perception", tab="Judgements")
    assert not [button for button in app.button if "bin" in button.label]
    (whose,) = [box for box in app.selectbox if box.label == "Whose answers?"]
    assert "1 judgement by Bo will go to the bin" in text(whose.set_value(1).run())
    press(app, "Move them to the bin")
    assert team_answers.answers(full, "papers") == said[:1]
