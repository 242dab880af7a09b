import time
from dataclasses import replace

import psutil
import pytest

from apps import text
from laidline.domain.actors import OWNER, Role
from laidline.errors import LaidlineError, Remedy
from laidline.jobs import control, tasks
from laidline.jobs.job import OTHERS_AT_ONCE, Job, must_wait
from laidline.workflows.admin import team
from laidline.workflows.collections import manage
from laidline_dashboard import remedies


def wait_for(ctx, id, reached):
    for _ in range(2400):
        job = next(job for job in control.every(ctx) if job.id == id)
        if reached(job):
            return job
        time.sleep(0.05)
    raise AssertionError(job)


def test_jobs_take_turns_and_can_be_killed_resumed_and_cancelled(full, tmp_path):
    with full.workspace.lock("backup"):  # holds the first job at a known point
        backup = {"file": str(tmp_path / "b.zip")}
        first = control.start(full, "backup", "Backing up", backup)
        second = control.start(full, "check", "Checking", {})
        assert control.start(full, "backup", "Backing up", backup) == first
        wait_for(full, first, lambda job: job.state == "running")
        assert control.every(full)[0].state == "waiting"
        control.cancel(full, second)
        assert wait_for(full, second, lambda job: not job.active).state == "cancelled"
        next(each for each in psutil.Process().children() if first in each.cmdline()).kill()
        assert wait_for(full, first, lambda job: not job.active).state == "failed"
    control.resume(full, first)
    assert wait_for(full, first, lambda job: not job.active).message.startswith("Verified 55")
    assert "Backing up" in control.log(full, first)


def running(*names):
    return [
        Job(
            id=str(number),
            task=name,
            title=name,
            arguments={},
            actor=OWNER,
            collection_keys=(),
            state="running",
            queued_at=number,
        )
        for number, name in enumerate(names)
    ]


@pytest.mark.parametrize(
    ("names", "waits"),
    [
        (["map", "methods"], False),
        (["train", "add", "backup", "map", "methods"], False),
        (["train", "add"], False),
        (["add", "frame"], True),
        (["train", "train"], True),
        (["vectors"] * (OTHERS_AT_ONCE + 1), True),
    ],
)
def test_a_short_job_passes_long_ones(names, waits):
    jobs = running(*names)
    assert must_wait(jobs[-1], jobs) == waits
    assert not must_wait(jobs[0], jobs)
    assert not must_wait(jobs[-1], [replace(job, state="done") for job in jobs])


def test_remedies_reach_the_page_in_its_words(full, page, in_process, monkeypatch):
    def fail(run):
        raise LaidlineError("It went wrong.", Remedy.RUN_CHECK)

    def refuse_one(run):
        return ["Mostly fine.", LaidlineError("a.png: no scale.", Remedy.STATE_SCALE)]

    tasks.named("check")
    monkeypatch.setitem(tasks._TASKS, "backup", fail)
    monkeypatch.setitem(tasks._TASKS, "check", refuse_one)
    control.start(full, "backup", "Backing up", {})
    control.start(full, "check", "Checking", {})
    shown = text(page("team"))
    assert f"It went wrong. {remedies.WORDS[Remedy.RUN_CHECK]}" in shown
    assert f"a.png: no scale. {remedies.WORDS[Remedy.STATE_SCALE]}" in shown


def test_a_job_of_a_task_that_no_longer_exists_says_so(ctx, in_process):
    control.start(ctx, "forgotten", "Old work", {})
    (job,) = control.every(ctx)
    assert job.state == "failed" and "earlier Laidline" in job.message


def test_a_job_stays_with_its_collection_through_a_rename(full, in_process):
    control.start(full, "forgotten", "Work", {"collection": "papers"})
    renamed = manage.rename(full, "papers", "renamed")
    namesake = manage.create(full, "papers")
    (job,) = control.every(full)
    assert control.concerns(job, renamed)
    assert not control.concerns(job, namesake)


def test_a_limited_link_sees_only_jobs_that_could_name_nothing_hidden(full, in_process):
    guest = replace(full, actor=team.invite(full, "Guest", Role.VIEWER, ["papers"]).actor)
    control.start(full, "forgotten", "The owner's", {"collection": "papers"})
    control.start(guest, "forgotten", "The guest's", {"collection": "papers"})
    assert [job.title for job in control.every(guest)] == ["The guest's"]
    assert len(control.every(full)) == 2
