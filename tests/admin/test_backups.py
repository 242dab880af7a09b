import os
import shutil
import subprocess
import sys
import zipfile

import duckdb
import pytest

from laidline.domain.actors import Role
from laidline.errors import LaidlineError, Remedy
from laidline.store import archive, scratch
from laidline.store.database import DamagedError, shows_damage
from laidline.workflows.admin import backups, health_check, team
from laidline.workflows.collections import deletion
from laidline.workflows.context import Context
from laidline.workflows.measuring import methods
from laidline.workflows.teach import quick_models
from support import add, contents

BLOCK_BYTES = 2**18


@pytest.fixture
def good(full, tmp_path):
    (tmp_path / "backups").mkdir()
    return backups.backup(full, tmp_path / "backups" / "nightly.zip").file


def spoil(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * 64)


def rescued_beside(good):
    (rescued,) = set(good.parent.iterdir()) - {good}
    return rescued


def test_a_backup_restores_whole_and_holds_no_link(cli, full, tmp_path):
    quick_models.combine(full, "papers", "mine", ["hwt", "pasfa"])
    token = team.every(full)[0].token
    assert backups.whereabouts(full).backed_up is None
    assert cli("backup", tmp_path / "b.zip")[0] == 0
    assert cli("backup", tmp_path / "b.zip")[0] == 0
    assert backups.whereabouts(full).backup_file == str(tmp_path / "b.zip")
    assert "not empty" in cli("restore", tmp_path / "b.zip")[2]
    assert cli("restore", tmp_path / "b.zip", "--workspace", tmp_path / "new")[0] == 0
    restored = Context.open(tmp_path / "new")
    assert contents(restored) == contents(full)
    assert team.actor_for(restored, token) is None
    assert health_check.check(restored) == health_check.Checkup(samples=18)
    assert "mine" in methods.choices(restored)


