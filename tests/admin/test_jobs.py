import time
from dataclasses import asdict

import psutil

from laidline.jobs import control
from laidline.workflows.collections.adding.request import Options
from support import sheets


def wait_for(ctx, id, reached):
    for _ in range(2400):
        job = next(job for job in control.every(ctx) if job.id == id)
        if reached(job):
            return job
        time.sleep(0.05)
    raise AssertionError(job)


def start_adding(ctx, folder, name="papers"):
    arguments = {
        "paths": [str(folder)],
        "uploads": [],
        "catalogue": None,
        "options": asdict(Options()),
    }
    return control.start(ctx, "add", "Adding", {"collection": name, **arguments})


def test_a_killed_job_shows_as_failed_and_resumes(ctx, tmp_path):
    with ctx.workspace.lock("images"):  # holds the job at a known point
        id = start_adding(ctx, sheets(tmp_path / "in"))
        wait_for(ctx, id, lambda job: job.state == "running")
        next(child for child in psutil.Process().children() if id in child.cmdline()).kill()
        assert wait_for(ctx, id, lambda job: not job.active).state == "failed"
    control.resume(ctx, id)
    assert wait_for(ctx, id, lambda job: not job.active).message.startswith("Added 18 images")
    assert "Adding images" in control.log(ctx, id)


def test_jobs_take_turns_and_can_be_cancelled(ctx, six_sheets):
    with ctx.workspace.lock("images"):
        first, second = start_adding(ctx, six_sheets), start_adding(ctx, six_sheets, "other")
        assert start_adding(ctx, six_sheets) == first
        wait_for(ctx, first, lambda job: job.state == "running")
        assert control.every(ctx)[0].state == "waiting"
        control.cancel(ctx, first)
    assert wait_for(ctx, first, lambda job: not job.active).state == "cancelled"
    assert wait_for(ctx, second, lambda job: not job.active).state == "done"
    assert [collection.name for collection in ctx.collections()] == ["other"]


def test_a_job_that_fails_says_why(ctx):
    id = control.start(ctx, "vectors", "Measuring", {"collection": "none", "method": "relief"})
    assert 'no collection "none"' in wait_for(ctx, id, lambda job: job.state == "failed").message
