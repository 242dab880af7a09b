"""What is known of a job, and when its turn comes."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from laidline.domain.actors import Actor, Role
from laidline.errors import Remedy
from laidline.store.files import Files
from laidline.store.jobs import JobFolder

State = Literal["waiting", "running", "done", "failed", "cancelled"]

ACTIVE = ("waiting", "running")
STARTING_S = 30
"""How long a new process may take to show that it is alive."""
QUEUES = (("add", "unpack", "frame", "demo"), ("train",), ("backup", "check", "pack"))
"""Long work. The tasks of one queue run one at a time, in the order in which they were started."""
OTHERS_AT_ONCE = 3
"""Someone is waiting for each of the other tasks, so they pass the queues and one another."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """One job as it was when it was read."""

    id: str
    task: str
    title: str
    arguments: Mapping[str, Any]
    actor: Actor
    collection_keys: Sequence[int]
    """Of the collections that its arguments named when it was started."""
    state: State
    queued_at: float
    stage: str = ""
    done: int = 0
    total: int = 0
    seconds_left: float | None = None
    message: str = ""
    remedy: Remedy | None = None
    """What the user can do about `message`."""
    details: Sequence[str] = ()
    """What was refused, and other things that the user should read."""
    detail_remedies: Sequence[Remedy | None] = ()
    """One for each of the details."""

    @property
    def who(self) -> str:
        """The name of the person who started it."""
        return self.actor.name

    @property
    def active(self) -> bool:
        """Whether it is waiting or running."""
        return self.state in ACTIVE


def _status(folder: JobFolder) -> dict[str, Any]:
    """Return the stored status, or a failure if the process has gone without leaving word."""
    status = folder.read("status")
    is_starting = status.pop("starting", False) and time.time() - status["queued_at"] < STARTING_S
    if status["state"] not in ACTIVE or is_starting or folder.is_alive():
        return status
    status = folder.read("status")  # it may have finished since the first look
    if status["state"] not in ACTIVE:
        return status
    message = "It stopped before it finished. What it had done is kept."
    return {"state": "failed", "queued_at": status["queued_at"], "message": message}


def _remedy(name: str | None) -> Remedy | None:
    return Remedy(name) if name else None


def read(folder: JobFolder) -> Job:
    """Return the job in a folder."""
    order = folder.read("order")
    status = _status(folder)
    status["remedy"] = _remedy(status.get("remedy"))
    remedies = status.get("detail_remedies") or [None for _ in status.get("details", ())]
    status["detail_remedies"] = [_remedy(name) for name in remedies]
    allowed = None if order["allowed"] is None else frozenset(order["allowed"])
    return Job(
        id=folder.id,
        task=order["task"],
        title=order["title"],
        arguments=order["arguments"],
        actor=Actor(order["who"], Role(order["role"]), allowed),
        collection_keys=order.get("collection_keys", ()),
        **status,
    )


def read_every(files: Files) -> list[Job]:
    """Return all of a workspace's jobs, the newest first."""
    jobs = []
    for folder in reversed(JobFolder.every(files)):
        with suppress(FileNotFoundError):  # dismissed meanwhile
            jobs.append(read(folder))
    return jobs


def _queue_of(job: Job) -> tuple[str, ...] | None:
    return next((queue for queue in QUEUES if job.task in queue), None)


def must_wait(job: Job, jobs: Sequence[Job]) -> bool:
    """Return whether earlier jobs still fill the places that this one could take."""
    queue = _queue_of(job)
    ahead = [
        other
        for other in jobs
        if other.active
        and _queue_of(other) == queue
        and (other.queued_at, other.id) < (job.queued_at, job.id)
    ]
    places = OTHERS_AT_ONCE if queue is None else 1
    return len(ahead) >= places
