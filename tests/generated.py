"""A collection with given vectors and a few repeated pictures, made without measuring anything."""

import hashlib
from dataclasses import replace

import numpy as np

from laidline.domain.records import Record
from laidline.methods import registry
from laidline.methods.base import fingerprint
from laidline.methods.signature import SIGNATURE
from laidline.store import collections, contents, vectors
from laidline.workflows.collections import manage


def generated(ctx, name, like, rows, by_method):
    """`rows` are (id, view, fields). Pictures and frame come from the collection `like`."""
    source, files, key = ctx.listing(like), ctx.workspace.files, manage.create(ctx, name).key
    records, samples = {id: Record(id, fields) for id, _, fields in rows}, []
    for number, (id, view, _) in enumerate(rows):
        old = source.samples[number % len(source.samples)]
        window = hashlib.sha256(f"{name}{number}".encode()).hexdigest()[:32]
        for path in (files.window, files.thumbnail):
            path(window).parent.mkdir(exist_ok=True)
            path(window).hardlink_to(path(old.window))
        samples.append(
            replace(
                old, key=0, record=id, file=f"{id}_{view}.png", view=view, window=window, source=""
            )
        )
    with ctx.workspace.writing() as db:
        contents.put_records(db, key, list(records.values()))
        contents.put_samples(db, key, samples)
        columns = replace(source.collection.columns, date="date")
        collections.update(
            db, key, frame=source.collection.frame, fields=tuple(rows[0][2]), columns=columns
        )
        signatures = np.random.default_rng(key).integers(2**16, size=(len(samples), 12))
        windows = [sample.window for sample in samples]
        vectors.save(db, fingerprint(SIGNATURE), windows, signatures.astype(np.float32))
        for method, matrix in by_method.items():
            vectors.save(
                db,
                fingerprint(registry.build(registry.built_in(method))),
                [s.window for s in samples],
                matrix,
            )
