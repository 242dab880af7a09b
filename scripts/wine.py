"""Use Laidline as a Windows user would, under Wine, from a path with an accent and a space.

    .venv/bin/python scripts/wine.py WORK IMAGES

WORK is a folder for the pretended computer, which takes 4 GB and is used again by the next run.
IMAGES is a folder of at least a dozen PNG captures of one size. It needs micromamba, and Debian's
wine, wine64, binutils-mingw-w64-x86-64 and chromium. It takes minutes, so CI does not run it.

Python comes from conda-forge and uv from PyPI, so uv's installer and its download of Python are
not tried. Nor are permissions, which Wine does not keep as Windows does.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
HOME = "users/Müller/My papers"
LAIDLINE = r".venv\Scripts\laidline.exe"
IMAGES = r"..\Łódź 和紙"
"""Most of these letters are not in the code page."""
DEEP = "\\".join(["..", *["a folder with a long name"] * 7])
"""The files of a workspace here lie past the 260 characters that Windows usually opens."""


def step(name: str, went_well: object) -> None:
    """Print what was tried, and stop if it failed."""
    if not went_well:
        sys.exit(f"failed  {name}")
    print(f"ok      {name}", flush=True)


class Computer:
    """A Wine prefix with Python and uv on its path, and a copy of this checkout."""

    def __init__(self, work: Path) -> None:
        self.work = work
        self.drive = work / "prefix" / "drive_c"
        self.home = self.drive / HOME
        self.folder = self.home / "laidline"
        inherited = ("PYTHON", "LAIDLINE", "VIRTUAL_ENV")
        self.settings = {k: v for k, v in os.environ.items() if not k.startswith(inherited)} | {
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            # No .NET, browser or debugger. NumPy needs Microsoft's C library, which Python brings.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
            "WINEPATH": r"C:\Python;C:\Python\Library\bin",
            "KMP_AFFINITY": "disabled",  # or PyTorch asks for a function that Wine lacks
            "UV_PYTHON_DOWNLOADS": "never",
            "LAIDLINE_WORKSPACE": rf"C:\{HOME}\Données",
            "STREAMLIT_SERVER_HEADLESS": "true",
        }
        if "SSL_CERT_FILE" in self.settings:
            self.settings["SSL_CERT_FILE"] = f"Z:{self.settings['SSL_CERT_FILE']}"
            self.settings.pop("SSL_CERT_DIR", None)

    def _on_linux(self, *command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=self.work, stdout=subprocess.DEVNULL)

    def install_windows(self) -> None:
        """Make the prefix, unless an earlier run has."""
        python = self.drive / "Python"
        if (python / "uv.exe").exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        self.run("winecfg", "-v", "win10")
        conda = ("micromamba", "create", "-qy", "-c", "conda-forge", "--platform", "win-64")
        self._on_linux(*conda, "-p", python, "python=3.11")
        shutil.rmtree(python / "lib", ignore_errors=True)  # Wine would confuse it with Lib
        # Wine 8 lacks the library from which all programs in Rust take their random numbers.
        exports = self.work / "bcryptprimitives.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", "ascii")
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        if not library.exists():
            self._on_linux("x86_64-w64-mingw32-ld", "--shared", "-e0", exports, "-o", library)
        version = re.findall(r"UV_VERSION=([\d.]+)", (ROOT / "Laidline.bat").read_text("ascii"))[0]
        uv = (sys.executable, "-m", "uv", "pip", "install", "-q", "--python-platform", "windows")
        self._on_linux(*uv, "--target", "uv", f"uv=={version}")
        shutil.copy(self.work / "uv" / "bin" / "uv.exe", python)

    def unpack(self, images: Path) -> None:
        """Lay out this checkout and the images afresh. Only `.venv` stays from an earlier run."""
        for old in [*self.home.iterdir(), *self.folder.iterdir()]:
            if old not in (self.folder, self.folder / ".venv"):
                shutil.rmtree(old) if old.is_dir() else old.unlink()
        tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
        for name in filter(None, tracked.split("\0")):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        shutil.copytree(images, self.path(IMAGES), copy_function=shutil.copyfile)
        self.path(IMAGES).chmod(0o755)

    def path(self, relative: str) -> Path:
        """Return where Linux finds a path that is relative to Laidline's folder."""
        return (self.folder / relative.replace("\\", "/")).resolve()

    def run(self, *command: str) -> bytes:
        """Run a Windows program, and return its output. Wine needs a pipe for each stream."""
        done = subprocess.run(
            ["wine", *command], cwd=self.folder, env=self.settings, input=b"", capture_output=True
        )
        if done.returncode:
            sys.exit(
                f"failed  {command}\n{(done.stdout + done.stderr).decode('cp1252', 'replace')}"
            )
        return done.stdout

    def laidline(self, *arguments: str) -> Any:
        """Run a command of Laidline's, and return its JSON."""
        return json.loads(self.run(LAIDLINE, *arguments, "--json"))

    @contextmanager
    def launched(self) -> Iterator[str]:
        """Start `Laidline.bat`, and give the address that it prints."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        with subprocess.Popen(
            ["wine", "cmd", "/c", "Laidline.bat"],
            cwd=self.folder,
            env=self.settings | {"STREAMLIT_SERVER_PORT": str(port)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
        ) as launcher:
            try:
                said = []
                for line in launcher.stdout or ():
                    said.append(line)
                    if "Open:" in line:
                        yield line.split()[-1]
                        return
                sys.exit(f"failed  Laidline.bat\n{''.join(said)}")
            finally:  # this ends the programs of this prefix alone
                subprocess.run(["wineserver", "-k"], env=self.settings, check=False)


def use_the_commands(pc: Computer, query: Path) -> None:
    """Add, search, report, back up, restore and pack."""
    added = pc.laidline("add", IMAGES, "-c", "Papiers déposés 和紙")["added"]
    step(f"add {added} images", added >= 12)
    step("print to a pipe in the code page", rb"\u0141" in pc.run(LAIDLINE, "list"))
    image = rf"{IMAGES}\{query.name}"

    def closest(*options: str) -> list[str]:
        return [match["file"] for match in pc.laidline("search", image, *options)[0]["matches"]]

    found = closest()
    step("search", found[0] == query.name)
    step("search with PyTorch", closest("-m", "triplet")[0] == query.name)
    pc.laidline("report", image, "--out", r"..\Bericht für Łódź.pdf")
    step("write a PDF", pc.path(r"..\Bericht für Łódź.pdf").read_bytes().startswith(b"%PDF"))
    pc.laidline("report", image, "--out", r"..\Bericht für Łódź.docx")
    with zipfile.ZipFile(pc.path(r"..\Bericht für Łódź.docx")) as word:
        step("write a Word report", query.stem in word.read("word/document.xml").decode())
    pc.laidline("backup", r"..\Sicherung ü.zip")
    pc.laidline("restore", r"..\Sicherung ü.zip", "--workspace", DEEP)
    step("back up, and restore to a very long path", closest("--workspace", DEEP) == found)
    pc.laidline("pack", "--out", r"..\Päckchen.laidline")
    elsewhere = ("--workspace", r"..\Kollegin Ж")
    pc.laidline("add", r"..\Päckchen.laidline", *elsewhere)
    step("pack, and add the pack elsewhere", closest(*elsewhere) == found)
    step("check", pc.laidline("check")["ok"])


def use_the_pages(pc: Computer, address: str, query: Path) -> None:
    """Search in Chromium, and start a job in a child process."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.goto(f"{address}search")
        page.locator("input[type=file]").first.set_input_files(query)
        page.wait_for_function("document.querySelector('[data-test-script-state=notRunning]')")
        page.locator('[class*="st-key-matches"] .card').first.wait_for()
        page.screenshot(path=pc.work / "search.png")
        step("search in a browser", not page.get_by_test_id("stException").count())
        page.goto(f"{address}team")
        page.get_by_role("button", name="Back up now").click()
        ended = page.get_by_text(re.compile("^(Done|Failed)$")).first.inner_text()
        page.screenshot(path=pc.work / "job.png")
        step("back up in a job", ended == "Done")


def main(work: Path, images: Path) -> None:
    """Try everything in turn."""
    pc = Computer(work.resolve())
    pc.install_windows()
    pc.unpack(images)
    query = min(pc.path(IMAGES).glob("*.png"))
    shutil.copyfile(max(pc.path(IMAGES).glob("*.png")), query.with_name("zz Łódź.png"))
    with pc.launched() as address:
        step("set up and start by Laidline.bat", address)
        use_the_commands(pc, query)
        use_the_pages(pc, address, query)
    pc.path(r".venv\Lib\site-packages\duckdb\__init__.py").unlink()
    with pc.launched():
        step("mend a half-removed .venv", pc.laidline("list"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Try Laidline under Wine.")
    parser.add_argument("work", type=Path, help="a folder for the pretended computer")
    parser.add_argument("images", type=Path, help="a folder of PNG captures")
    main(**vars(parser.parse_args()))
