import csv
from dataclasses import replace

import pytest

from apps import cards, press, text
from boxes import ASKED, TRUTH, find, ids_of
from laidline.domain.geometry import Scale
from laidline.domain.grouping import CutSource, GroupQuestion
from laidline.domain.question import Question
from laidline.errors import UnknownScaleError
from laidline.jobs import control, tasks
from laidline.progress import silent
from laidline.workflows.collections import saved_groups
from laidline.workflows.explore.groups import answer, changes, saved, tree
from laidline.workflows.explore.groups.pictures import common_width
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, spaces
from support import add, add_catalogue, paper, write_files


@pytest.fixture
def ctx(box_of_prints):
    return box_of_prints


def grouped(ctx, question=ASKED):
    return answer.groups_of(ctx, tree.print_tree(ctx, question))


def test_the_references_set_the_cut_and_a_search_finds_each_groups_reference(ctx):
    grouping = answer.grouping(ctx, ASKED)
    space = spaces.space(ctx, "papers")
    assert ids_of(grouping) == TRUTH
    assert grouping.summary == "5 prints fall into 2 groups, and one stands alone."
    assert grouping.cut_source is CutSource.REFERENCES
    limits = calibration.for_case(ctx, space, calibration.usual_case(space.listing, space.method))
    assert grouping.cut == limits.match_below
    for group in grouping.groups:
        sheet = captures.sheet_of(ctx, space.listing, ctx.listing("prints"), group.ids[0])
        finding = search.finding_for(ctx, space, sheet, Question())
        assert group.reference.verdict == finding.verdict
    present, absent, _ = (group.reference for group in grouping.groups)
    assert (present.id, present.verdict, present.date) == ("1", "match", "1904")
    assert "1900s" in present.period
    assert absent.verdict != "match"
    assert not absent.period


@pytest.mark.parametrize("named", [True, False])
def test_uncalibrated_repeats_among_the_references_leave_alike_prints_grouped(ctx, tmp_path, named):
    again = {f"again{number}.png": paper(number, 5) for number in range(24)}
    add(ctx, write_files(tmp_path / "again", again))
    if named:
        rows = [f"{prefix}{n}.png,s{n}" for n in range(24) for prefix in ("", "again")]
        add_catalogue(ctx, "\n".join(["file,sheet", *rows]))
    grouping = grouped(ctx)
    assert (grouping.cut_source, ids_of(grouping)) == (CutSource.REFERENCES, TRUTH)
    assert "of 276 pairs of different papers come that close" in grouping.basis
    assert "These prints make 15 pairs." in grouping.basis and "in 100" not in grouping.basis


def test_the_command_gives_every_print_once_and_writes_a_table(cli, tmp_path):
    status, groups, _ = cli(
        "groups", "-c", "prints", "--references", "papers", "--out", tmp_path / "g.csv"
    )
    assert status == 0
    assert [(each["group"], sorted(each["ids"])) for each in groups] == list(enumerate(TRUTH, 1))
    rows = list(csv.DictReader((tmp_path / "g.csv").read_text("utf-8-sig").splitlines()))
    assert sorted(row["id"] for row in rows if row["closest reference"] == "1")[:3] == TRUTH[0]
    assert len(rows) == 6

    status, groups, said = cli("groups", "-c", "prints", "--cut", "0")
    assert (status, len(groups)) == (0, 6)
    assert "no known error rate" in said
    assert cli("groups", "-c", "prints", "--references", "prints")[0] == 1
    assert cli("groups", "-c", "prints", "--cut", "nan")[0] == 2
    assert cli("groups", "-c", "prints", "--out", tmp_path / "g.png")[0] == 2


def test_too_few_references_claim_no_error_rate(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "few", {"x.png": 1, "y.png": 2}), to="few")
    grouping = answer.grouping(ctx, replace(ASKED, references="few"))
    assert grouping.cut_source is CutSource.SUGGESTION
    assert "no known error rate" in grouping.basis
    assert "cannot set the limit" in grouping.notes[0]
    assert ids_of(grouping) == TRUTH
    assert grouping.groups[0].reference.id == "x"


