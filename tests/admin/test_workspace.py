"""Where a workspace lies, when one is made, and how it stands up to other systems."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import duckdb
import pytest

import released
from apps import text
from laidline.errors import LaidlineError, NotAllowedError
from laidline.jobs import control
from laidline.store import atlases, collections, database, files, location, schema
from laidline.store.jobs import JobFolder
from laidline.workflows.admin import backups, health_check, team
from laidline.workflows.collections import manage
from laidline.workflows.context import Context
from support import contents


def test_a_workspace_from_a_newer_release_is_refused_untouched(cli, ctx):
    with ctx.workspace.writing() as db:
        db.execute("UPDATE format SET version = ?", [len(schema.MIGRATIONS) + 1])
    before = ctx.workspace.database.read_bytes()
    status, _, messages = cli("list")
    assert status == 1 and "newer Laidline" in messages
    assert ctx.workspace.database.read_bytes() == before


def test_a_migration_first_saves_a_copy_and_a_failed_one_changes_nothing(full, monkeypatch):
    before = contents(full)
    present = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*present, "DROP TABLE samples; SELECT error('no')"))
    with pytest.raises(Exception, match="no"):
        Context.open()
    monkeypatch.setattr(schema, "MIGRATIONS", (*present, "ALTER TABLE history ADD more TEXT"))
    assert contents(Context.open()) == before
    assert (full.workspace.root / f"laidline.format-{len(present)}.duckdb").is_file()


def test_a_damaged_file_of_links_lets_nobody_in_and_says_why(ctx):
    token = team.every(ctx)[0].token
    os.truncate(ctx.workspace.root / "links.json", 50)
    with pytest.raises(LaidlineError, match="make the links again"):
        team.actor_for(ctx, token)


def test_a_workspace_can_be_moved(full, tmp_path):
    before = contents(full)
    moved = Context.open(shutil.move(full.workspace.root, tmp_path / "é moved"))
    assert contents(moved) == before
    assert health_check.check(moved) == health_check.Checkup(samples=18)


def test_a_new_default_lies_in_the_data_folder_and_an_old_one_stays(tmp_path, monkeypatch):
    monkeypatch.delenv("LAIDLINE_WORKSPACE", raising=False)
    monkeypatch.setattr(location, "user_data_path", lambda name, **_: tmp_path / "local" / name)
    monkeypatch.setattr(location, "CHECKOUT", tmp_path / "download")
    assert location.default_root() == tmp_path / "local" / "laidline" / "workspace"
    (tmp_path / "download" / "data" / "workspace").mkdir(parents=True)
    assert location.default_root() == tmp_path / "download" / "data" / "workspace"


@pytest.mark.parametrize(
    ("ordinary", "extended"),
    [
        (r"C:\Users\a\papers", r"\\?\C:\Users\a\papers"),
        (r"\\server\share\papers", r"\\?\UNC\server\share\papers"),
    ],
)
def test_windows_paths_get_the_form_that_may_pass_260_characters(ordinary, extended):
    assert location.extended_text(PureWindowsPath(ordinary)) == extended
    assert location.extended_text(PureWindowsPath(extended)) == extended
    assert location.ordinary_text(extended) == ordinary


def denying(function, times):
    """A stand-in for Windows while another process has the file open."""
    refusals = [PermissionError(errno.EACCES, "Access is denied") for _ in range(times)]

    def call(*arguments, **options):
        if refusals:
            raise refusals.pop()
        return function(*arguments, **options)

    return call


def test_a_jobs_status_is_written_and_read_while_windows_denies_it(ctx, monkeypatch):
    folder = JobFolder.new(ctx.workspace.files)
    monkeypatch.setattr(os, "replace", denying(os.replace, 3))
    monkeypatch.setattr(Path, "read_bytes", denying(Path.read_bytes, 3))
    folder.write("status", {"state": "done"})
    assert folder.read("status") == {"state": "done"}


def test_a_virus_scanner_does_not_make_a_workspace_seem_read_only(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "unlink", denying(Path.unlink, 1))
    assert not location.is_read_only(tmp_path)


def test_the_pictures_of_deleted_images_go_although_a_page_is_reading_them(ctx, monkeypatch):
    atlases.save(ctx.workspace.files, "1-0-64", "digest", b"pictures")
    monkeypatch.setattr(os, "unlink", denying(os.unlink, 2))
    atlases.clear(ctx.workspace.files)
    assert atlases.load(ctx.workspace.files, "1-0-64", "digest") is None


def test_a_denial_that_lasts_is_reported_and_leaves_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "kept").write_text("old")
    monkeypatch.setattr(files, "PATIENCE_S", 0.03)
    monkeypatch.setattr(os, "replace", denying(os.replace, 1000))
    with pytest.raises(PermissionError), files.replacing(tmp_path / "kept") as file:
        file.write(b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.fixture
def read_only(tmp_path, monkeypatch):
    """The release's workspace on a stand-in for a read-only disk, since root may write anywhere."""
    root = released.unpack(tmp_path)
    touch = Path.touch

    def touch_unless_inside(path, *arguments, **options):
        if path.is_relative_to(location.long_path(root)):
            raise OSError(errno.EROFS, "Read-only file system")
        touch(path, *arguments, **options)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LAIDLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(Path, "touch", touch_unless_inside)
    before = snapshot(root)
    yield root
    assert snapshot(root) == before


