import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from apps import cards, press, text
from laidline.domain.actors import Actor, Role
from laidline.domain.geometry import Scale
from laidline.domain.grouping import CutSource, GroupQuestion
from laidline.domain.question import Question
from laidline.errors import LaidlineError, NotAllowedError, UnknownScaleError
from laidline.jobs import control, tasks
from laidline.progress import silent
from laidline.store import history
from laidline.tables.write import csv_bytes
from laidline.workflows.collections.export import catalogue_rows
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.explore.groups import answer, changes, tree
from laidline.workflows.explore.groups.pictures import common_width
from laidline.workflows.identify import calibration, search
from laidline.workflows.measuring import captures, known_groups, panels, spaces
from support import add, add_catalogue, paper, write_files

ASKED = GroupQuestion(prints="prints", references="papers")
TRUTH = [["a1", "a2", "a3"], ["b1", "b2"], ["c1"]]
"""The paper of `a` is reference 1. Those of `b` and `c` are not among the references."""


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("groups")
    ctx = Context.open(folder / "workspace")
    references = {f"{number}.png": number for number in range(24)}
    dates = "".join(f"{number}.png,{1900 + 4 * number}\n" for number in range(24))
    add(ctx, write_files(folder / "r", {**references, "catalogue.csv": f"file,date\n{dates}"}))
    prints = {
        f"{id}.png": paper({"a": 1, "b": 31, "c": 34}[id[0]], int(id[1]))
        for ids in TRUTH
        for id in ids
    }
    prints["a3.png"] = np.rot90(prints["a3.png"])
    add(ctx, write_files(folder / "p", prints), to="prints")
    tree.print_tree(ctx, ASKED)
    return folder / "workspace"


@pytest.fixture
def ctx(prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path / "workspace")
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(tmp_path / "workspace"))
    return Context.open()


def grouped(ctx, question=ASKED):
    return answer.groups_of(ctx, tree.print_tree(ctx, question))


def ids_of(grouping):
    return sorted(sorted(group.ids) for group in grouping.groups)


def find(grouping, id):
    """Return the group that holds a print, and the print."""
    (found,) = [(g, member) for g in grouping.groups for member in g.members if member.id == id]
    return found


def saved(ctx, field):
    return {id: record.fields.get(field) for id, record in ctx.listing("prints").records.items()}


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


def test_a_member_that_only_just_belongs_is_doubtful(ctx):
    made = tree.print_tree(ctx, ASKED)
    between_the_bs = made.distances.matrix[3, 4]
    just_in = grouped(ctx, replace(ASKED, cut=1.01 * between_the_bs))
    just_out = grouped(ctx, replace(ASKED, cut=0.99 * between_the_bs))
    assert find(just_in, "b1")[1].doubt == "Only just belongs."
    assert find(just_out, "b1")[1].doubt == "Nearly with b2."
    assert find(just_in, "c1")[1].doubt == ""
    changes.move(ctx, just_in, find(just_in, "b2")[1], None)
    assert find(grouped(ctx), "b1")[1].doubt == ""  # a person has settled it


def test_changes_are_kept_as_the_persons_and_outlive_new_prints(ctx, tmp_path):
    ann = replace(ctx, actor=Actor("Ann", Role.EDITOR))
    first = grouped(ctx)
    changes.move(ann, first, find(first, "c1")[1], find(first, "b1")[0])
    changes.rename(ann, grouped(ctx), find(grouped(ctx), "b1")[0], "=Thin wove")
    more = {f"d{n}.png": paper(40, n) for n in range(4)}
    add(ctx, write_files(tmp_path / "more", more), to="prints")

    group, member = find(grouped(ctx), "c1")
    assert sorted(group.ids) == ["b1", "b2", "c1"]
    assert (group.name, group.named_by, member.moved_by) == ("=Thin wove", "Ann", "Ann")
    assert find(grouped(ctx), "b1")[1].moved_by == ""
    notes = history.latest(ctx.workspace, ctx.collection("prints").key, "c1", 10)
    assert [note.who for note in notes if note.what.startswith("Moved c1")] == ["Ann"]

    move, _ = changes.made_so_far(ctx, "prints")
    assert changes.undo(ctx, "prints", move.key).startswith("Undid: Moved c1")
    assert find(grouped(ctx), "c1")[0].ids == ["c1"]
    assert find(grouped(ctx), "b2")[0].name == "=Thin wove"