def test_known_groups_set_the_cut_for_the_other_prints(ctx, six_sheets, monkeypatch):
    monkeypatch.setattr(tree, "MIN_KNOWN_GROUPS", 4)
    add(ctx, *sorted(six_sheets.glob("*.png")), to="box")
    known = [f"p{sheet}-{n}.png,s{sheet}" for sheet in range(4) for n in range(3)]
    add_catalogue(ctx, "\n".join(["file,sheet", *known]), to="box")
    grouping = grouped(ctx, GroupQuestion(prints="box"))
    assert grouping.cut_source is CutSource.KNOWN_GROUPS
    assert ids_of(grouping) == [[f"p{sheet}-{n}" for n in range(3)] for sheet in range(6)]


def test_prints_with_views_are_compared_view_by_view(ctx, two_view_folder):
    add(ctx, two_view_folder, to="sheets")
    grouping = grouped(ctx, replace(ASKED, prints="sheets"))
    assert ids_of(grouping) == [["a", "b"], ["c", "d"], ["e", "f"]]


def test_prints_of_another_frame_are_cut_afresh_and_shown_at_one_magnification(ctx, tmp_path):
    files = {f"{n}-{c}.png": paper(n, c, (288, 288)) for n in (1, 31) for c in (1, 2)}
    add(ctx, write_files(tmp_path / "large", files), to="large")
    question = replace(ASKED, prints="large")
    with pytest.raises(UnknownScaleError):
        tree.print_tree(ctx, question)
    made = tree.print_tree(ctx, replace(question, scale=Scale(same=True)))
    assert ids_of(answer.groups_of(ctx, made)) == [["1-1", "1-2"], ["31-1", "31-2"]]
    width = common_width(made)
    shown_px = [
        width.shares[each.key] * each.frame.window_px
        for each in (ctx.collection("large"), ctx.collection("papers"))
    ]
    assert shown_px[0] == pytest.approx(shown_px[1])


def test_a_print_near_the_cut_is_doubtful_for_a_plain_reason(ctx):
    made = tree.print_tree(ctx, ASKED)
    between_the_bs = made.distances.matrix[3, 4]
    just_in = grouped(ctx, replace(ASKED, cut=1.01 * between_the_bs))
    just_out = grouped(ctx, replace(ASKED, cut=0.99 * between_the_bs))
    assert find(just_in, "b1")[1].doubt == "Barely enough like the others to be grouped."
    assert find(just_out, "b1")[1].doubt == "Nearly with b2."
    assert find(just_in, "c1")[1].doubt == ""
    changes.move(ctx, just_in, find(just_in, "b2")[1], None)
    settled = saved.as_left(ctx, ASKED)
    assert find(settled, "b1")[1].doubt == ""  # a person has settled it


def test_the_page_chooses_the_collections_and_keeps_what_the_user_does(page, ctx):
    app = page("groups")
    assert "5 prints fall into 2 groups" in text(app)
    assert not app.slider
    *members, reference = cards(app, "group.1")
    assert sorted(card["title"] for card in members) == TRUTH[0]
    assert (reference["title"], reference["lines"]) == ("1", ["a match", "1904"])
    assert "Not saved" in text(app) and not saved_groups.groups(ctx, ctx.listing("prints"))

    next(box for box in app.text_input if box.label == "Name of the group").set_value("*Matt*")
    next(button for button in app.button if button.label == "Name it").click().run()
    next(box for box in app.selectbox if box.label == "Move this print").set_value("a2")
    next(button for button in app.button if button.label == "Move").click().run()
    stored = saved_groups.groups(ctx, ctx.listing("prints"))
    assert [(group.name, sorted(group.ids)) for group in stored] == [
        ("*Matt*", ["a1", "a3"]),
        ("Group 2", ["b1", "b2"]),
        ("Group 3", ["c1"]),
        ("Group 4", ["a2"]),
    ]
    assert "Set a2 apart" in text(app)
    assert len(cards(press(app, "Undo"), "group.1")) == 4


