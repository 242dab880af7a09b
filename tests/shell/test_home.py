"""Home leads a new user on, and tells only the owner where the workspace is."""

from dataclasses import replace

from apps import cards, finish_jobs, text
from laidline.domain.actors import Actor, Role
from laidline.domain.edition import Edition
from laidline.store import collections
from laidline.workflows.admin import demo, first_steps
from laidline.workflows.admin.first_steps import Step
from laidline.workflows.collections import manage
from laidline_dashboard import state


def badges(app):
    """Gives the word on the badge of each step, or "" where it has none."""
    titles = [each.value for each in app.markdown if each.value[2:4] in ("1.", "2.", "3.", "4.")]
    return [next((word for word in ("Done", "Next") if word in title), "") for title in titles]


def test_the_steps_are_ticked_off_as_they_are_taken(page, full):
    assert badges(page("home")) == ["Done", "Next", "", ""]
    first_steps.note(full, Step.RIG, full.collection("papers"))
    assert badges(page("home")) == ["Done", "Done", "Next", ""]


def test_a_step_counts_only_for_those_who_see_its_collection_and_a_viewer_takes_none(full):
    papers = full.collection("papers")
    first_steps.note(replace(full, actor=Actor("Guest", Role.VIEWER)), Step.SEARCH, papers)
    assert first_steps.taken(full) == {Step.REFERENCES}
    first_steps.note(full, Step.SEARCH, papers)
    other = manage.create(full, "other")
    limited = replace(full, actor=Actor("Guest", Role.EDITOR, frozenset([other.key])))
    assert first_steps.taken(limited) == set()


def test_only_the_owner_reads_where_the_workspace_is_and_when_it_was_backed_up(
    page, cli, full, tmp_path, monkeypatch
):
    folder = str(full.workspace.root)
    assert f"kept in {folder}. It has **never been backed up**" in text(page("home"))
    assert cli("backup", tmp_path / "nightly.zip")[0] == 0
    assert "It was last backed up on" in text(page("home"))
    monkeypatch.setattr(state, "context", lambda: replace(full, actor=Actor("Bo", Role.EDITOR)))
    shown = text(page("home"))
    assert folder not in shown and "backed up" not in shown


def test_an_empty_workspace_gets_the_demo_and_an_example_finds_its_sheet(page, ctx):
    assert "Making a demo" in page("home").get("progress")[0].text
    finish_jobs(ctx)
    home = page("home")
    assert "120 images" in text(home) and "Simulated" in text(home)
    assert badges(home) == ["Next", "", "", ""]
    app = page("search", source="Example")
    assert "Fitted on simulations, not yet checked on your papers" in text(app)
    assert "S02" in cards(app, "query.0")[0]["title"]
    assert ctx.listing("demo").records[cards(app, "matches.0")[0]["title"]].fields["sheet"] == "S02"

    example = page("search", c="demo sheets", source="Example")
    assert "Do the measurements agree?" in text(example)
    assert "suggest a paper made between" in text(example)

    assert "See a misdated print" in [button.label for button in home.button]
    manage.rename(ctx, "demo prints", "loans")
    case = demo.misdated_print(ctx)
    misdated = page("search", c=case.references, source="Sample", home=case.prints, r=case.id)
    assert "the paper looks later.**" in text(misdated) and "- None of" in text(misdated)
    assert "plate.0.svg" in [button.key for button in misdated.get("download_button")]


def test_a_collections_credit_shows_on_home_and_wherever_it_is_chosen(page, full):
    key = full.collection("papers").key
    with full.workspace.writing() as db:
        collections.update(db, key, edition=Edition(title="Papers", credit="A lab", licence="CC0"))
    for name in ("home", "judge"):
        assert "Papers · A lab · CC0" in text(page(name))
