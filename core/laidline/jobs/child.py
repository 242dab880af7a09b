"""The process of one job: wait for its turn, run its task, and say how it went."""

import logging
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from laidline import device
from laidline.errors import CancelledError, LaidlineError, Remedy
from laidline.jobs.job import Job, State, must_wait, read, read_every
from laidline.jobs.pace import Pacer
from laidline.jobs.tasks import Line, Run, named
from laidline.store.files import Files
from laidline.store.jobs import JobFolder
from laidline.store.workspace import Folder, Workspace
from laidline.workflows.context import Context

REPORT_EVERY_S = 0.3
LOOK_FOR_TURN_EVERY_S = 0.25

log = logging.getLogger("laidline.job")


class Reporter:
    """The job's `Progress`. It is also where a cancel takes effect."""

    def __init__(self, folder: JobFolder, files: Files, job: Job) -> None:
        self._folder = folder
        self._pacer = Pacer(files)
        self._queued_at = job.queued_at
        self._reported_at = 0.0
        self._stage = ""
        self._stage_began_at = 0.0
        self._done_at_beginning = 0

    def say(self, state: State, **status: Any) -> None:
        """Write the job's state, and any other fields of `Job`, for the pages to read."""
        self._folder.write("status", {"state": state, "queued_at": self._queued_at, **status})

    def check_cancel(self) -> None:
        """Raise `CancelledError` if someone has asked the job to stop."""
        if self._folder.cancel_mark.exists():
            raise CancelledError("Cancelled. What it had done is kept.")

    def give_way(self) -> None:
        """Rest while people wait for their pages, and stop if the job has been cancelled."""
        self._pacer.give_way()
        self.check_cancel()

    def _seconds_left(self, done: int, total: int) -> float | None:
        steps = done - self._done_at_beginning
        if steps <= 0:
            return None
        return (time.monotonic() - self._stage_began_at) / steps * (total - done)

    def __call__(self, stage: str, done: int, total: int) -> None:
        """Report progress, after giving way to people and to a cancel."""
        self.give_way()
        now = time.monotonic()
        if stage != self._stage:
            log.info(stage)
            self._stage = stage
            self._stage_began_at = now
            self._done_at_beginning = done
        elif now - self._reported_at < REPORT_EVERY_S:
            return
        seconds_left = self._seconds_left(done, total)
        with suppress(PermissionError):  # a report that is missed must not end the work
            self.say("running", stage=stage, done=done, total=total, seconds_left=seconds_left)
        self._reported_at = now


def _remedy_of(line: Line) -> Remedy | None:
    return line.remedy if isinstance(line, LaidlineError) else None


def _finish(reporter: Reporter, state: State, lines: Sequence[Line]) -> None:
    for line in lines:
        log.info(line)
    summary, *details = lines
    reporter.say(
        state,
        message=str(summary),
        remedy=_remedy_of(summary),
        details=[str(line) for line in details],
        detail_remedies=[_remedy_of(line) for line in details],
    )


def _await_turn(reporter: Reporter, job: Job, files: Files) -> None:
    reporter.say("waiting")
    while must_wait(job, read_every(files)):
        reporter.check_cancel()
        time.sleep(LOOK_FOR_TURN_EVERY_S)
    reporter.say("running", stage="Starting")
    reporter.give_way()


def _work(run: Run, job: Job) -> Sequence[Line]:
    from laidline.workflows.measuring import old_cuts

    if job.task not in ("backup", "check", "reread"):  # these see to an upgrade themselves
        old_cuts.catch_up(run.ctx, run.progress)
    lines = named(job.task)(run, **job.arguments)
    notice = device.notice()
    return [*lines, notice] if notice else lines


def run(root: Path, id: str) -> None:
    """Do the job with this id, in the workspace at `root`."""
    files = Folder(root, create=False).files
    folder = JobFolder(files.jobs / id)
    with folder.life:
        job = read(folder)
        reporter = Reporter(folder, files, job)
        try:
            _await_turn(reporter, job, files)
            ctx = Context(Workspace(root, create=False), job.actor)
            lines = _work(Run(ctx, reporter, folder.inputs), job)
        except CancelledError as error:
            _finish(reporter, "cancelled", [error])
        except LaidlineError as error:
            _finish(reporter, "failed", [error])
        except Exception:
            log.exception("An unexpected fault")
            reporter.say(
                "failed", message="An unexpected fault stopped it. The log has the details."
            )
        else:
            _finish(reporter, "done", lines)
            folder.drop_inputs()


if __name__ == "__main__":
    logging.basicConfig(format="[%(asctime)s] %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    run(Path(sys.argv[1]), sys.argv[2])
