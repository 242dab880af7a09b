import shutil
import zipfile

import pytest

from laidline.errors import LaidlineError
from laidline.store import schema
from laidline.workflows.admin import backups, checking, team
from laidline.workflows.context import Context
from laidline.workflows.measuring import spaces
from laidline.workflows.teach import fitting
from support import add, contents


def test_a_backup_restores_whole_and_holds_no_link(cli, full, tmp_path):
    fitting.adapt(full, "papers", "mine")
    token = team.every(full)[0].token
    assert cli("backup", tmp_path / "b.zip")[0] == 0
    assert "not empty" in cli("restore", tmp_path / "b.zip")[2]
    assert cli("restore", tmp_path / "b.zip", "--workspace", tmp_path / "new")[0] == 0
    restored = Context.open(tmp_path / "new")
    assert contents(restored) == contents(full) and team.actor_for(restored, token) is None
    assert checking.check(restored) == checking.Checkup(18)
    assert len(spaces.space(restored, "papers", "mine").vectors) == 18


def test_a_backup_never_replaces_another_kind_of_file(cli, full, six_sheets):
    assert (
        cli("backup", full.workspace.database)[0] == cli("backup", six_sheets / "p0-0.png")[0] == 1
    )


@pytest.mark.parametrize(
    "fault",
    ["cut", "flipped", "missing", "swapped", "../out", "/out", "originals/../../out", "links.json"],
)
def test_a_damaged_or_escaping_archive_is_refused_whole(full, tmp_path, fault):
    backups.backup(full, good := tmp_path / "good.zip")
    data, bad = bytearray(good.read_bytes()), tmp_path / "bad.zip"
    if fault in ("cut", "flipped"):
        data[len(data) // 2] ^= 1
        bad.write_bytes(data[:-100] if fault == "cut" else data)
    else:
        with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as target:
            victim = source.namelist()[3]
            for name in (n for n in source.namelist() if n != victim or fault != "missing"):
                target.writestr(
                    name, b"other" if (name, fault) == (victim, "swapped") else source.read(name)
                )
            if fault not in ("missing", "swapped"):
                target.writestr(fault, "x")
    fresh = Context.open(tmp_path / "new")
    with pytest.raises(LaidlineError, match="Nothing was restored"):
        backups.restore(fresh, bad)
    assert (
        not fresh.collections()
        and not list(fresh.workspace.files.stored())
        and not list(tmp_path.rglob("out"))
    )


def test_check_rebuilds_what_it_can_and_names_the_rest(cli, full, six_sheets):
    files, (a, b, c, d, *_) = full.workspace.files, full.listing("papers").samples
    files.window(a.window).unlink()
    shutil.copy(files.window(d.window), files.window(b.window))
    files.thumbnail(c.window).write_bytes(b"")
    files.original(d.sha256).write_bytes(b"rotten")
    status, found, _ = cli("check")
    assert (status, len(found["rebuilt"]), len(found["problems"])) == (1, 4, 1)
    assert d.file in found["problems"][0]
    add(full, six_sheets)
    assert cli("check")[1] == {"ok": True, "samples": 18, "rebuilt": [], "problems": []}


def test_a_workspace_can_be_moved(full, tmp_path):
    before = contents(full)
    moved = Context.open(shutil.move(full.workspace.root, tmp_path / "é moved"))
    assert contents(moved) == before and checking.check(moved) == checking.Checkup(18)


def test_a_migration_first_saves_a_copy_and_a_failed_one_changes_nothing(full, monkeypatch):
    before, released = contents(full), schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, "DROP TABLE samples; SELECT error('no')"))
    with pytest.raises(Exception, match="no"):
        Context.open()
    monkeypatch.setattr(
        schema, "MIGRATIONS", (*released, "ALTER TABLE history ADD COLUMN more TEXT")
    )
    assert contents(Context.open()) == before
    assert (full.workspace.root / f"laidline.format-{len(released)}.duckdb").is_file()
