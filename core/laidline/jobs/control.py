"""Start, watch, cancel and resume jobs."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from laidline.domain.actors import Role
from laidline.errors import NotAllowedError
from laidline.store.jobs import JobFolder
from laidline.store.workspace import explained
from laidline.workflows.context import Context

State = Literal["waiting", "running", "done", "failed", "cancelled"]

STARTING_S = 30
"""How long a new process may take to show that it is alive."""
KEPT = 30


@dataclass(frozen=True)
class Job:
    id: str
    task: str
    title: str
    arguments: Mapping[str, Any]
    who: str
    state: State
    queued_at: float
    stage: str = ""
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    message: str = ""
    details: Sequence[str] = ()
    """What was refused, and other things that the user should read."""

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


def read(folder: JobFolder) -> Job:
    order, status = folder.read("order"), folder.read("status")
    starting = status.pop("starting", False) and time.time() - status["queued_at"] < STARTING_S
    if status["state"] in ("waiting", "running") and not starting and not folder.is_alive():
        status = folder.read("status")  # it may have finished since the first look
        if status["state"] in ("waiting", "running"):
            message = "It stopped before it finished. What it had done is kept."
            status = {"state": "failed", "queued_at": status["queued_at"], "message": message}
    return Job(folder.id, order["task"], order["title"], order["arguments"], order["who"], **status)


def every(ctx: Context) -> list[Job]:
    """The jobs that this person may see, newest first."""
    jobs = []
    for folder in reversed(JobFolder.every(ctx.workspace.files)):
        with suppress(FileNotFoundError):  # dismissed meanwhile
            job = read(folder)
            names = job.arguments.get("collections", [job.arguments.get("collection")])
            if ctx.actor.collections is None or all(name and ctx.find(name) for name in names):
                jobs.append(job)
    return jobs


def note_use(ctx: Context) -> None:
    """Tell the running job that a person is waiting, so that it gives way."""
    with suppress(OSError):
        ctx.workspace.files.in_use.touch()


def _spawn(ctx: Context, folder: JobFolder) -> None:
    folder.cancel_mark.unlink(missing_ok=True)
    folder.write("status", {"state": "waiting", "queued_at": time.time(), "starting": True})
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        apart = {"creationflags": flags}
    with folder.log.open("ab") as log:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "laidline.jobs.child", str(ctx.workspace.root), folder.id],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env={**os.environ, "PYTHONUTF8": "1"},
            **apart,
        )
    threading.Thread(target=child.wait, daemon=True).start()


def start(
    ctx: Context, task: str, title: str, arguments: Mapping[str, Any], inputs: Sequence[bytes] = ()
) -> str:
    """Queue a task from `laidline.jobs.tasks`, unless the same work is already under way."""
    with explained(ctx.workspace.root), ctx.workspace.lock("jobs"):
        jobs = every(ctx)
        for job in jobs:
            if job.active and (job.task, job.arguments) == (task, arguments) and not inputs:
                return job.id
        for job in [job for job in jobs if job.state == "done"][KEPT:]:
            JobFolder(ctx.workspace.files.jobs / job.id).remove()
        folder, actor = JobFolder.new(ctx.workspace.files), ctx.actor
        for number, content in enumerate(inputs):
            (folder.inputs / str(number)).write_bytes(content)
        folder.write("status", {"state": "waiting", "queued_at": time.time(), "starting": True})
        allowed = None if actor.collections is None else sorted(actor.collections)
        order = {"task": task, "title": title, "arguments": arguments}
        folder.write("order", {**order, "who": actor.name, "role": actor.role, "allowed": allowed})
        _spawn(ctx, folder)
    return folder.id


def _own(ctx: Context, id: str) -> tuple[JobFolder, Job]:
    job = next((job for job in every(ctx) if job.id == id), None)
    if job is None or not (ctx.may(Role.OWNER) or job.who == ctx.actor.name):
        raise NotAllowedError("Only the owner, or whoever started a job, can do that to it.")
    return JobFolder(ctx.workspace.files.jobs / id), job


def cancel(ctx: Context, id: str) -> None:
    _own(ctx, id)[0].cancel_mark.touch()


def resume(ctx: Context, id: str) -> None:
    """Every task picks up where it stopped when it is run again."""
    with ctx.workspace.lock("jobs"):
        folder, job = _own(ctx, id)
        if job.state in ("failed", "cancelled"):
            _spawn(ctx, folder)


def dismiss(ctx: Context, id: str) -> None:
    folder, job = _own(ctx, id)
    if not job.active:
        folder.remove()


def log(ctx: Context, id: str) -> str:
    """The end of the log. It may name paths on the server."""
    folder, _ = _own(ctx, id)
    lines = folder.log.read_text("utf-8", "replace").splitlines()[-200:]
    return "\n".join(line for line in lines if ctx.may(Role.OWNER) or line.startswith("["))
