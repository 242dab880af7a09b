"""The saved groups are one thing, which the study, the export, the command and a print read."""

import csv
from dataclasses import replace

import pytest

from apps import cards
from boxes import ASKED, TRUTH, find, ids_of
from laidline.domain.actors import Actor, Role
from laidline.domain.collection import Columns
from laidline.errors import ConflictError, LaidlineError, NotAllowedError
from laidline.store import history
from laidline.tables.catalogue import GROUP_TITLES
from laidline.tables.write import csv_bytes
from laidline.workflows.admin import backups
from laidline.workflows.collections import deletion, export, manage, saved_groups
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate, study
from laidline.workflows.explore.groups import changes, saved, tree
from laidline.workflows.measuring import known_groups, panels
from support import add, add_catalogue, paper, write_files

ALL_IN_ONE = replace(ASKED, cut=1000.0)


@pytest.fixture
def ctx(box_of_prints):
    return box_of_prints


def left(ctx):
    return saved.as_left(ctx, ASKED)


def on_the_page(ctx, question=ASKED):
    return saved.shown(ctx, tree.print_tree(ctx, question))


def name(ctx, id, typed):
    grouping = left(ctx)
    changes.rename(ctx, grouping, find(grouping, id)[0], typed)


def move(ctx, id, to):
    grouping = left(ctx)
    changes.move(ctx, grouping, find(grouping, id)[1], to and find(grouping, to)[0])


def group_of(ctx, id):
    prints = ctx.listing("prints")
    group = saved.group_of(ctx, prints, prints.records[id])
    return group and (group.name, sorted(group.ids))


def last_change(ctx):
    return saved_groups.visible(ctx, ctx.listing("prints"))


def restore_all(ctx):
    for entry in deletion.binned(ctx):
        deletion.restore(ctx, entry.key)


def test_every_reader_has_the_groups_as_they_were_left(ctx, cli, tmp_path):
    assert group_of(ctx, "a1") is None
    name(replace(ctx, actor=Actor("Ann", Role.EDITOR)), "a1", "Matt")
    changes.save(ctx, on_the_page(ctx, replace(ALL_IN_ONE, references=None)).grouping)
    expected = {"Matt": TRUTH[0], "Group 2": ["b1", "b2", "c1"]}

    request = study.StudyRequest(prints="prints", references=["papers"])
    studied = study.study(ctx, request).examination.grouping
    assert {group.name: sorted(group.ids) for group in studied.groups} == expected
    assert (studied.references, studied.cut, studied.groups[0].named_by) == (None, 1000, "Ann")
    assert dict([group_of(ctx, "a2"), group_of(ctx, "c1")]) == expected
    listed = cli("groups", "-c", "prints")[1]
    assert {each["name"]: sorted(each["ids"]) for each in listed} == expected
    assert cli("export", "-c", "prints", "--out", tmp_path / "all.csv")[0] == 0
    rows = csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines())
    exported = {row["id"]: row[GROUP_TITLES[0]] for row in rows}
    assert exported == {id: label for label, ids in expected.items() for id in ids}


@pytest.mark.parametrize(
    ("options", "reads_them"),
    [
        (["--references", "PAPERS", "-m", "relief", "--same-scale"], True),
        (["--references", "papers", "--cut", "1000"], False),
        (["-m", "hwt"], False),
    ],
)
def test_the_command_groups_afresh_only_for_other_settings(ctx, cli, options, reads_them):
    name(ctx, "a1", "Matt")
    before = last_change(ctx)
    _, listed, said = cli("groups", "-c", "prints", *options)
    assert ("Matt" in [each["name"] for each in listed]) is reads_them
    assert ("worked out afresh" in said) is not reads_them
    assert last_change(ctx) == before


def test_at_any_cut_a_name_stays_with_its_prints_and_a_moved_print_follows_its_group(ctx):
    name(ctx, "a1", "Matt")
    move(ctx, "c1", "b1")
    assert ids_of(on_the_page(ctx, ALL_IN_ONE).grouping) == [TRUTH[0], ["b1", "b2", "c1"]]
    apart = on_the_page(ctx, replace(ASKED, cut=0)).grouping
    assert sorted(map(len, ids_of(apart))) == [1, 2, 3]
    group, member = find(apart, "a1")
    assert (group.name, member.doubt) == ("Matt", "Less like the others than the limit asks.")
    assert (len(find(apart, "c1")[0].ids), find(apart, "c1")[1].moved_by) == (2, ctx.actor.name)
    assert on_the_page(ctx).is_saved and on_the_page(ctx).again is None


def test_an_added_print_joins_no_named_group_and_is_saved_only_by_an_editor(ctx, tmp_path):
    name(ctx, "a1", "Matt")
    more = {"a4.png": paper(1, 4), "b3.png": paper(31, 3)}
    add(ctx, write_files(tmp_path / "more", more), to="prints")
    grouping = left(ctx)
    assert ids_of(grouping) == [TRUTH[0], ["a4"], ["b1", "b2", "b3"], ["c1"]]
    assert find(grouping, "a4")[1].doubt == "Alike enough to join Matt."
    assert grouping.notes[0].endswith("placed by texture alone: a4, b3.")
    assert (group_of(ctx, "b3"), on_the_page(ctx).is_saved) == (None, False)
    changes.save(ctx, grouping)
    assert (group_of(ctx, "b3"), left(ctx).notes) == (("Group 2", ["b1", "b2", "b3"]), [])


def test_a_deleted_print_is_restored_to_its_group_whatever_was_saved_meanwhile(ctx):
    name(ctx, "a1", "Matt")
    name(ctx, "c1", "Gloss")
    deletion.delete(ctx, "prints", ids=["a2", "c1"])
    assert group_of(ctx, "a1") == ("Matt", ["a1", "a3"])
    move(ctx, "b1", None)
    restore_all(ctx)
    assert (group_of(ctx, "a2"), group_of(ctx, "c1")) == (("Matt", TRUTH[0]), ("Gloss", ["c1"]))


