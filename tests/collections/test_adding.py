import errno
import shutil
from functools import cache

import numpy as np
import pytest
from PIL import Image

from laidline.domain.filters import Filters
from laidline.domain.geometry import Scale
from laidline.errors import ConflictError, LaidlineError
from laidline.jobs import tasks
from laidline.methods.relief import Relief
from laidline.progress import silent
from laidline.store.files import Files
from laidline.tables.write import csv_bytes, xlsx_bytes
from laidline.workflows.collections import deletion, edit, export, manage, reframe
from laidline.workflows.collections.adding import plan, request, write
from laidline.workflows.context import Context
from laidline.workflows.measuring import captures, ranking, spaces
from support import ROOT, add, add_catalogue, contents, encoded, paper, write_files


def nearest(ctx, pixels, scale=None, name="papers"):
    space = spaces.space(ctx, name)
    query = captures.capture(space.listing, "q", encoded(pixels), scale or Scale())
    return ranking.rank(space, [query]).records(3)


def test_bad_files_are_named_and_the_rest_go_in(ctx, tmp_path):
    files = {
        "a.png": 0,
        "B.PNG": 1,
        "bad.png": b"text",
        "blank.png": np.zeros((192, 192), "u1"),
        "raw.nef": b"x",
    }
    litter = dict.fromkeys(
        ["Thumbs.db", ".DS_Store", "._a.png", "notes.txt", "__MACOSX/a.png"], b"x"
    )
    outcome = add(ctx, write_files(tmp_path / "in", files | litter))
    assert sorted(file for file, _ in outcome.refused) == ["bad.png", "blank.png", "raw.nef"]
    assert contents(ctx) == {"B.PNG": ("B", {}), "a.png": ("a", {})}


def test_adding_again_changes_nothing_even_from_another_place(full, six_sheets, tmp_path):
    before = full.listing("papers")
    for folder in (six_sheets, shutil.copytree(six_sheets, tmp_path / "moved")):
        outcome = add(full, folder)
        assert (outcome.added, outcome.unchanged, outcome.records) == (0, 18, 0)
    assert full.listing("papers") is before


def test_a_vector_is_never_computed_twice(full, six_sheets, monkeypatch):
    monkeypatch.setattr(Relief, "describe", None)
    add(full, six_sheets, to="again")
    assert spaces.space(Context.open(), "again").vectors.shape[0] == 18


def test_namesakes_stay_apart_with_their_own_catalogues(ctx, tmp_path):
    for name, number in (("a", 0), ("b", 1)):
        files = {
            "1.png": number,
            "sub/1.png": number + 2,
            "catalogue.csv": f"file,box\n1.png,{name}\nsub/1.png,{name}2",
        }
        write_files(tmp_path / name, files)
    for _ in range(2):
        add(ctx, tmp_path / "a")
        add(ctx, tmp_path / "b")
        assert {file: fields["box"] for file, (_, fields) in contents(ctx).items()} == {
            "1.png": "a", "sub/1.png": "a2", "b/1.png": "b", "b/sub/1.png": "b2",
        }  # fmt: skip


@pytest.mark.parametrize("link", [False, True])
def test_adding_the_same_files_again_with_a_rig_relabels_them(ctx, cli, tmp_path, link):
    flags = ["--link"] if link else []
    for name, numbers in (("first", (1, 2)), ("second", (3, 4))):
        cli("add", write_files(tmp_path / name, {f"{n}.png": n for n in numbers}), *flags)
    (name,) = (collection.name for collection in ctx.collections())
    status, outcome, _ = cli("add", tmp_path / "second", "--rig", "New", *flags)
    assert (status, outcome["added"], outcome["unchanged"]) == (0, 0, 2)
    assert [sample.rig for sample in ctx.listing(name).samples] == ["", "", "New", "New"]


def test_a_moved_folder_is_followed_and_rigs_are_told_apart(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "old", {"a.png": 0}), scale=Scale(6.5))
    add(ctx, folder := (tmp_path / "old").rename(tmp_path / "new"), rig="first")
    assert "earlier version" in add(ctx, write_files(folder, {"a.png": 1, "b.png": 2})).notes[0]
    add(
        ctx,
        write_files(tmp_path / "other", {"c.png": paper(3, shape=(300, 300))}),
        scale=Scale(4.9),
    )
    assert [s.rig for s in ctx.listing("papers").samples] == ["first", "first", "4.9 µm a pixel"]


