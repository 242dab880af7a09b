"""People come first: jobs rest, searches take turns, and a change is read before anyone asks."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from laidline.errors import CancelledError, LaidlineError
from laidline.jobs import pace
from laidline.store.workspace import WAITING
from laidline.workflows.admin import warm_caches
from laidline.workflows.collections import manage
from laidline_dashboard import turns


class Clock:
    """Stands in for the `time` module, and moves only when it is told to."""

    now = 1_000_000.0
    used = 0.0

    def time(self):
        return self.now

    def monotonic(self):
        return self.now

    def process_time(self):
        return self.used

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pace, "time", Clock())
    monkeypatch.setattr(pace.os, "cpu_count", lambda: 2)
    return pace.time


def rest_after(used_s, pacer, clock):
    clock.used += used_s
    began = clock.now
    pacer.give_way()
    return pytest.approx(clock.now - began, abs=0.06)


def test_a_job_rests_for_the_work_of_all_its_threads_but_only_while_someone_waits(ctx, clock):
    files = ctx.workspace.files
    pacer = pace.Pacer(files)
    assert rest_after(3, pacer, clock) == 0
    with pace.someone_waiting(files):
        assert rest_after(0.4, pacer, clock) == 2
        assert rest_after(0, pacer, clock) == 0
        assert rest_after(60, pacer, clock) == pace.LONGEST_REST_S
    assert rest_after(60, pacer, clock) == pace.AFTER_A_PAGE_S
    assert rest_after(60, pacer, clock) == 0


def test_a_quick_page_does_not_end_the_quiet_for_a_slow_one_and_no_page_stops_a_job(ctx, clock):
    files = ctx.workspace.files
    with pace.someone_waiting(files):
        with pace.someone_waiting(files):
            pass
        clock.sleep(pace.LONGEST_PAGE_S - 1)
        assert pace.idle_for_s(files) < 0
        clock.sleep(2)
        assert pace.idle_for_s(files) > 0


def test_a_search_runs_on_a_cores_thread_or_after_a_long_wait_on_its_own(monkeypatch):
    free_the_core = threading.Event()
    with ThreadPoolExecutor(1) as one_core:
        monkeypatch.setattr(turns, "_cores", one_core)
        assert turns.in_turn(threading.get_ident) != threading.get_ident()
        with pytest.raises(ValueError, match="not a number"):
            turns.in_turn(int, "not a number")
        one_core.submit(free_the_core.wait)
        monkeypatch.setattr(turns, "LONGEST_WAIT_S", 0)
        threads_used = []
        turns.in_turn(lambda: threads_used.append(threading.get_ident()))
        free_the_core.set()
    assert threads_used == [threading.get_ident()]


def test_a_wait_for_another_import_is_shown_until_it_ends(ctx):
    said = []
    with ExitStack() as other_import:
        other_import.enter_context(ctx.workspace.changing_images())

        def progress(*report):
            said.append(report)
            other_import.close()

        with ctx.workspace.changing_images(progress):
            assert said == [(WAITING, 0, 1), (WAITING, 1, 1)]


def test_a_wait_for_another_import_can_be_cancelled_or_given_up(ctx):
    def cancel(*_):
        raise CancelledError("Cancelled.")

    workspace = ctx.workspace
    with workspace.changing_images():
        with pytest.raises(CancelledError), workspace.changing_images(cancel):
            pass
        with pytest.raises(LaidlineError, match="busy"), workspace.changing_images(wait_s=0):
            pass


def test_a_collection_is_warmed_at_first_and_again_only_after_it_changes(full, monkeypatch):
    warmed = []

    def warm_up(_ctx, name):
        warmed.append(name)
        return True

    monkeypatch.setattr(warm_caches, "warm_up", warm_up)
    warmer = warm_caches.Warmer(full)
    warmer.catch_up()
    warmer.catch_up()
    assert warmed == ["papers"]
    manage.rename(full, "papers", "references")
    warmer.catch_up()
    assert warmed == ["papers", "references"]


def test_a_collection_that_was_not_yet_measured_is_warmed_once_it_is(full, monkeypatch):
    searched = []
    monkeypatch.setattr(warm_caches.search, "finding_for", lambda *query: searched.append(query))
    warmer = warm_caches.Warmer(full)
    monkeypatch.setattr(warm_caches.spaces, "is_ready", lambda *_: False)
    warmer.catch_up()
    assert not searched
    monkeypatch.setattr(warm_caches.spaces, "is_ready", lambda *_: True)
    warmer.catch_up()
    warmer.catch_up()
    assert len(searched) == 1
