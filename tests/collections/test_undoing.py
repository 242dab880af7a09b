"""History takes back a whole import, and the bin gives back what it holds."""

import pytest

from laidline.domain.geometry import Scale
from laidline.errors import CancelledError, ConflictError
from laidline.workflows.collections import deletion, edit, import_undo, selections
from laidline.workflows.collections.adding import request, write
from support import add, add_catalogue, contents, undo_latest, write_files


def test_an_import_is_undone_whole_and_later_edits_are_kept(ctx, cli, tmp_path):
    folder = write_files(tmp_path / "in", {"a.png": 0, "b.png": 1})
    add(ctx, folder)
    before = ctx.listing("papers")
    table = "id,file,maker,date\n1,a.png,A,1930\n2,c.png,B,1940\n3,,C,"
    add(
        ctx, write_files(folder, {"b.png": 2, "c.png": 3, "catalogue.csv": table}), scale=Scale(6.5)
    )
    edit.edit(ctx, "papers", ctx.listing("papers").records["1"], {"note": "torn"})
    assert cli("imports")[1][0]["what"] == "3 images in in and catalogue.csv"
    assert cli("undo-import")[0] == 0
    after = ctx.listing("papers")
    assert contents(ctx) == {"a.png": ("a", {"note": "torn"}), "b.png": ("b", {})}
    assert after.samples == before.samples and after.collection.frame == before.collection.frame
    assert after.collection.fields == ("note",) and after.collection.columns.date is None
    later_version, added = deletion.binned(ctx)
    assert later_version.label == "The later version of b.png"
    deletion.restore(ctx, added.key)
    assert contents(ctx)["c.png"] == ("2", {"maker": "B", "date": "1940"})


def test_an_import_that_a_later_one_builds_on_waits_for_that_one(ctx):
    for text in ("id,maker\n1,A", "id,maker\n1,B", "id,maker\n2,C"):
        add_catalogue(ctx, text)
    _, second, first = import_undo.undoable(ctx, "papers")
    before = ctx.listing("papers")
    with pytest.raises(ConflictError, match="Undo that one first"):
        import_undo.undo(ctx, "papers", first.key)
    assert ctx.listing("papers") is before
    import_undo.undo(ctx, "papers", second.key)
    assert contents(ctx) == {"1": ("1", {"maker": "A"}), "2": ("2", {"maker": "C"})}
    add_catalogue(ctx, "id,maker\n1,B")
    assert contents(ctx)["1"][1] == {"maker": "B"}


def test_the_runs_of_one_job_are_one_import(ctx, tmp_path, monkeypatch):
    def stop(stage, done, _total):
        if stage == "Adding images" and done == 1:
            raise CancelledError("Cancelled.")

    batches = request.from_paths(
        ctx, [write_files(tmp_path / "in", {"a.png": 0, "b.png": 1})], None
    )
    with pytest.raises(CancelledError):
        write.add(ctx, "papers", batches, request.Options(), stop, job="7")
    assert write.add(ctx, "papers", batches, request.Options(), job="7").added == 1
    assert "2 images" in undo_latest(ctx)
    assert contents(ctx) == {} and import_undo.undoable(ctx, "papers") == []


def test_a_record_is_restored_to_its_place_though_its_row_came_back(ctx, tmp_path):
    table = "id,maker\na,A\nb,B\nc,C"
    add(ctx, write_files(tmp_path / "in", {"a.png": 0, "b.png": 1, "catalogue.csv": table}))
    edit.edit(ctx, "papers", ctx.listing("papers").records["a"], {"maker": "Mine"})
    deletion.delete(ctx, "papers", ids=["a", "c"])
    add_catalogue(ctx, "id,maker,gloss\nd,D,4\na,A,1")
    deletion.restore(ctx, deletion.binned(ctx)[0].key)
    assert list(ctx.listing("papers").records) == ["a", "b", "c", "d"]
    assert contents(ctx)["a.png"] == ("a", {"maker": "Mine", "gloss": "1"})


def test_a_selection_across_two_collections_is_saved_and_forgotten_whole(ctx, tmp_path):
    folder = write_files(tmp_path / "in", {"a.png": 0})
    keys = set()
    for name in ("papers", "prints"):
        add(ctx, folder, to=name)
        keys.add(ctx.listing(name).samples[0].key)
    selections.save(ctx, "prints", "Taken", [])
    with pytest.raises(ConflictError):
        selections.save(ctx, "papers", "taken", keys)
    selections.save(ctx, "papers", "Both", keys)
    assert selections.saved(ctx, "papers") == {"Both": keys}
    assert selections.saved(ctx, "prints")["Both"] == keys
    selections.forget(ctx, "prints", "Both")
    assert selections.saved(ctx, "papers") == {}