def test_a_read_only_workspace_of_format_1_is_browsed_searched_and_backed_up(
    cli, read_only, tmp_path, in_process
):
    there = ("--workspace", read_only)
    references = ("-c", released.REFERENCES, *there)
    assert len(cli("list", *references)[1]) == 44
    status, (answer,), _ = cli("search", released.QUERY, *references)
    assert status == 0 and answer["matches"][0]["id"] in ("001a", "001b")
    assert cli("backup", tmp_path / "b.zip", *there)[0] == 0
    assert cli("check", *there)[1]["ok"]
    status, answer, _ = cli("add", released.QUERY, *there)
    assert status == 1 and "read-only" in answer["error"]

    ctx = Context.open(read_only)
    assert backups.whereabouts(ctx).read_only and backups.whereabouts(ctx).backed_up
    with pytest.raises(NotAllowedError, match="read-only"):
        manage.rename(ctx, released.PRINTS, "Lost at the next start")
    control.start(ctx, "vectors", "Measuring", {"collection": released.PRINTS, "method": "lbp"})
    assert [job.state for job in control.every(ctx)] == ["done"]
    backups.restore_folder(tmp_path / "restored", tmp_path / "b.zip")
    restored = Context.open(tmp_path / "restored")
    assert contents(restored, released.PRINTS) == contents(ctx, released.PRINTS)


def test_a_read_only_workspace_that_its_owner_has_changed_is_read_afresh(full, monkeypatch):
    monkeypatch.setenv("LAIDLINE_CACHE", str(full.workspace.root.parent / "cache"))
    monkeypatch.setattr(location, "is_read_only", lambda root: True)
    assert Context.open().find("papers")
    manage.rename(full, "papers", "renamed")
    assert Context.open().find("renamed")


def test_the_pages_of_a_read_only_workspace_show_it_and_offer_no_change(
    page, read_only, in_process, monkeypatch
):
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(read_only))
    for name in ("home", "browse", "examinations", "team"):
        assert not page(name, c=released.REFERENCES).error, name
    app = page("sample", c=released.REFERENCES, r="001a").run()  # again, after its job
    assert "Closest papers" in text(app)
    assert not app.error
    assert "Move to the bin" not in [button.label for button in app.button]
    assert "read-only" in text(page("collections"))


def test_sql_reaches_no_other_file_on_a_first_connection_or_a_later_one(tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("secret\n1\n")
    for _ in range(2):
        with (
            database.connect(tmp_path / "O'Keeffe's.duckdb") as db,
            pytest.raises(duckdb.PermissionException),
        ):
            db.execute("FROM read_csv(?)", [str(other)])


def test_the_database_is_let_go_whole_after_a_write_and_after_a_refusal(ctx):
    def write(name, refuse):
        with ctx.workspace.writing() as db:
            collections.put_setting(db, name, "")
            if refuse:
                raise LaidlineError("Refused.")

    def read_by_another_process():
        script = (
            "import duckdb, sys; "
            "print(duckdb.connect(sys.argv[1]).execute('SELECT name FROM settings').fetchall())"
        )
        command = [sys.executable, "-c", script, ctx.workspace.database]
        return subprocess.check_output(command, text=True).strip()

    write("kept", refuse=False)
    assert not database.log_of(ctx.workspace.database).exists()
    assert read_by_another_process() == "[('kept',)]"
    with pytest.raises(LaidlineError):
        write("lost", refuse=True)
    assert read_by_another_process() == "[('kept',)]"
