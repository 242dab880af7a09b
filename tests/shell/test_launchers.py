"""The launchers, with stand-ins for uv, for the download of uv, and for other computers."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support import ROOT, write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

STAND_INS = {
    "uname": '[ "$1" = -s ] && echo "$SYSTEM" || echo "$MACHINE"',
    "sysctl": 'echo "$APPLE_SILICON"',
    "sw_vers": 'echo "$MACOS"',
    "getconf": 'echo "$LIBC"',
    "curl": """echo "curl" >> "$LOG"
        [ -z "$OFFLINE" ] || exit 6
        echo 'mkdir -p "$UV_UNMANAGED_INSTALL" && cp "$STAND_INS/any-uv" "$UV_UNMANAGED_INSTALL/uv"'
    """,
    "any-uv": """echo "uv $1" >> "$LOG"
        case "$1" in
            run) UV="$0" exec "$REAL_PYTHON" -S "$5" ;;
            venv) mkdir "$5" "$5/bin" && : > "$5/pyvenv.cfg" &&
                cp "$STAND_INS/any-python" "$5/bin/python" ;;
            pip) [ -z "$OFFLINE" ] && [ -f "$6" ] && cp -R "$STAND_INS/lib" .venv ;;
        esac
    """,
    "any-python": '[ "$1" = -c ] || echo "python $*" >> "$LOG"',
}
PACKAGES = "lib/python3.11/site-packages"
INSTALLED = {
    f"{PACKAGES}/a-1.dist-info/RECORD": "a/b.py,sha256=x,1\r\na/__pycache__/b.pyc,,\r\n",
    f"{PACKAGES}/a/b.py": "",
}
STARTED = "python -m streamlit run dashboard/Home.py"
SET_UP = ["uv run", "uv venv", "uv pip", STARTED]


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class Computer:
    """A Mac with Apple silicon, and with no Python, make or uv, to which Laidline is unpacked."""

    def __init__(self, root):
        self.folder = root / "Müller's Downloads" / "laidline (1)"
        self.tools = root / "tools"
        self.log = root / "log"
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        for name in ("Laidline.command", "Laidline.sh", "requirements.lock"):
            shutil.copy(ROOT / name, self.folder)
        for name, body in STAND_INS.items():
            write_script(self.tools / name, body)
        write_files(self.tools, INSTALLED)
        for name in ("sh", "dirname", "mkdir", "cp"):
            (self.tools / name).symlink_to(shutil.which(name))

    def launch(self, launcher="Laidline.command", **differences):
        """Gives the exit status, the lines that were printed, and the programs that were run."""
        self.log.write_text("")
        settings = {
            "PATH": self.tools,
            "STAND_INS": self.tools,
            "LOG": self.log,
            "REAL_PYTHON": sys.executable,
            "SYSTEM": "Darwin",
            "MACHINE": "arm64",
            "MACOS": "14.0",
            "LIBC": "glibc 2.36",
        }
        result = subprocess.run(
            [self.folder / launcher], env=settings | differences, capture_output=True, text=True
        )
        printed = (result.stdout + result.stderr).splitlines()
        return result.returncode, printed, self.log.read_text().splitlines()


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


@pytest.mark.parametrize(
    "differences",
    [
        {},
        {"MACHINE": "x86_64", "APPLE_SILICON": "1", "MACOS": "26.1"},
        {"launcher": "Laidline.sh", "SYSTEM": "Linux", "MACHINE": "x86_64"},
    ],
    ids=["Mac", "Rosetta", "Linux"],
)
def test_the_first_start_sets_up_and_the_second_needs_no_internet(computer, differences):
    status, _, ran = computer.launch(**differences)
    assert (status, ran) == (0, ["curl", *SET_UP])
    assert computer.launch(OFFLINE="1", **differences) == (0, [], ["uv run", STARTED])


@pytest.mark.parametrize(
    ("differences", "cause"),
    [
        ({"MACHINE": "x86_64"}, "Intel processor"),
        ({"MACOS": "13.6.1"}, "macOS 14"),
        ({"SYSTEM": "Linux", "MACHINE": "armv7l"}, "64-bit"),
        ({"SYSTEM": "Linux", "MACHINE": "x86_64", "LIBC": "glibc 2.17"}, "glibc 2.28"),
        ({"SYSTEM": "Linux", "MACHINE": "x86_64", "LIBC": ""}, "glibc 2.28"),
        ({"SYSTEM": "MINGW64_NT"}, "Laidline.bat"),
    ],
)
def test_an_unsupported_computer_gets_one_sentence_and_nothing_is_fetched(
    computer, differences, cause
):
    status, (sentence,), ran = computer.launch(**differences)
    assert (status, ran) == (1, [])
    assert cause in sentence and sentence.endswith(".") and ". " not in sentence


def test_a_set_up_that_fails_says_why_and_leaves_nothing_broken(computer):
    status, printed, _ = computer.launch(OFFLINE="1")
    assert status == 1 and "needs the internet" in printed[-1]
    shutil.copy(computer.tools / "any-uv", computer.tools / "uv")
    status, printed, _ = computer.launch(OFFLINE="1")
    assert status == 1 and "could not be set up" in printed[-1]
    assert not (computer.folder / ".venv").exists()
    assert computer.launch()[2] == SET_UP


@pytest.mark.parametrize("python", ["exit 1", None], ids=["too old", "gone"])
def test_a_broken_venv_is_made_again(computer, python):
    computer.launch()
    (computer.folder / ".venv" / "leftover").touch()
    (computer.folder / ".venv" / "bin" / "python").unlink()
    if python:
        write_script(computer.folder / ".venv" / "bin" / "python", python)
    assert computer.launch()[2] == SET_UP
    assert not (computer.folder / ".venv" / "leftover").exists()


@pytest.mark.parametrize("lost", ["pyvenv.cfg", *INSTALLED])
def test_a_half_removed_venv_is_made_again(computer, lost):
    computer.launch()
    (computer.folder / ".venv" / lost).unlink()
    assert computer.launch()[2] == SET_UP
    assert computer.launch()[2] == ["uv run", STARTED]


def test_a_package_that_is_wholly_gone_is_installed_again(computer):
    computer.launch()
    shutil.rmtree(computer.folder / ".venv" / "lib")
    assert computer.launch()[2] == ["uv run", "uv pip", STARTED]


def test_a_venv_that_is_in_use_is_left_whole_and_one_that_resists_removal_is_put_aside(
    computer, monkeypatch, capsys
):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    write_files(computer.folder, {".venv/held.dll": ""})
    start = runpy.run_path(computer.folder / "scripts" / "start.py")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", refuse)
        assert start["main"]() == 1
    assert "Close any other Laidline window" in capsys.readouterr().err
    assert (computer.folder / ".venv" / "held.dll").exists()
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        patch.setenv("STAND_INS", str(computer.tools))
        patch.setenv("LOG", str(computer.log))
        start["set_up"](computer.tools / "any-uv")
    assert len(list(computer.folder.glob(".venv*"))) == 2
    assert computer.launch()[2] == ["curl", "uv run", STARTED]
    assert len(list(computer.folder.glob(".venv*"))) == 1


def test_a_folder_too_deep_for_windows_is_refused_at_once(tmp_path, monkeypatch, capsys):
    scripts = shutil.copytree(ROOT / "scripts", tmp_path / ("deep" * 30) / "scripts")
    start = runpy.run_path(scripts / "start.py")
    monkeypatch.setattr(sys, "platform", "win32")
    assert start["main"]() == 1 and "too long for Windows" in capsys.readouterr().err


def test_a_new_lock_or_a_moved_folder_is_installed_into_the_venv_that_is_there(computer):
    computer.launch()
    with (computer.folder / "requirements.lock").open("a") as lock:
        lock.write("# changed\n")
    assert computer.launch(OFFLINE="1")[0] == 1
    assert computer.launch()[2] == ["uv run", "uv pip", STARTED]
    computer.folder = computer.folder.rename(computer.folder.with_name("moved"))
    assert computer.launch()[2] == ["uv run", "uv pip", STARTED]


def test_the_windows_launcher_is_well_formed_and_agrees_with_the_other():
    batch = (ROOT / "Laidline.bat").read_bytes().decode("ascii")
    shell = (ROOT / "Laidline.command").read_text("ascii")
    assert batch.count("\n") == batch.count("\r\n")
    assert set(re.findall(r"goto (\w+)", batch)) == set(re.findall(r"^:(\w+)", batch, re.M))
    assert batch.index('set "PSModulePath="') < batch.index("powershell -")
    assert batch.index('set "UV_LINK_MODE=copy"') < batch.index("goto run")
    for version in (r"UV_VERSION=([\d.]+)", r"cpython-([\d.]+)"):
        assert re.findall(version, batch) == re.findall(version, shell) != []


def pins_in(name):
    lines = (ROOT / name).read_text("utf-8").splitlines()
    requirements = [Requirement(line) for line in lines if not line.startswith(("#", "-e"))]
    return {(canonicalize_name(each.name), str(each.specifier)) for each in requirements}


def test_the_lock_has_every_pin_and_names_no_server():
    assert not pins_in("requirements.txt") - pins_in("requirements.lock"), "run scripts/lock.py"
    assert "://" not in (ROOT / "requirements.lock").read_text("utf-8")