def test_identical_files_are_reported(ctx, tmp_path):
    outcome = add(ctx, write_files(tmp_path / "in", {"a.png": 0, "copy.png": 0}))
    assert outcome.notes == ["Identical files: a.png, copy.png."] and not outcome.refused


def test_a_changed_file_replaces_its_vectors_and_can_be_brought_back(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "in", {"a.png": 0, "b.png": 1}))
    assert add(ctx, write_files(tmp_path / "in", {"a.png": 2})).added == 1
    assert len(contents(ctx)) == 2
    assert nearest(ctx, paper(2))[0].distance < 1e-3 < nearest(ctx, paper(0))[0].distance
    deletion.restore(ctx, deletion.binned(ctx)[0].key)
    assert nearest(ctx, paper(0))[0].distance < 1e-3


@pytest.mark.parametrize("catalogue_first", [True, False])
def test_the_catalogue_may_come_before_or_after_the_images(ctx, tmp_path, catalogue_first):
    folder = write_files(
        tmp_path / "in", {"17a_rr.png": 0, "17a_vr.png": 1, "scan.png": 2, "007.png": 3, "x.png": 4}
    )
    steps = [
        lambda: add_catalogue(ctx, "id;file;maker\n17a;;A\n007;SCAN;B\n9;;C"),
        lambda: add(ctx, folder),
    ]
    for step in steps if catalogue_first else steps[::-1]:
        assert not step().refused
    assert contents(ctx) == {
        "17a_rr.png": ("17a", {"maker": "A"}),
        "17a_vr.png": ("17a", {"maker": "A"}),
        "scan.png": ("007", {"maker": "B"}),
        "9": ("9", {"maker": "C"}),
        "007.png": ("007.png", {}),
        "x.png": ("x", {}),
    }
    assert [sample.view for sample in ctx.listing("papers").samples_of["17a"]] == ["rr", "vr"]


def test_a_corrected_file_cell_takes_the_old_image_away_on_request(ctx, tmp_path):
    sheet = request.Batch(catalogue=request.Incoming("catalogue.csv", b"id,file,maker\n1,b.png,M"))
    add(
        ctx,
        write_files(
            tmp_path / "in", {"a.png": 0, "b.png": 1, "catalogue.csv": "id,file,maker\n1,a.png,M"}
        ),
    )
    rehearsal = write.rehearse(ctx, "papers", [sheet], request.Options(move_images=True))
    assert 'a.png leaves "1" for "a".' in rehearsal.notes
    write.add(ctx, "papers", [sheet], request.Options(move_images=True))
    assert contents(ctx) == {"b.png": ("1", {"maker": "M"}), "a.png": ("a", {})}


def test_a_duplicate_id_is_named_with_its_rows(ctx):
    outcome = add_catalogue(ctx, "Title\n\nid,maker\n1,A\n2,B\n1,C\n,D")
    reasons = " ".join(reason for _, reason in outcome.refused)
    assert 'rows 4 and 6 have the same id, "1"' in reasons and 'row 7 has no "id"' in reasons
    assert contents(ctx) == {"2": ("2", {"maker": "B"})}


def test_a_reimport_keeps_edits_and_says_so(ctx):
    add_catalogue(ctx, "id,maker,date\n1,A,1930")
    edit.edit(ctx, "papers", ctx.listing("papers").records["1"], {"maker": "Mine"})
    outcome = add_catalogue(ctx, "ID,Maker,Date\n1,B,1931")
    assert (
        contents(ctx)["1"][1] == {"maker": "Mine", "date": "1931"} and '"Mine"' in outcome.notes[0]
    )
    add_catalogue(ctx, "id,maker\n1,B", overwrite_edits=True)
    assert contents(ctx)["1"][1] == {"maker": "B", "date": "1931"}


def test_an_edit_made_before_the_catalogue_came_follows_the_image(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "in", {"scan.png": 0}))
    edit.tag(ctx, "papers", ["scan"], "torn")
    add_catalogue(ctx, "id,file,maker\n1,scan.png,A")
    assert contents(ctx) == {"scan.png": ("1", {"maker": "A", "tags": "torn"})}