def test_a_print_in_the_bin_gets_no_name_that_is_given_meanwhile(ctx):
    name(ctx, "c1", "Matt")
    deletion.delete(ctx, "prints", ids=["a2", "c1"])
    name(ctx, "a1", "matt")
    restore_all(ctx)
    assert group_of(ctx, "a1") == ("matt", ["a1", "a3"])
    assert [group.given_name for group in left(ctx).groups if group.given_name] == ["matt"]


def test_the_groups_outlive_new_ids_new_names_and_a_backup(ctx, tmp_path):
    name(ctx, "b1", "Wove")
    add_catalogue(ctx, "id,file\n1998.10,b1.png", to="prints", columns=Columns(id="id"))
    manage.rename(ctx, "papers", "silver")
    assert left(ctx).references == "silver"
    backups.backup(ctx, tmp_path / "all.zip")
    other = Context.open(tmp_path / "other")
    backups.restore(other, tmp_path / "all.zip")
    assert group_of(other, "1998.10") == ("Wove", ["1998.10", "b2"])


def test_the_groups_stay_when_their_references_are_deleted(ctx):
    changes.save(ctx, on_the_page(ctx, ALL_IN_ONE).grouping)
    key = ctx.collection("papers").key
    deletion.delete_collection(ctx, "papers")
    grouping = left(ctx)
    assert (len(grouping.groups), grouping.references, grouping.draws_on) == (1, None, [key])
    assert "can no longer be used" in grouping.notes[0]
    assert ids_of(on_the_page(ctx, replace(ASKED, references=None)).again) == TRUTH


def test_undo_goes_back_one_change_at_a_time(ctx):
    name(ctx, "b1", "Wove")
    move(ctx, "c1", "b1")
    moved = last_change(ctx)
    assert changes.undo(ctx, "prints", moved).startswith("Undid: Moved c1 to Wove")
    assert group_of(ctx, "b1") == ("Wove", ["b1", "b2"])
    with pytest.raises(ConflictError):
        changes.undo(ctx, "prints", moved)
    changes.undo(ctx, "prints", last_change(ctx))
    assert group_of(ctx, "b1") is None


def test_a_refused_change_changes_nothing(ctx):
    outdated = left(ctx)
    name(ctx, "b1", "Wove")
    grouping = left(ctx)
    group, member = find(grouping, "a1")
    for refused in (
        lambda: changes.rename(ctx, grouping, group, "wove"),
        lambda: changes.rename(ctx, grouping, group, "Group 7"),
        lambda: changes.rename(ctx, grouping, group, " "),
        lambda: changes.move(ctx, grouping, member, group),
        lambda: changes.move(ctx, grouping, find(grouping, "c1")[1], None),
        lambda: changes.undo(ctx, "papers", last_change(ctx)),
        lambda: changes.save(ctx, outdated),
        lambda: changes.save(replace(ctx, actor=Actor("Bo", Role.VIEWER)), grouping),
    ):
        with pytest.raises(LaidlineError):
            refused()
    assert left(ctx) == grouping


def test_a_limited_link_neither_sees_nor_replaces_groups_that_draw_on_other_collections(ctx):
    name(ctx, "b1", "Wove")
    move(ctx, "c1", "b1")
    prints = ctx.listing("prints")
    guest = replace(ctx, actor=Actor("Bo", Role.EDITOR, frozenset({prints.collection.key})))
    assert group_of(guest, "b1") is None
    assert export.whole_catalogue(guest, prints) == export.catalogue_rows(prints)
    own = saved.as_left(guest, replace(ASKED, references=None))
    assert ids_of(own) == TRUTH and not any(group.given_name for group in own.groups)
    with pytest.raises(NotAllowedError):
        changes.save(guest, own)
    notes = history.latest(ctx.workspace, prints.collection.key, None, 2)
    assert [(note.record, note.what) for note in notes] == [
        ("c1", "Moved c1 among the groups"),
        ("", "Changed the name of a group"),
    ]


def test_an_export_that_is_added_again_makes_no_field_of_the_groups(ctx):
    name(ctx, "b1", "Wove")
    rows = export.whole_catalogue(ctx, ctx.listing("prints"))
    assert rows[0] == ["id", "file", "view", *GROUP_TITLES]
    for collection in ("prints", "elsewhere"):
        add_catalogue(ctx, csv_bytes(rows), to=collection)
        assert ctx.collection(collection).fields == ()


def test_a_field_that_an_earlier_release_saved_stays_and_never_passes_for_known_groups(ctx):
    add_catalogue(ctx, "id,sheet (computed)\na1,Group 1\na2,Group 1", to="prints")
    name(ctx, "a1", "Matt")
    header, first, *_ = export.whole_catalogue(ctx, ctx.listing("prints"))
    assert (header[3], first[3:]) == ("sheet (computed)", ["Group 1", "Matt", "(computed)"])
    assert not known_groups.candidate_fields(ctx.listing("prints"))
    with pytest.raises(LaidlineError, match="was computed"):
        evaluate.evaluate(panels.panel(ctx, ["prints"]), "Sheet")


def test_browse_can_show_one_saved_group(ctx, page):
    name(ctx, "b1", "The letters")
    number = find(left(ctx), "b1")[0].number
    app = page("browse", c="prints", only=f"group:{number}")
    assert app.selectbox(key="url.only").options == ["Everything", "Group 1 (3)", "The letters (2)"]
    assert [card["title"] for card in cards(app, "browse")] == ["b1", "b2"]