def test_a_refused_change_changes_nothing(ctx):
    grouping = grouped(ctx)
    group, member = find(grouping, "a1")
    changes.rename(ctx, grouping, find(grouping, "b1")[0], "Wove")
    grouping = grouped(ctx)
    viewer = replace(ctx, actor=Actor("Bo", Role.VIEWER))
    stamp = ctx.listing("papers").version, ctx.listing("prints").version
    for refused in (
        lambda: changes.rename(ctx, grouping, group, "wove"),
        lambda: changes.rename(ctx, grouping, group, "Group 7"),
        lambda: changes.rename(ctx, grouping, group, " "),
        lambda: changes.move(ctx, grouping, member, group),
        lambda: changes.move(ctx, grouping, find(grouping, "c1")[1], None),
        lambda: changes.undo(ctx, "papers", changes.made_so_far(ctx, "prints")[0].key),
        lambda: changes.save(ctx, grouping, "id"),
        lambda: changes.save(ctx, grouping, "lot", only=set()),
    ):
        with pytest.raises(LaidlineError):
            refused()
    with pytest.raises(NotAllowedError):
        changes.move(viewer, grouping, member, None)
    assert grouped(ctx) == grouping
    assert (ctx.listing("papers").version, ctx.listing("prints").version) == stamp


def test_saving_under_a_filter_leaves_the_other_records_as_they_are(ctx):
    changes.save(ctx, grouped(ctx), "lot")
    before = saved(ctx, "lot")
    assert list(before.values()) == ["Group 1"] * 3 + ["Group 2"] * 2 + ["Group 3"]
    apart = grouped(ctx, replace(ASKED, cut=0))
    assert changes.save(ctx, apart, "LOT", only={"a3"}) == 1
    assert apart.groups[2].ids == ["a3"]
    assert saved(ctx, "lot") == {**before, "a3": "Group 3 (2)"}  # not to be taken for c1's group


def test_saved_groups_never_pass_for_known_ones_even_through_an_export(ctx):
    grouping = grouped(ctx)
    changes.move(ctx, grouping, find(grouping, "a2")[1], None)
    changes.save(ctx, grouped(ctx), "sheet")
    decided = saved(ctx, "sheet decided by")
    assert (decided["a1"], decided["a2"]) == ("(computed)", ctx.actor.name)
    assert not known_groups.candidate_fields(ctx.listing("prints"))
    with pytest.raises(LaidlineError, match="was computed"):
        evaluate.evaluate(panels.panel(ctx, ["prints"]), "Sheet")
    exported = csv_bytes(catalogue_rows(ctx.listing("prints")))
    for name in ("prints", "elsewhere"):
        add_catalogue(ctx, exported, to=name)
        assert ctx.collection(name).computed == ("sheet", "sheet decided by")
    with pytest.raises(LaidlineError, match="what people entered"):
        changes.save(ctx, grouped(ctx, GroupQuestion(prints="papers", cut=0)), "date")


def test_the_page_chooses_the_collections_and_keeps_what_the_user_does(page, ctx):
    app = page("groups")
    assert "5 prints fall into 2 groups" in text(app)
    assert not app.slider
    *members, reference = cards(app, "group.1")
    assert sorted(card["title"] for card in members) == TRUTH[0]
    assert (reference["title"], reference["lines"]) == ("1", ["a match", "1904"])

    next(box for box in app.text_input if box.label == "Name of the group").set_value("*Matt*")
    next(button for button in app.button if button.label == "Name it").click().run()
    next(box for box in app.selectbox if box.label == "Move this print").set_value("a2")
    next(button for button in app.button if button.label == "Move").click().run()
    press(app, "Save")
    assert list(saved(ctx, "paper group").values())[:3] == ["*Matt*", "Group 4", "*Matt*"]
    assert "Set a2 apart" in text(app)
    assert len(cards(press(app, "Undo"), "group.1")) == 4


def test_without_references_the_page_shows_the_tree_with_a_movable_cut(page, ctx):
    app = page("groups", c="prints", references="(none)")
    assert "no known error rate" in text(app)
    assert len(app.get("plotly_chart")) == 1
    slider = next(each for each in app.slider if "larger groups" in each.label)
    assert "The 6 prints fall into one group" in text(slider.set_value(slider.max).run())
    assert "Nothing passes" in text(page("groups", q="nothing like this"))


def test_many_prints_are_measured_in_a_job(page, ctx, six_sheets, queued_jobs):
    add(ctx, six_sheets, to="box")
    assert "fall into" not in text(page("groups", prints="box"))
    (job,) = control.every(ctx)
    tasks.named(job.task)(tasks.Run(ctx, silent, six_sheets), **job.arguments)
    assert "fall into" in text(page("groups", prints="box"))