def test_two_editors_get_a_conflict_and_no_lost_edit(full):
    record = full.listing("papers").records["p0-0"]
    edit.edit(full, "papers", record, {"maker": "First"})
    with pytest.raises(ConflictError):
        edit.edit(full, "papers", record, {"date": "1999"})
    assert contents(full)["p0-0.png"][1] == {"sheet": "s0", "maker": "First", "date": "1900"}


def test_a_preview_writes_nothing(ctx, six_sheets):
    planned = plan.plan(
        ctx, "papers", request.from_paths(ctx, [six_sheets], None)[0], request.Options()
    )
    assert len(planned.to_write) == len(planned.changed_records) == 18
    assert not ctx.collections() and not list(ctx.workspace.files.stored())
    add(ctx, six_sheets)
    assert (
        sum(path.stat().st_size for _, path in ctx.workspace.files.stored()) <= planned.bytes_needed
    )


@pytest.mark.parametrize("encode", [csv_bytes, xlsx_bytes])
def test_an_exported_catalogue_imports_again_unchanged(ctx, tmp_path, encode):
    table = 'nr,file,id,note\n007,,x,=1+1\n=2,later.png,y,\'-\n3,../é.png,,"a,""b""\n c"'
    folder = write_files(
        tmp_path / "in", {"007_rr.png": 0, "007_vt.png": 1, "é.png": 2, "stray.png": 3}
    )
    add(ctx, folder)
    add_catalogue(ctx, table, columns=request.Columns(id="nr"))
    before, rows = contents(ctx), export.catalogue_rows(ctx.listing("papers"))
    assert not add_catalogue(ctx, encode(rows)).refused
    assert contents(ctx) == before and export.catalogue_rows(ctx.listing("papers")) == rows
    add_catalogue(ctx, encode(rows), to="copy", columns=request.Columns(id="nr"))
    add(ctx, folder, to="copy")
    assert contents(ctx, "copy") == before


def test_the_template_imports(ctx):
    assert not add_catalogue(ctx, (ROOT / "data" / "catalogue-template.csv").read_bytes()).refused
    assert list(ctx.listing("papers").records) == ["17a", "007", "1998.10"]


def test_filters_counts_and_sorting(ctx):
    add_catalogue(
        ctx,
        "id;maker;date;gloss\n9;Ab;c. 1935;0,5\n10;AB ;1950s;10\n17a;Cd;n.d.;2,25\n2;;before 1920;",
    )
    listing = ctx.listing("papers")

    def ids(by=None, **filters):
        return [
            listing.items[at].record.id
            for at in listing.ordered(listing.passing(Filters(**filters)), by)
        ]

    assert listing.column("maker").counts(listing.passing(Filters())) == {"Ab": 2, "Cd": 1}
    assert ids(values={"maker": ["ab"]}, text="195") == ["10"]
    assert ids(ranges={"date": (1939, 1950)}) == ["9", "10"] and ids(
        ranges={"date": (1850, 1860)}
    ) == ["2"]
    assert ids(ranges={"gloss": (1, 9)}) == ["17a"]
    assert (ids("id"), ids("gloss"), ids("date")) == (
        ["2", "9", "10", "17a"],
        ["9", "17a", "10", "2"],
        ["2", "9", "10", "17a"],
    )


def test_one_surface_at_two_scales_finds_itself(ctx, tmp_path):
    @cache
    def at(number, um_per_px, size):
        scene = Image.fromarray(paper(number, shape=(640, 640)))
        scene = scene.resize((round(640 * 6.5 / um_per_px),) * 2, Image.Resampling.LANCZOS)
        margin = (scene.width - size) // 2
        return np.asarray(scene)[margin : margin + size, margin : margin + size]

    add(
        ctx,
        write_files(tmp_path / "in", {f"{n}.png": at(n, 6.5, 600) for n in (1, 7, 13, 19)}),
        scale=Scale(6.5),
    )
    first, second, _ = nearest(ctx, at(7, 4.9, 760), Scale(4.9))
    assert first.record.id == "7" and first.distance < second.distance / 4
    other_rig = write_files(tmp_path / "other", {"again.png": at(7, 4.9, 760)})
    assert "scale is not known" in add(ctx, other_rig).refused[0].reason
    add(ctx, other_rig, scale=Scale(4.9), rig="new")
    assert [match.record.id for match in nearest(ctx, at(7, 6.5, 600))[:2]] == ["7", "again"]


