"""Start, watch, cancel and resume jobs."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from laidline import device
from laidline.domain.actors import Actor, Role
from laidline.domain.collection import Collection
from laidline.errors import NotAllowedError, NotFoundError
from laidline.jobs.job import Job as Job
from laidline.jobs.job import read_every
from laidline.store.jobs import JobFolder
from laidline.store.workspace import explained
from laidline.workflows.context import Context

KEPT = 30
"""How many finished jobs are remembered."""
LOG_LINES = 200


def _may_see(viewer: Actor, job: Job) -> bool:
    """A job's words may name anything that its starter could see, such as another's model."""
    if viewer.collections is None:
        return True
    return job.actor.collections is not None and job.actor.collections <= viewer.collections


def every(ctx: Context) -> list[Job]:
    """Return the jobs that this person may see, the newest first."""
    return [job for job in read_every(ctx.workspace.files) if _may_see(ctx.actor, job)]


def _named_collections(arguments: Mapping[str, Any]) -> list[str]:
    names = [arguments.get("collection"), *arguments.get("collections", ())]
    return [name for name in names if isinstance(name, str)]


def concerns(job: Job, collection: Collection) -> bool:
    """Return whether a job works on this collection, even if that has been renamed since."""
    if job.collection_keys:
        return collection.key in job.collection_keys
    return collection.name in _named_collections(job.arguments)  # the job itself made it


def may_control(ctx: Context, job: Job) -> bool:
    """Return whether this person may cancel, resume or dismiss a job, and read its log."""
    return ctx.may(Role.OWNER) or job.who == ctx.actor.name


def _mark_starting(folder: JobFolder) -> None:
    folder.log.touch()
    folder.cancel_mark.unlink(missing_ok=True)
    folder.write("status", {"state": "waiting", "queued_at": time.time(), "starting": True})


def _spawn(ctx: Context, folder: JobFolder) -> None:
    """Start a process that outlives the server, and that its Ctrl+C does not reach."""
    device.share_the_cores()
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


def _order(ctx: Context, task: str, title: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    actor = ctx.actor
    named = [ctx.find(name) for name in _named_collections(arguments)]
    return {
        "task": task,
        "title": title,
        "arguments": arguments,
        "collection_keys": [collection.key for collection in named if collection],
        "who": actor.name,
        "role": actor.role,
        "allowed": None if actor.collections is None else sorted(actor.collections),
    }


def _folder(ctx: Context, job: Job) -> JobFolder:
    return JobFolder(ctx.workspace.files.jobs / job.id)


def start(
    ctx: Context, task: str, title: str, arguments: Mapping[str, Any], inputs: Sequence[bytes] = ()
) -> str:
    """Queue a task of `laidline.jobs.tasks`, and return the job's id.

    If the same work is already under way, that job's id is returned instead.
    """
    order = _order(ctx, task, title, arguments)
    with explained(ctx.workspace.root), ctx.workspace.lock("jobs"):
        jobs = every(ctx)
        for job in jobs:
            if job.active and job.task == task and job.arguments == arguments and not inputs:
                return job.id
        finished = [job for job in jobs if job.state == "done"]
        for job in finished[KEPT:]:
            _folder(ctx, job).remove()
        folder = JobFolder.new(ctx.workspace.files)
        for number, content in enumerate(inputs):
            (folder.inputs / str(number)).write_bytes(content)
        _mark_starting(folder)
        folder.write("order", order)
        _spawn(ctx, folder)
    return folder.id


def _controlled(ctx: Context, id: str) -> Job:
    job = next((job for job in every(ctx) if job.id == id), None)
    if job is None or not may_control(ctx, job):
        raise NotAllowedError("Only the owner, or whoever started a job, can do that to it.")
    return job


def cancel(ctx: Context, id: str) -> None:
    """Ask a job to stop at its next report of progress."""
    _folder(ctx, _controlled(ctx, id)).cancel_mark.touch()


def resume(ctx: Context, id: str) -> None:
    """Run a failed or cancelled job again. Every task picks up where it stopped."""
    with explained(ctx.workspace.root), ctx.workspace.lock("jobs"):
        job = _controlled(ctx, id)
        if job.state in ("failed", "cancelled"):
            folder = _folder(ctx, job)
            _mark_starting(folder)
            _spawn(ctx, folder)


def dismiss(ctx: Context, id: str) -> None:
    """Forget a job that has ended."""
    job = _controlled(ctx, id)
    if not job.active:
        _folder(ctx, job).remove()


def result(ctx: Context, id: str) -> Path:
    """Return the file that a finished job left for downloading."""
    path = _folder(ctx, _controlled(ctx, id)).result
    if not path.is_file():
        raise NotFoundError("That job has left nothing to download.")
    return path


def log(ctx: Context, id: str) -> str:
    """Return the end of a job's log. Only the owner gets tracebacks, which name paths."""
    path = _folder(ctx, _controlled(ctx, id)).log
    lines = path.read_text("utf-8", "replace").splitlines()[-LOG_LINES:]
    if not ctx.may(Role.OWNER):
        lines = [line for line in lines if line.startswith("[")]
    return "\n".join(lines)
