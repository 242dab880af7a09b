"""No command destroys a file, or makes a workspace by mistake."""

import errno
import os
import stat
import sys
from pathlib import Path

import pytest

import released
from laidline.errors import LaidlineError
from laidline.store import files
from laidline.store.destination import Destination

QUERY = released.QUERY
WRITERS = {
    ".csv": ["export", "--out"],
    ".zip": ["backup"],
    ".laidline": ["pack", "--out"],
    ".safetensors": ["models", "export", "relief", "--out"],
    ".npz": ["distances", "--out"],
    ".pdf": ["report", QUERY, "--out"],
    ".docx": ["study", "papers", "-c", "papers", "--out"],
}
ALSO_CSV = [["judgements", "export", "piles", "--out"], ["groups", "-c", "papers", "--out"]]
EVERY_WRITER = [*WRITERS.items(), *((".csv", command) for command in ALSO_CSV)]


def snapshot(folder):
    kept = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in kept}


def test_no_command_writes_over_the_workspace_or_a_file_of_another_kind(cli, full, tmp_path):
    image = tmp_path / "image.png"
    image.write_bytes(QUERY.read_bytes())
    root = full.workspace.root
    for suffix, _ in EVERY_WRITER:
        if not (tmp_path / f"link{suffix}").exists():
            (tmp_path / f"link{suffix}").symlink_to(full.workspace.database)
    before = snapshot(tmp_path)
    for suffix, command in EVERY_WRITER:
        for path in (root / "laidline.duckdb", root / f"new{suffix}", tmp_path / f"link{suffix}"):
            status, answer, _ = cli(*command, path)
            assert status == 1 and "lies in the workspace" in answer["error"], command
        status, _, messages = cli(*command, image)
        assert status != 0 and suffix in messages, command
    assert snapshot(tmp_path) == before


def test_a_command_does_not_write_over_its_input(cli, full, tmp_path):
    image = tmp_path / "misnamed.pdf"
    image.write_bytes(QUERY.read_bytes())
    status, answer, _ = cli("report", image, "--out", image)
    assert status == 1 and "to be read" in answer["error"]
    assert image.read_bytes() == QUERY.read_bytes()


@pytest.mark.parametrize("suffix", [".csv", ".laidline", ".safetensors"])
def test_writing_again_to_the_same_name_works(cli, full, tmp_path, suffix):
    out = tmp_path / f"OUT{suffix.upper()}"
    assert [cli(*WRITERS[suffix], out)[0] for _ in range(2)] == [0, 0]
    assert {path.name for path in tmp_path.iterdir()} == {"workspace", out.name}


def test_a_draft_has_the_permissions_of_anything_else_that_is_made_there(cli, full, tmp_path):
    """Windows gives a file the permissions of the folder that it was made in, for good."""

    def modes(*paths):
        return {stat.S_IMODE(path.stat().st_mode) for path in paths}

    (plain := tmp_path / "plain").mkdir()
    (plain / "file").touch()
    to = Destination.checked(tmp_path / "a.csv", suffixes=[".csv"], workspace=full.workspace.root)
    with to.scratch() as folder:
        assert modes(folder, folder.parent) == modes(plain)
    (tmp_path / "own").mkdir(0o700)
    with to.scratch(private=True) as folder:
        assert modes(folder.parent) == modes(tmp_path / "own")
    assert cli("backup", tmp_path / "b.zip")[0] == cli("export", "--out", to.path)[0] == 0
    assert modes(tmp_path / "b.zip", to.path) == modes(plain / "file")


@pytest.mark.parametrize("name", ["at 12:30.csv", "which?.csv", "AUX.csv", "com1 .x.csv"])
def test_a_name_that_windows_forbids_is_refused_before_the_work(tmp_path, monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(LaidlineError, match="Windows forbids"):
        Destination.checked(tmp_path / name, suffixes=[".csv"], workspace=tmp_path / "workspace")


def test_removing_a_file_waits_for_its_reader(tmp_path, monkeypatch):
    refusals, unlink = [PermissionError()] * 2, Path.unlink

    def as_on_windows(path, **options):
        if refusals:
            raise refusals.pop()
        unlink(path, **options)

    (tmp_path / "read").touch()
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    files.remove(tmp_path / "read")
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_open_in_excel_is_left_and_the_user_is_told_to_close_it(
    tmp_path, monkeypatch
):
    def as_on_windows(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (out := tmp_path / "open.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "PATIENCE_S", 0)
    to = Destination.checked(out, suffixes=[".csv"], workspace=tmp_path / "workspace")
    with pytest.raises(LaidlineError, match=r"open\.csv.*Close it"), to.opened() as file:
        file.write(b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_failed_write_names_the_destination_and_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    out = tmp_path / "kept.csv"
    out.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    to = Destination.checked(out, suffixes=[".csv"], workspace=tmp_path / "workspace")
    named = r"kept\.csv cannot be written \(No space"
    with pytest.raises(LaidlineError, match=named), to.opened() as file:
        file.write(b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_only_a_command_that_adds_something_makes_a_workspace(cli, tmp_path, monkeypatch):
    typo = tmp_path / "typo"
    readers = [
        ["list"],
        ["check"],
        ["search", QUERY],
        ["models", "list"],
        ["calibrate", "--group-by", "sheet"],
        ["evaluate", "--group-by", "sheet"],
        ["train", "--name", "model"],
        *([*command, tmp_path / f"out{suffix}"] for suffix, command in EVERY_WRITER),
    ]
    for command in readers:
        status, answer, _ = cli(*command, "--workspace", typo)
        assert status == 1 and "no workspace" in answer["error"], command
    monkeypatch.setenv("LAIDLINE_WORKSPACE", str(typo))
    assert cli("list")[:2] == cli("models", "list")[:2] == (0, [])
    assert cli("measure", QUERY)[0] == 0
    assert not typo.exists()
    assert cli("add", QUERY)[0] == 0
    assert len(cli("list")[1]) == 1
