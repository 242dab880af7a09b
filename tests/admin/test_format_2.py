"""All that release 0.2.2 stored opens whole, and its collections gain their areas."""

import json
import re
import shutil

import numpy as np
import pytest

import laidline
import released
from laidline.domain.actors import Role
from laidline.domain.grouping import GroupQuestion
from laidline.store import bin, database, maps
from laidline.workflows.admin import backups, health_check, team
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections import deletion, import_undo, manage, saved_groups, selections
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import changes, saved
from laidline.workflows.identify import examinations, rerun
from laidline.workflows.measuring import derived_fields, old_cuts, panels, spaces
from laidline.workflows.teach import judgements, models
from released import FORMAT_2, PRINTS, REFERENCES, listed

ANSWERS = json.loads((FORMAT_2 / "answers.json").read_text())
QUERY = FORMAT_2 / "query.png"
"""Another capture of the sheet whose records are 001a and 001b."""
RECEIVED = "Simulated and received"
FRAME = (128, 256)


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-2")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        ctx = Context.open(released.unpack(folder, FORMAT_2))
        assert old_cuts.catch_up(ctx) == []
    return ctx


@pytest.fixture
def old(upgraded, monkeypatch):
    """Shared between tests, which may add caches to it and nothing else."""
    monkeypatch.chdir(upgraded.workspace.root.parent)
    return upgraded


@pytest.fixture
def own_copy(old, tmp_path):
    return Context.open(shutil.copytree(old.workspace.root, tmp_path / "copy"))


@pytest.fixture
def untouched(tmp_path):
    """Nothing is cut again yet, and its linked original is missing outside `tmp_path`."""
    return Context.open(released.unpack(tmp_path, FORMAT_2))


def area_shapes(ctx, name):
    files = ctx.workspace.files
    return {s.file: s.area and files.load_window(s.area).shape for s in ctx.listing(name).samples}


def first_distances(ctx, name):
    space = spaces.space(ctx, REFERENCES, name)
    return space.method.distances(space.vectors[:1], space.vectors)[0]


def search(ctx, name=REFERENCES, query=QUERY, **options):
    return laidline.Collection(name, ctx.workspace.root).search(query, **options)


def upper_limit(error_rate):
    """Its figures are stored, and its words are those of the release that shows it."""
    return re.findall(r"(?:at most|up to) (\d+)", error_rate), re.findall(r"by (\d+)", error_rate)


def closest_two(finding):
    return {match.id for match in finding.matches[:2]}


def test_collections_keep_their_records_images_and_settings(old):
    assert {c.name: listed(old, c.name) for c in old.collections()} == ANSWERS["listings"]
    references = old.listing(REFERENCES)
    assert (references.collection.frame.um_per_px, references.collection.level) == (26, "sheet")
    assert (references.setting("thickness").unit, references.setting("lender").hidden) == (
        "mm",
        True,
    )
    assert old.collection(PRINTS).default_method == "adapted"
    assert old.collection(RECEIVED).edition.title == PRINTS
    assert (old.workspace.root / "laidline.format-2.duckdb").is_file()
    assert health_check.check(old) == health_check.Checkup(samples=52)


