"""A job's folder. Pages poll it, so it stays out of the database and off its lock."""

import json
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from laidline.store.files import Files, patiently, remove, replacing


class JobFolder:
    """The order, status, log and uploads of one job."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.log = path / "log.txt"
        self.inputs = path / "inputs"
        self.result = path / "result"
        self.cancel_mark = path / "cancel"
        self.life = FileLock(path / "alive.lock")
        """Held by the job's process, and freed by the system however that process ends."""

    @classmethod
    def new(cls, files: Files) -> "JobFolder":
        """Make the folder of a new job. Hold the lock on jobs."""
        number = time.time_ns()
        while (files.jobs / str(number)).exists():  # the clock of Windows moves in steps
            number += 1
        folder = cls(files.jobs / str(number))
        folder.inputs.mkdir(parents=True)
        return folder

    @classmethod
    def every(cls, files: Files) -> list["JobFolder"]:
        """Return the folder of every job, the oldest first."""
        return [cls(path.parent) for path in sorted(files.jobs.glob("*/order.json"))]

    def is_alive(self) -> bool:
        """Return whether the job's process is running."""
        try:
            with self.life.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def write(self, name: str, value: Mapping[str, Any]) -> None:
        """Replace the job's "order" or its "status"."""
        with replacing(self.path / f"{name}.json") as file:
            file.write(json.dumps(value).encode())

    def read(self, name: str) -> dict[str, Any]:
        """Return the job's "order" or its "status"."""
        return dict(json.loads(patiently((self.path / f"{name}.json").read_bytes)))

    def drop_inputs(self) -> None:
        """Remove the uploads, once the job has no more need of them."""
        shutil.rmtree(self.inputs, ignore_errors=True)

    def remove(self) -> None:
        """Forget the job. The order goes first, so that no reader finds half a job."""
        remove(self.path / "order.json")
        shutil.rmtree(self.path, ignore_errors=True)