@pytest.mark.parametrize("name", ["other.zip", "sheet.xlsx", "report.docx"])
def test_a_backup_replaces_only_a_backup(cli, full, tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w") as other:
        other.writestr("manifest.json", "{}")
    before = (tmp_path / name).read_bytes()
    assert cli("backup", tmp_path / name)[0] == 1
    assert (tmp_path / name).read_bytes() == before


def test_a_mistyped_or_empty_workspace_does_not_replace_a_good_backup(cli, good, tmp_path):
    before = good.read_bytes()
    status, answer, _ = cli("backup", good, "--workspace", tmp_path / "typo")
    assert status == 1 and "no workspace" in answer["error"]
    assert not (tmp_path / "typo").exists()
    with pytest.raises(LaidlineError, match="is empty"):
        backups.backup(Context.open(tmp_path / "empty"), good)
    assert good.read_bytes() == before


@pytest.mark.parametrize("fault", ["missing", "truncated", "missing from the bin"])
def test_a_lost_original_keeps_the_earlier_backup_and_saves_the_rest(cli, full, good, fault):
    before = good.read_bytes()
    victim = full.listing("papers").samples[4]
    original = full.workspace.files.original(victim.sha256)
    if fault == "missing from the bin":
        deletion.delete(full, "papers", [victim.key])
    if fault == "truncated":
        original.write_bytes(original.read_bytes()[:-9])
    else:
        original.unlink()
    status, answer, _ = cli("backup", good)
    rescued = rescued_beside(good)
    assert status == 1 and victim.file in answer["error"] and rescued.name in answer["error"]
    assert good.read_bytes() == before
    backups.restore_folder(good.parent / "new", rescued)
    assert contents(Context.open(good.parent / "new")) == contents(full)


def test_a_missing_window_does_not_stop_a_backup_that_holds_its_original(full, good):
    full.workspace.files.window(full.listing("papers").samples[0].window).unlink()
    (note,) = backups.backup(full, good).notes
    assert "check makes them again" in note


@pytest.mark.parametrize("fault", ["header", "emptied", "cut", "missing"])
def test_a_damaged_database_points_to_the_backup_and_never_replaces_it(cli, full, good, fault):
    before = good.read_bytes()
    database = full.workspace.database
    if fault == "header":
        spoil(database, 4100)
    elif fault == "missing":
        database.unlink()
    else:
        os.truncate(database, 0 if fault == "emptied" else 20_000)
    for command in (["list"], ["check"], ["add", good], ["backup", good]):
        status, answer, _ = cli(*command)
        assert status == 1 and "laidline restore" in answer["error"]
    assert database.exists() == (fault != "missing")
    assert good.read_bytes() == before
    saved = archive.names_in(rescued_beside(good))
    assert sum(name.startswith("originals/") for name in saved) == 18
    assert cli("restore", good)[0] == 1


@pytest.mark.parametrize(
    ("said", "is_damage"),
    [
        ('Could not read all bytes from file "a": wanted=4096 read=904', True),
        ('Could not read file "a" (error in ReadFile(location: 8, nr_bytes: 8)): Dateiende.', True),
        ('Cannot open file "a": Zugriff verweigert', False),
    ],
)
def test_a_database_that_is_cut_short_is_known_on_windows_in_any_language(said, is_damage):
    assert shows_damage(duckdb.IOException(f"IO Error: {said}")) == is_damage


def test_damage_in_a_block_that_no_page_reads_is_found_and_the_other_rows_saved(full, good):
    weights = os.urandom(3 * BLOCK_BYTES)
    with full.workspace.writing() as db:
        db.execute("INSERT INTO maps VALUES (1, 'subject', 'made', ?)", [weights])
    database = full.workspace.database
    middle = weights[len(weights) // 2 :][:32]
    spoil(database, database.read_bytes().index(middle))
    expected = contents(full)
    with pytest.raises(DamagedError):
        health_check.check(full)
    with pytest.raises(DamagedError, match=r"cannot be read \(maps\)"):
        backups.backup(full, good)
    backups.restore_folder(good.parent / "new", rescued_beside(good))
    restored = Context.open(good.parent / "new")
    assert contents(restored) == expected
    highest_key = max(sample.key for sample in restored.listing("papers").samples)
    assert restored.workspace.fetch("SELECT nextval('keys')")[0][0] > highest_key


def test_the_next_run_clears_what_a_killed_one_left_and_spares_a_living_one(full, good):
    killed = (
        "import os, sys, pathlib; from laidline.store.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path(sys.argv[1])) as a, "
        "scratch_folder(pathlib.Path(sys.argv[2])) as b:\n"
        "    (a / 'draft').write_text('x'); (b / 'draft').write_text('x'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed, good.parent, full.workspace.root], check=True)
    assert len(list(good.parent.parent.rglob("draft"))) == 2
    with scratch.scratch_folder(good.parent) as living:
        backups.backup(full, good)
        assert living.is_dir()
    assert not list(good.parent.parent.rglob(".*"))


def test_a_restore_that_was_cut_off_can_be_run_again(good, tmp_path, monkeypatch):
    def stop_at_the_database(source, to):
        if to.suffix == ".duckdb":
            raise KeyboardInterrupt
        source.replace(to)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(backups, "move", stop_at_the_database)
        backups.restore_folder(tmp_path / "new", good)
    with pytest.raises(DamagedError):
        Context.open(tmp_path / "new")
    backups.restore_folder(tmp_path / "new", good)
    assert len(contents(Context.open(tmp_path / "new"))) == 18


@pytest.mark.parametrize("holds", ["an examination", "a link"])
def test_restore_refuses_a_workspace_that_holds_anything(good, tmp_path, holds):
    used = Context.open(tmp_path / "used")
    if holds == "a link":
        team.invite(used, "Guest", Role.VIEWER, [])
    else:
        with used.workspace.writing() as db:
            db.execute("INSERT INTO examinations (key, title) VALUES (1, 'Kept')")
    with pytest.raises(LaidlineError, match="not empty") as refusal:
        backups.restore(used, good)
    assert refusal.value.remedy is Remedy.USE_NEW_WORKSPACE
    assert not used.collections()


def tampered(good, fault):
    data = bytearray(good.read_bytes())
    bad = good.with_name("bad.zip")
    if fault == "flipped":
        data[len(data) // 2] ^= 1
        bad.write_bytes(data)
    elif fault == "cut":
        bad.write_bytes(data[:-100])
    else:
        with zipfile.ZipFile(good) as source:
            entries = {name: source.read(name) for name in source.namelist()}
        victim = list(entries)[3]
        if fault == "missing":
            del entries[victim]
        else:
            entries[victim if fault == "swapped" else fault] = b"other"
        with zipfile.ZipFile(bad, "w") as target:
            for name, content in entries.items():
                target.writestr(name, content)
    return bad


def test_a_damaged_or_escaping_archive_is_refused_whole(good, tmp_path):
    fresh = Context.open(tmp_path / "new")
    names = ["../out", "/out", "originals/../../out", "links.json"]
    for fault in ["cut", "flipped", "missing", "swapped", *names]:
        with pytest.raises(LaidlineError, match="Nothing was restored"):
            backups.restore(fresh, tampered(good, fault))
        assert not fresh.collections()
        assert not list(fresh.workspace.files.stored())
        assert not list(tmp_path.rglob("out"))


def test_check_rebuilds_what_it_can_and_names_the_rest(cli, full, six_sheets):
    files = full.workspace.files
    a, b, c, d, *_ = full.listing("papers").samples
    files.window(a.window).unlink()
    shutil.copy(files.window(d.window), files.window(b.window))
    files.thumbnail(c.window).write_bytes(b"")
    files.original(d.sha256).write_bytes(b"rotten")
    status, found, _ = cli("check")
    assert (status, len(found["rebuilt"]), len(found["problems"])) == (1, 4, 1)
    assert d.file in found["problems"][0]
    add(full, six_sheets)
    assert cli("check")[1] == {"ok": True, "samples": 18, "rebuilt": [], "problems": []}