def test_the_references_and_the_cut_that_an_editor_chooses_are_there_next_time(page, ctx):
    app = page("groups")
    next(box for box in app.selectbox if box.label == "References").set_value("(none)").run()
    assert "no known error rate" in text(app)
    assert len(app.get("plotly_chart")) == 1
    slider = next(each for each in app.slider if "larger groups" in each.label)
    assert "The 6 prints fall into one group" in text(slider.set_value(slider.max).run())
    assert not {"cut", "references"} & set(app.query_params)

    again = page("groups")
    assert "The 6 prints fall into one group" in text(again) and "**Saved.**" in text(again)
    assert len(saved.as_left(ctx, ASKED).groups) == 1
    press(again, "Back to the suggestion")
    assert ids_of(saved.as_left(ctx, ASKED)) == TRUTH
    assert "Nothing passes" in text(page("groups", q="nothing like this"))


def test_the_settings_in_a_link_are_only_tried(page, ctx):
    press(page("groups"), "Save the groups")
    app = page("groups", references="(none)", cut="0")
    assert "No two of these prints" in text(app) and "Not saved" in text(app)
    assert ids_of(saved.as_left(ctx, ASKED)) == TRUTH
    assert "5 prints fall into 2 groups" in text(press(app, "Show the saved groups"))


def test_saved_groups_that_have_gone_out_of_date_stay_until_they_are_grouped_again(page, ctx):
    grouping = grouped(ctx)
    changes.rename(ctx, grouping, find(grouping, "a1")[0], "Matt")
    grouping = saved.shown(ctx, tree.print_tree(ctx, replace(ASKED, cut=1000.0))).grouping
    changes.rename(ctx, grouping, find(grouping, "a1")[0], "")
    app = page("groups")
    assert "fall into 2 groups" in text(app) and "they would differ" in text(app)
    assert "fall into one group" in text(press(app, "Group them again"))
    assert len(saved_groups.groups(ctx, ctx.listing("prints"))) == 1


def test_references_of_another_frame_are_saved_once_their_scale_is_known(page, ctx, tmp_path):
    files = {f"{n}-{c}.png": paper(n, c, (288, 288)) for n in (1, 31) for c in (1, 2)}
    add(ctx, write_files(tmp_path / "large", files), to="large")
    app = page("groups", prints="large")
    next(box for box in app.selectbox if box.label == "References").set_value("papers").run()
    assert saved.question_left(ctx, ctx.listing("large")) is None
    next(each for each in app.toggle if "magnification" in each.label).set_value(True).run()
    left = saved.question_left(ctx, ctx.listing("large"))
    assert (left.references, left.scale) == ("papers", Scale(same=True))
    assert "**Saved.**" in text(page("groups", prints="large"))


def test_the_page_opens_on_prints_and_never_offers_them_as_references(page, ctx, tmp_path):
    press(page("groups"), "They are prints")
    assert ctx.collection("prints").of_prints
    add(ctx, write_files(tmp_path / "few", {"x.png": 1, "y.png": 2}), to="a few prints")
    assert {box.label: box.value for box in page("groups").selectbox}["Prints"] == "prints"
    app = page("groups", prints="a few prints", references="(none)")
    assert {box.label: box.options for box in app.selectbox}["References"] == ["None", "papers"]


def test_many_prints_are_measured_in_a_job(page, ctx, six_sheets, queued_jobs):
    add(ctx, six_sheets, to="box")
    assert "fall into" not in text(page("groups", prints="box"))
    (job,) = control.every(ctx)
    tasks.named(job.task)(tasks.Run(ctx, silent, six_sheets), **job.arguments)
    assert "fall into" in text(page("groups", prints="box"))
