"""The process of one job: wait for its turn, run its task, and say how it went."""

import logging
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from laidline.domain.actors import Actor, Role
from laidline.errors import CancelledError, LaidlineError
from laidline.jobs import control
from laidline.store.files import Files
from laidline.store.jobs import JobFolder
from laidline.workflows.context import Context

REPORT_EVERY_S = 0.3
log = logging.getLogger("laidline.job")


class Reporter:
    """The job's `Progress`. It is also where a cancel takes effect."""

    def __init__(self, folder: JobFolder, files: Files) -> None:
        self._in_use, self._rested = files.in_use, time.monotonic()
        self.folder, self.queued_at = folder, folder.read("status")["queued_at"]
        self._stage, self._began, self._done_then, self._reported = "", 0.0, 0, 0.0

    def say(self, state: control.State, **status: Any) -> None:
        self.folder.write("status", {"state": state, "queued_at": self.queued_at, **status})

    def check_cancel(self) -> None:
        if self.folder.cancel_mark.exists():
            raise CancelledError("Cancelled. What it had done is kept.")

    def _give_way(self) -> None:
        """Rest while someone is using a page, for up to three quarters of the time.

        Not by a low priority: a job starved while it holds the database would stall every page.
        """
        until = time.monotonic() + min(3 * (time.monotonic() - self._rested), 5)
        with suppress(FileNotFoundError):
            while time.monotonic() < until and time.time() - self._in_use.stat().st_mtime < 2:
                time.sleep(0.1)
        self._rested = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.check_cancel()
        self._give_way()
        now = time.monotonic()
        if stage != self._stage:
            log.info(stage)
            self._stage, self._began, self._done_then, self._reported = stage, now, done, 0.0
        if now - self._reported > REPORT_EVERY_S:
            steps = done - self._done_then
            left = (now - self._began) / steps * (total - done) if steps > 0 else None
            with suppress(PermissionError):  # Windows, while a page reads the file
                self.say("running", stage=stage, done=done, total=total, seconds_left=left)
            self._reported = now


def _others_are_ahead(files: Files, own: JobFolder, queued_at: float) -> bool:
    for folder in JobFolder.every(files):
        with suppress(FileNotFoundError):
            if (
                folder.id != own.id
                and (job := control.read(folder)).active
                and job.queued_at < queued_at
            ):
                return True
    return False


def run(root: Path, id: str) -> None:
    files = Files(root)
    folder = JobFolder(files.jobs / id)
    with folder.life:
        order, reporter = folder.read("order"), Reporter(folder, files)
        try:
            reporter.say("waiting")
            while _others_are_ahead(files, folder, reporter.queued_at):
                reporter.check_cancel()
                time.sleep(0.5)
            reporter.say("running", stage="Starting")
            reporter.check_cancel()
            from laidline.jobs.tasks import Run, named

            allowed = None if order["allowed"] is None else frozenset(order["allowed"])
            ctx = Context.open(root, Actor(order["who"], Role(order["role"]), allowed))
            message, *details = named(order["task"])(
                Run(ctx, reporter, folder.inputs), **order["arguments"]
            )
        except LaidlineError as error:
            log.info(error)
            reporter.say(
                "cancelled" if isinstance(error, CancelledError) else "failed", message=str(error)
            )
        except Exception:
            log.exception("An unexpected fault")
            reporter.say(
                "failed", message="An unexpected fault stopped it. The log has the details."
            )
        else:
            for line in (message, *details):
                log.info(line)
            reporter.say("done", message=message, details=details)
            folder.drop_inputs()


if __name__ == "__main__":
    logging.basicConfig(format="[%(asctime)s] %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    run(Path(sys.argv[1]), sys.argv[2])
