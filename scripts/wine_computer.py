"""A Windows computer, pretended by Wine, to which a user named Müller has unpacked Laidline."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
USER = "Müller"
PYTHON = rf"C:\users\{USER}\Python"
"""It lies in the user's own folder, as do the workspace, uv's cache and temporary files."""
LAIDLINE = r".venv\Scripts\laidline.exe"
CODE_PAGE = "cp1252"
PATIENCE_S = 1200
"""The longest that any one program may take. The first start is the slowest."""


def _settings(prefix: Path) -> dict[str, str]:
    """Return the environment of every Windows program."""
    foreign = ("PYTHON", "LAIDLINE", "VIRTUAL_ENV", "SSL_CERT")
    settings = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    if "SSL_CERT_FILE" in os.environ:
        settings["SSL_CERT_FILE"] = f"Z:{os.environ['SSL_CERT_FILE']}"
    return settings | {
        "LC_ALL": "C.UTF-8",
        "USER": USER,
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        # No .NET, browser or debugger. NumPy needs Microsoft's C library, which Python brings.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
        "WINEPATH": rf"{PYTHON};{PYTHON}\Library\bin",
        "KMP_AFFINITY": "disabled",  # or PyTorch asks for a function that Wine lacks
        "UV_PYTHON_DOWNLOADS": "never",
        "STREAMLIT_SERVER_HEADLESS": "true",
    }


class Computer:
    """A Wine prefix with Python and uv on its path, and a copy of this checkout."""

    def __init__(self, work: Path) -> None:
        self.work = work
        self.drive = work / "prefix" / "drive_c"
        self.user = self.drive / "users" / USER
        self.home = self.user / "My papers"
        self.folder = self.home / "laidline (1)"
        self.data = self.user / "AppData" / "Local" / "laidline"
        self.log = work / "launcher.log"
        self.settings = _settings(self.drive.parent)

    def _on_linux(self, *command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=self.work, stdout=subprocess.DEVNULL)

    def install_windows(self) -> None:
        """Make the prefix, unless an earlier run has."""
        python = self.user / "Python"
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

    def unpack(self) -> None:
        """Lay out this checkout afresh. Of an earlier run, only `.venv` stays."""
        shutil.rmtree(self.data, ignore_errors=True)
        for old in [*self.home.iterdir(), *self.folder.iterdir()]:
            if old.is_file():
                old.unlink()
            elif old not in (self.folder, self.folder / ".venv"):
                shutil.rmtree(old)
        tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
        for name in filter(None, tracked.split("\0")):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)

    def path(self, relative: str) -> Path:
        """Return where Linux finds a path that is relative to Laidline's folder."""
        return (self.folder / relative.replace("\\", "/")).resolve()

    def run(self, *command: str) -> str:
        """Run a Windows program, and return its output. Wine needs a pipe for each stream."""
        done = subprocess.run(
            ["wine", *command],
            cwd=self.folder,
            env=self.settings,
            input="",
            capture_output=True,
            encoding=CODE_PAGE,
            errors="replace",
            timeout=PATIENCE_S,
        )
        if done.returncode:
            sys.exit(f"failed  {command}\n{done.stdout}{done.stderr}")
        return done.stdout

    def laidline(self, *arguments: str) -> Any:
        """Run a command of Laidline's, and return its JSON."""
        return json.loads(self.run(LAIDLINE, *arguments, "--json"))

    def said(self) -> str:
        """Return what the launcher's window has shown since it was last started."""
        return self.log.read_text(CODE_PAGE, "replace")

    @contextmanager
    def launched(self) -> Iterator[str]:
        """Start `Laidline.bat`, and give the address that it prints."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.log.write_bytes(b"")
        with subprocess.Popen(
            ["sh", "-c", ': | wine cmd /c Laidline.bat 2>&1 | cat >>"$0"', self.log],
            cwd=self.folder,
            env=self.settings | {"STREAMLIT_SERVER_PORT": str(port)},
        ) as launcher:
            try:
                give_up_at = time.monotonic() + PATIENCE_S
                while not (address := re.search(r"Open: +(\S+)\n", self.said())):
                    if launcher.poll() is not None or time.monotonic() > give_up_at:
                        sys.exit(f"failed  Laidline.bat\n{self.said()}")
                    time.sleep(1)
                yield address[1]
            finally:  # this ends the programs of this prefix alone
                subprocess.run(["wineserver", "-k"], env=self.settings, check=False)