def test_frames_gain_their_areas_and_keep_their_windows(untouched, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    windows = untouched.listing(REFERENCES).windows
    assert old_cuts.count_due(untouched) == 52 and not spaces.is_ready(untouched, REFERENCES)
    finding = search(untouched)
    assert closest_two(finding) == {"001a", "001b"} and finding.captures[0].area
    assert old_cuts.count_due(untouched) == 0
    assert untouched.listing(REFERENCES).windows == windows
    assert set(area_shapes(untouched, REFERENCES).values()) == {FRAME}


@pytest.mark.parametrize("name", [PRINTS, RECEIVED])
def test_a_moved_window_stays_alone(old, name):
    shapes = area_shapes(old, name)
    assert shapes.pop("print3.png") == ""
    assert set(shapes.values()) == {FRAME}


def test_a_missing_linked_original_leaves_a_window_until_it_is_back(
    untouched, tmp_path, monkeypatch
):
    linked = tmp_path / "linked" / "outside.png"
    deletion.delete_collection(untouched, RECEIVED)  # whose pack brought a copy of that original
    deletion.empty_bin(untouched)
    sha256 = untouched.listing(PRINTS).by_file["outside.png"].sha256
    untouched.workspace.files.original(sha256).unlink()
    with pytest.warns(UserWarning, match="outside.png: its linked original is missing"):
        finding = search(untouched, PRINTS, linked, method="relief")
    assert finding.matches[0].id == "outside"
    assert area_shapes(untouched, PRINTS)["outside.png"] is None
    assert old_cuts.count_due(untouched) == 0
    stamp = untouched.workspace.stamp()
    old_cuts.catch_up(untouched, retry=True)
    assert untouched.workspace.stamp() == stamp

    monkeypatch.chdir(tmp_path)
    closest, second, *_ = search(untouched, PRINTS, linked, method="relief").matches
    assert closest.id == "outside" and closest.distance < second.distance / 20
    assert area_shapes(untouched, PRINTS)["outside.png"] == FRAME
    assert old_cuts.unread_warning(untouched) == []


def test_history_selections_judgements_groups_and_the_map_are_kept(old):
    assert [entry.what for entry in manage.changes(old, REFERENCES)] == ANSWERS["history"]
    first_three = {sample.key for sample in old.listing(REFERENCES).samples[:3]}
    assert selections.saved(old, REFERENCES) == {"Three": first_three}
    names = judgements.assessments(old, REFERENCES)
    counts = {name: len(judgements.load(old, REFERENCES, name)) for name in names}
    assert counts == ANSWERS["judgements"]
    assert maps.load(old.workspace, panels.panel(old, [PRINTS], "hwt").subject)["places"].shape == (
        5,
        2,
    )
    grouping = saved.as_left(old, GroupQuestion(prints=PRINTS, references=REFERENCES))
    (named,) = [group for group in grouping.groups if group.name == "Named by hand"]
    prints = old.listing(PRINTS)
    assert set(saved.group_of(old, prints, prints.records[named.ids[0]]).ids) == set(named.ids)
    assert sorted(id for group in grouping.groups for id in group.ids) == sorted(prints.samples_of)


def test_its_moves_and_names_become_saved_groups_and_can_still_be_undone(old, tmp_path):
    prints = old.listing(PRINTS)
    a, b, c, d, e = prints.samples
    binned = bin.held(old.workspace, prints.collection.key).values()
    (spare,) = [sample for things in binned for sample in things.samples]
    # The cut had been raised when `c` was moved, so that the group that it joined also showed `e`.
    made = [
        (None, [a, b, spare], "Wove"),
        (c.key, [a, b, e], ""),
        (d.key, [], ""),
        (b.key, [d], ""),
    ]
    root = released.unpack(tmp_path, FORMAT_2)
    with database.connect(root / "laidline.duckdb") as db:
        db.execute("DELETE FROM group_changes")
        for key, (moved, members, name) in enumerate(made, 1):
            row = [prints.collection.key, key, moved, [each.key for each in members], name]
            db.execute("INSERT INTO group_changes VALUES (?, ?, ?, ?, ?, 'Did', 'Ann')", row)
    ctx = Context.open(root)

    def stored():
        groups = saved_groups.groups(ctx, ctx.listing(PRINTS))
        return [(g.given_name, {m.id: m.moved_by for m in g.members}) for g in groups]

    assert stored() == [
        ("Wove", {a.record: "", c.record: "Ann"}),
        ("", {b.record: "Ann", d.record: "Ann"}),
    ]
    changes.undo(ctx, PRINTS, saved_groups.visible(ctx, prints))
    for entry in deletion.binned(ctx):
        deletion.restore(ctx, entry.key)
    assert stored() == [
        ("Wove", {a.record: "", b.record: "", spare.record: "", c.record: "Ann"}),
        ("", {d.record: "Ann"}),
    ]


@pytest.mark.parametrize("name", ["adapted", "mixed", "alike"])
def test_a_model_measures_as_it_did_when_measured_afresh(own_copy, name):
    with own_copy.workspace.writing() as db:
        db.execute("DELETE FROM vectors")
    expected = ANSWERS["first_distances"][name]
    np.testing.assert_allclose(first_distances(own_copy, name), expected, rtol=1e-3, atol=1e-4)
    assert search(own_copy, method=name).matches


def test_a_learned_attribute_gives_the_same_scores(old):
    spaces.space(old, REFERENCES, "by")
    scores = derived_fields.listing(old, REFERENCES).scores
    np.testing.assert_allclose(scores["bumpy (simulated)"], ANSWERS["bumpy"], atol=0.11)


def test_saved_examinations_say_what_they_said_and_can_be_run_again(old):
    entries = examinations.every(old)
    said = {
        entry.title: [
            {
                "verdict": finding.verdict,
                "sentence": finding.sentence,
                "error_rate": upper_limit(finding.error_rate),
                "matches": [[match.id, match.distance] for match in finding.matches],
            }
            for finding in examinations.load(old, entry.key).findings
        ]
        for entry in entries
    }
    assert said == {
        title: [{**each, "error_rate": upper_limit(each["error_rate"])} for each in findings]
        for title, findings in ANSWERS["examinations"].items()
    }
    for entry in entries:
        assert not [line for line in rerun.changes(old, entry.key) if "cannot be run" in line]


def test_everything_in_the_bin_comes_back(own_copy):
    entries = deletion.binned(own_copy)
    assert [entry.label for entry in entries] == ANSWERS["bin"]
    for entry in entries:
        deletion.restore(own_copy, entry.key)
    assert area_shapes(own_copy, PRINTS)["spare.png"] == FRAME
    assert "unwanted" in own_copy.listing(REFERENCES).records
    assert first_distances(own_copy, "binned model").shape == (42,)
    assert "Binned examination" in {entry.title for entry in examinations.every(own_copy)}


def test_its_imports_can_be_undone(own_copy):
    measured, images = import_undo.undoable(own_copy, REFERENCES)
    assert [measured.label, images.label] == ANSWERS["imports"]
    import_undo.undo(own_copy, REFERENCES, measured.key)
    assert "thickness" not in own_copy.collection(REFERENCES).fields
    import_undo.undo(own_copy, REFERENCES, images.key)
    assert not own_copy.listing(REFERENCES).samples
    deletion.restore(own_copy, deletion.binned(own_copy)[0].key)
    assert list(area_shapes(own_copy, REFERENCES).values()) == [FRAME] * 42


def test_links_open_what_they_opened(old):
    stored = json.loads((old.workspace.root / "links.json").read_text())
    (guest,) = [team.actor_for(old, token) for token, name, *_ in stored if name == "Guest"]
    assert guest.role is Role.VIEWER
    assert [each.name for each in Context(old.workspace, guest).collections()] == [PRINTS]


def test_its_backup_restores(ctx):
    backups.restore(ctx, FORMAT_2 / "backup.zip")
    assert {c.name: listed(ctx, c.name) for c in ctx.collections()} == ANSWERS["listings"]
    assert closest_two(search(ctx)) == {"001a", "001b"}
    assert set(area_shapes(ctx, REFERENCES).values()) == {FRAME}


def test_its_pack_of_windows_is_searched_by_windows_and_its_model_imports(ctx):
    name, outcome = pack_reader.add(ctx, FORMAT_2 / "windows.laidline")
    assert (name, outcome.added, outcome.refused) == (REFERENCES, 42, [])
    expected = [
        {**row, "fields": {key: cell for key, cell in row["fields"].items() if key != "lender"}}
        for row in ANSWERS["listings"][REFERENCES]
    ]
    assert [row for row in listed(ctx, name) if row["id"] != "unwanted"] == expected
    finding = search(ctx)
    assert closest_two(finding) == {"001a", "001b"} and finding.verdict in ("match", "possible")
    assert finding.captures[0].area is None
    assert (old_cuts.count_due(ctx), old_cuts.unread_warning(ctx)) == (0, [])
    assert health_check.check(ctx) == health_check.Checkup(samples=42)

    exported = FORMAT_2 / "adapted.safetensors"
    models.import_model(ctx, "again", exported.name, exported.read_bytes())
    expected = ANSWERS["first_distances"]["adapted"]
    np.testing.assert_allclose(first_distances(ctx, "again"), expected, rtol=1e-3, atol=1e-4)


def test_its_pack_of_originals_gains_areas_and_brings_its_model(ctx, old):
    name, _ = pack_reader.add(ctx, FORMAT_2 / "originals.laidline")
    assert listed(ctx, name) == ANSWERS["listings"][RECEIVED]
    assert area_shapes(ctx, name) == area_shapes(old, PRINTS)
    here, there = (spaces.space(each, PRINTS) for each in (ctx, old))
    np.testing.assert_allclose(here.vectors, there.vectors, rtol=1e-3, atol=1e-3)
    assert health_check.check(ctx) == health_check.Checkup(samples=5)


def test_a_received_collection_still_knows_its_pack(own_copy):
    name, outcome = pack_reader.add(own_copy, FORMAT_2 / "originals.laidline")
    assert (name, outcome.added, outcome.unchanged) == (RECEIVED, 0, 5)
    assert area_shapes(own_copy, name) == area_shapes(own_copy, PRINTS)
