"""Read a collection into memory, once for each revision.

A tab that is left open keeps the snapshot that it was drawn from. A new snapshot therefore shares
every unchanged record and sample with one that is still in use, or each tab would cost a copy.
"""

from threading import Lock
from weakref import WeakValueDictionary

from laidline.cache import Version, current, derived
from laidline.domain.listing import Listing
from laidline.domain.records import Record, Sample
from laidline.store import collections, contents
from laidline.store.workspace import Workspace

_in_use: WeakValueDictionary[Version, Listing] = WeakValueDictionary()
_lock = Lock()


def _latest_in_use(version: Version) -> Listing | None:
    """Return the snapshot of the same collection that was read last, of those that are left."""
    with _lock:
        earlier = [each for at, each in _in_use.items() if at.subject == version.subject]
    return earlier[-1] if earlier else None


def _shared_record(record: Record, earlier: Listing | None) -> Record:
    if earlier is None or record.id not in earlier.records:
        return record
    known = earlier.records[record.id]
    return known if known == record else record


def _shared_sample(sample: Sample, earlier: Listing | None) -> Sample:
    if earlier is None or not earlier.has(sample.key):
        return sample
    known = earlier.samples[earlier.position(sample.key)]
    return known if known == sample else sample


@derived
def listing(workspace: Workspace, key: int, version: Version) -> Listing:
    """Return the collection with this key, which is at `version`."""
    with workspace.reading() as db:
        collection = collections.get(db, key)
        record_rows, sample_rows = contents.rows(db, key)
    earlier = _latest_in_use(version)
    records = [_shared_record(contents.record_from(row), earlier) for row in record_rows]
    samples = [_shared_sample(contents.sample_from(row), earlier) for row in sample_rows]
    snapshot = Listing(collection, records, samples, subject=version.subject)
    current(snapshot.images_version.subject, snapshot.images_version.revision)
    with _lock:
        _in_use[version] = snapshot
    return snapshot
