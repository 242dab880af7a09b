import gc
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from laidline import cache
from laidline.cache import current, derived
from laidline.domain.filters import Filters
from laidline.store import contents
from laidline.workflows.collections import deletion, edit, reframe
from laidline.workflows.measuring import spaces
from support import add, write_files


def test_equal_arguments_are_computed_once_and_unequal_ones_never_confused():
    calls = []

    @derived
    def total(numbers, filters=None, progress=None):
        calls.append(numbers)
        return numbers.sum()

    assert total(np.arange(3), progress=print) == total(np.arange(3), None) == 3
    assert len(calls) == 1
    assert total(np.arange(4)) == 6
    total(np.arange(3), Filters(values={"maker": ["A"]}))
    total(np.arange(3), Filters(values={"maker": ["B"]}))
    assert len(calls) == 4


def test_a_newer_version_drops_all_that_was_derived_from_the_older():
    @derived
    def matrix(version):
        return np.zeros(10)

    subject = object()
    other = matrix(current(object(), 1))
    old = weakref.ref(matrix(current(subject, 1)))
    kept = weakref.ref(other)
    del other
    assert old() is not None
    current(subject, 2)
    assert old() is None
    assert kept() is not None


def test_the_cache_stays_within_its_budget():
    @derived
    def large(number):
        return np.broadcast_to(np.uint8(number), cache.BUDGET_BYTES // 3)

    first = weakref.ref(large(0))
    for number in range(1, 5):
        large(number)
    assert cache.held_bytes() <= cache.BUDGET_BYTES
    assert first() is None


def test_a_failure_is_not_remembered():
    answers = iter([0, 2])

    @derived
    def inverse():
        return 1 / next(answers)

    with pytest.raises(ZeroDivisionError):
        inverse()
    assert inverse() == 0.5


def test_readers_who_come_together_share_one_computation():
    together = Barrier(4)

    @derived
    def made():
        return object()

    def read(_):
        together.wait()
        return made()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(read, range(4)))) == 1


def test_an_edit_keeps_the_vectors_and_an_import_frees_the_old_snapshot(full, tmp_path):
    before = spaces.space(full, "papers")
    edit.edit(full, "papers", before.listing.records["p0-0"], {"maker": "Another"})
    after = spaces.space(full, "papers")
    assert after.vectors is before.vectors
    assert before.listing.records["p0-0"].fields["maker"] == "Maker A"
    assert after.listing.records["p0-0"].fields["maker"] == "Another"

    old = [weakref.ref(each) for each in (before.listing, after.listing, after.vectors)]
    del before, after
    add(full, write_files(tmp_path / "more", {"new.png": 9}))
    assert len(spaces.space(full, "papers").vectors) == 19
    gc.collect()
    assert [each() for each in old] == [None, None, None]


def test_a_snapshot_shares_what_is_unchanged_with_one_that_a_tab_still_holds(full):
    held = full.listing("papers")
    for maker in ("One", "Another"):  # nothing holds the snapshot between these two
        edit.edit(full, "papers", full.listing("papers").records["p0-0"], {"maker": maker})
    latest = full.listing("papers")
    assert [id for id in held.records if latest.records[id] is not held.records[id]] == ["p0-0"]
    assert all(new is old for new, old in zip(latest.samples, held.samples, strict=True))


def test_shared_snapshots_each_show_what_was_stored_when_they_were_read(full):
    rng = random.Random(0)
    changes = [
        lambda item: edit.edit(full, "papers", item.record, {"maker": rng.choice("AB")}),
        lambda item: reframe.move_window(full, "papers", item.sample.key, (0, 0)),
        lambda item: deletion.delete(full, "papers", ids=[item.record.id]),
    ]
    held = []
    for change in changes * 4:
        change(rng.choice(full.listing("papers").items))
        listing = full.listing("papers")
        with full.workspace.reading() as db:
            held.append((listing, *contents.rows(db, listing.collection.key)))
    for listing, record_rows, sample_rows in held:
        assert list(listing.records.values()) == list(map(contents.record_from, record_rows))
        assert set(listing.samples) == set(map(contents.sample_from, sample_rows))