def test_moving_a_window_changes_the_vector_and_survives_adding_again(ctx, tmp_path):
    folder = write_files(tmp_path / "in", {"wide.png": np.hstack([paper(0), paper(2), paper(0)])})
    add(ctx, folder)
    middle, side = (nearest(ctx, paper(n), Scale(same=True))[0].distance for n in (2, 0))
    assert middle < side / 5
    reframe.move_window(ctx, "papers", ctx.listing("papers").samples[0].key, (0, 0))
    assert add(ctx, folder).unchanged == 1
    assert nearest(ctx, paper(0), Scale(same=True))[0].distance < 1e-3


def test_a_linked_collection_is_searched_without_its_originals(ctx, tmp_path):
    add(ctx, write_files(tmp_path / "in", {"a.png": 0, "b.png": 1}), link=True)
    assert not (ctx.workspace.root / "originals").exists()
    write_files(tmp_path / "in", {"a.png": 3})
    assert len(spaces.space(ctx, "papers", "triplet").vectors) == 2
    with pytest.raises(LaidlineError, match="moved or changed"):
        reframe.set_frame(ctx, "papers", window_px=128)
    assert ctx.collection("papers").frame.window_px == 192


def test_a_full_disk_loses_nothing_and_adding_again_finishes(ctx, six_sheets, monkeypatch):
    saved, save_window = [], Files.save_window

    def fill_up(*arguments):
        saved.append(1)
        if len(saved) > 8:
            raise OSError(errno.ENOSPC, "No space left on device")
        save_window(*arguments)

    with monkeypatch.context() as patch, pytest.raises(LaidlineError, match="disk is full"):
        patch.setattr(Files, "save_window", fill_up)
        patch.setattr(write, "COMMIT_EVERY_S", 0)
        add(ctx, six_sheets)
    kept = len(spaces.space(ctx, "papers").vectors)
    outcome = add(ctx, six_sheets)
    assert 0 < kept == outcome.unchanged == 18 - outcome.added


def test_the_bin_gives_back_everything_until_it_is_emptied(full, tmp_path):
    before, sample = contents(full), full.listing("papers").samples[0]
    deletion.delete(full, "papers", [sample.key], ["p1-0"])
    assert set(before) - set(contents(full)) == {"p0-0.png", "p1-0.png"}
    deletion.delete_collection(full, "papers")
    add(full, write_files(tmp_path / "in", {"twin.png": paper(0)}), to="Papers")
    for entry in deletion.binned(full):
        deletion.restore(full, entry.key)
    assert contents(full, "papers (2)") == before
    deletion.delete_collection(full, "papers (2)")
    deletion.empty_bin(full)
    assert {name for name, _ in full.workspace.files.stored()} == {sample.sha256, sample.window}
    assert nearest(full, paper(0))[0].record.id == "twin"


def test_adding_linked_originals_again_without_a_link_copies_them(ctx, tmp_path):
    folder = write_files(tmp_path / "in", {"a.png": 0})
    add(ctx, folder, link=True)
    outcome = add(ctx, folder)
    assert (outcome.added, outcome.unchanged) == (0, 1) and "Copied 1" in outcome.notes[0]
    content = (folder / "a.png").read_bytes()
    shutil.rmtree(folder)
    (sample,) = ctx.listing("papers").samples
    assert not sample.linked and ctx.workspace.files.source_of(sample).read_bytes() == content


def test_a_job_finds_its_collection_after_a_rename(ctx, tmp_path):
    made = manage.create(ctx, "before")
    manage.rename(ctx, "before", "after")
    inputs = write_files(tmp_path / "job" / "inputs", {"0": "id,maker\n1,A"})
    options = {"columns": {"id": "id"}, "scale": {"um_per_px": None, "same": False}, "rig": ""}
    order = {"collection": "before", "paths": [], "uploads": [], "catalogue": "c.csv"}
    order["key"] = made.key
    manage.create(ctx, "before")
    tasks.named("add")(tasks.Run(ctx, silent, inputs), **order, options=options)
    assert contents(ctx, "after") == {"1": ("1", {"maker": "A"})}
    assert len(ctx.collections()) == 2


def test_an_import_that_is_refused_whole_makes_no_collection(ctx, tmp_path):
    folder = write_files(tmp_path / "in", {"blank.png": np.zeros((192, 192), "u1")})
    assert add(ctx, folder).refused and add_catalogue(ctx, "id,maker\n1,A\n1,B").refused
    assert not ctx.collections()
