"""Restoring over the workspace that is in use, and a disk that fills while one is made."""

import subprocess
import sys

import duckdb
import pytest

from apps import press, text
from laidline.domain.actors import OWNER, Actor, Role
from laidline.errors import LaidlineError, NotAllowedError
from laidline.store import archive, links
from laidline.workflows.admin import backups, health_check, replacement, team
from laidline.workflows.context import Context
from support import add, add_catalogue, contents, paper, write_files


@pytest.fixture
def earlier(full, tmp_path):
    """A backup, after which the workspace gained a collection."""
    file = backups.backup(full, tmp_path / "earlier.zip").file
    then = contents(full)
    add(full, write_files(tmp_path / "later", {"new.png": paper(77)}), to="later")
    return file, then


def test_a_restore_sets_the_workspace_aside_and_can_be_taken_back(full, earlier):
    file, then = earlier
    root = full.workspace.root
    team.invite(full, "A colleague", Role.VIEWER, ["later"])
    now = contents(full)
    made = replacement.replace_with(root, file, OWNER)
    restored = Context.open(root)
    assert contents(restored) == then and not health_check.check(restored).lines
    assert len(list(restored.workspace.files.stored())) == len(archive.names_in(file)) - 1
    assert made.set_aside.stat().st_mode & 0o066 == root.stat().st_mode & 0o066
    assert made.ended_links == 3 and [link.actor for link in links.every(full.workspace)] == [OWNER]
    replacement.replace_with(root, made.set_aside, OWNER)
    assert contents(Context.open(root)) == now


def test_a_refused_restore_changes_nothing(full, earlier, tmp_path):
    file, _ = earlier
    now = contents(full)
    with pytest.raises(NotAllowedError):
        replacement.replace_with(full.workspace.root, file, Actor("An editor", Role.EDITOR))
    spoiled = bytearray(file.read_bytes())
    spoiled[len(spoiled) // 2] ^= 0xFF
    file.write_bytes(spoiled)
    with pytest.raises(LaidlineError, match="Nothing was restored"):
        replacement.replace_with(full.workspace.root, file, OWNER)
    assert contents(full) == now and not list(full.workspace.root.parent.glob("*set-aside*"))


def test_a_change_during_the_restore_is_set_aside_too(full, earlier, tmp_path):
    changes = ["id,maker\n1,Late"]

    def progress(stage, *_):
        if stage == "Backing up" and changes:
            with full.workspace.writing() as db:
                db.execute("INSERT INTO settings VALUES ('late', ?)", [changes.pop()])

    made = replacement.replace_with(full.workspace.root, earlier[0], OWNER, progress)
    backups.restore_folder(tmp_path / "aside", made.set_aside)
    aside = Context.open(tmp_path / "aside").workspace
    assert aside.fetch("SELECT count(*) FROM settings WHERE name = 'late'") == [(1,)]


def test_a_workspace_that_no_longer_opens_is_restored(full, earlier):
    file, then = earlier
    full.workspace.database.write_bytes(b"ruined")
    made = replacement.replace_with(full.workspace.root, file, OWNER)
    assert contents(Context.open(full.workspace.root)) == then
    assert archive.DAMAGED_DATABASE in archive.names_in(made.set_aside)


def test_the_page_restores_and_says_where_the_workspace_went(full, earlier, page):
    app = page("team")
    app.selectbox(key="restore.file").set_value(str(earlier[0])).run()
    assert "set aside" in text(app) and full.find("later")
    assert "-set-aside-" in text(press(app, "Set it aside and restore"))
    assert not full.find("later")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_disk_that_fills_while_a_workspace_is_made_leaves_one_that_opens(tmp_path):
    script = (
        "import resource, signal, sys, pathlib; signal.signal(signal.SIGXFSZ, signal.SIG_IGN);"
        "from laidline.store.workspace import Workspace;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (102400, 102400));"
        "Workspace(pathlib.Path(sys.argv[1]))"
    )
    first = subprocess.run([sys.executable, "-c", script, tmp_path / "new"], capture_output=True)
    assert b"LaidlineError" in first.stderr
    ctx = Context.open(tmp_path / "new")
    add_catalogue(ctx, "id,maker\n1,A")
    assert list(ctx.listing("papers").records) == ["1"]


def test_the_empty_database_that_a_full_disk_once_left_is_made_anew(tmp_path):
    duckdb.connect(tmp_path / "laidline.duckdb").close()
    assert Context.open(tmp_path).collections() == []
