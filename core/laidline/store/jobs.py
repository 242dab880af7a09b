"""A job's folder. Pages poll it, so it stays out of the database and off its lock."""

import json
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from laidline.store.files import Files, replacing


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name
        self.log = path / "log.txt"
        self.inputs = path / "inputs"
        self.cancel_mark = path / "cancel"
        self.life = FileLock(path / "alive.lock")
        """Held by the job's process, and freed by the system however that process ends."""

    @classmethod
    def new(cls, files: Files) -> "JobFolder":
        folder = cls(files.jobs / str(time.time_ns()))
        folder.inputs.mkdir(parents=True)
        return folder

    @classmethod
    def every(cls, files: Files) -> list["JobFolder"]:
        return [cls(path.parent) for path in sorted(files.jobs.glob("*/order.json"))]

    def is_alive(self) -> bool:
        try:
            with self.life.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def write(self, name: str, value: Mapping[str, Any]) -> None:
        with replacing(self.path / f"{name}.json") as file:
            file.write(json.dumps(value).encode())

    def read(self, name: str) -> dict[str, Any]:
        return dict(json.loads((self.path / f"{name}.json").read_bytes()))

    def drop_inputs(self) -> None:
        shutil.rmtree(self.inputs, ignore_errors=True)

    def remove(self) -> None:
        (self.path / "order.json").unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)
