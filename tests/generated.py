"""A collection with given vectors and a few repeated pictures, made without measuring anything."""

import hashlib
from dataclasses import replace

import numpy as np

from laidline.domain.records import Record
from laidline.methods import registry
from laidline.methods.base import fingerprint
from laidline.store import collections, contents, vectors
from laidline.workflows.collections import manage
from laidline.workflows.measuring import captures, twins
from laidline.workflows.measuring.vectors import key_of, matrix_of


def _twin(files, sample, name, id, view):
    """Return a sample that passes for another image, and shares the first one's files."""
    sha256 = hashlib.sha256(name.encode()).hexdigest()
    window = sha256[:32]
    area = sample.area and sha256[32:]
    for path, old, new in (
        (files.window, sample.window, window),
        *([(files.window, sample.area, area)] if area else []),
        (files.thumbnail, sample.window, window),
        (files.original, sample.sha256, sha256),
    ):
        path(new).parent.mkdir(exist_ok=True)
        path(new).hardlink_to(path(old))
    file = f"{id}_{view}.png"
    return replace(
        sample,
        key=0,
        record=id,
        file=file,
        view=view,
        sha256=sha256,
        window=window,
        area=area,
        source="",
    )


def generated(ctx, name, like, rows, by_method):
    """`rows` are (id, view, fields). Pictures and frame come from the collection `like`."""
    source = ctx.listing(like)
    key = manage.create(ctx, name).key
    records = {id: Record(id, fields) for id, _, fields in rows}
    samples = [
        _twin(ctx.workspace.files, source.samples[n % len(source.samples)], f"{name}{n}", id, view)
        for n, (id, view, _) in enumerate(rows)
    ]
    windows = [sample.window for sample in samples]
    relief = matrix_of(ctx, source, twins.finder())
    unrelated = relief[np.arange(len(samples)) % len(relief)]
    unrelated[:, :217] = np.random.default_rng(key).normal(size=(len(samples), 217))
    measures = matrix_of(ctx, source, captures.measurer())
    with ctx.workspace.writing() as db:
        repeated = measures[np.arange(len(samples)) % len(measures)]
        vectors.save(db, fingerprint(captures.measurer()), windows, repeated)
        contents.put_records(db, key, list(records.values()))
        contents.put_samples(db, key, samples)
        columns = replace(source.collection.columns, date="date")
        frame = source.collection.frame
        collections.update(db, key, frame=frame, fields=tuple(rows[0][2]), columns=columns)
        for method, matrix in {"relief": unrelated, **by_method}.items():
            built = registry.build(registry.built_in(method))
            vectors.save(db, fingerprint(built), [key_of(s, built) for s in samples], matrix)
