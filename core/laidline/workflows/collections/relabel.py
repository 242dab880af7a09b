"""Find records whose sides or orientations seem swapped, and relabel them on request."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from laidline.analysis import matching
from laidline.domain.actors import Role
from laidline.progress import Progress, silent
from laidline.store import collections, contents, history
from laidline.workflows.collections import reframe
from laidline.workflows.context import Context
from laidline.workflows.measuring.spaces import Space


def suggested_swaps(space: Space, progress: Progress = silent) -> dict[str, dict[int, str]]:
    """For each such record, the view that each of its samples would rather be."""
    listing, layout, found = space.listing, space.layout, {}
    for done, (id, own) in enumerate(listing.samples_of.items(), 1):
        at = np.array([listing.position(sample.key) for sample in own])
        distances = (
            np.where(layout.sheets == layout.sheets[at[0]], np.nan, space.rows(at))
            if len(own) > 1
            else None
        )
        if distances is not None and (
            better := matching.better_views(distances, [s.view for s in own], layout, trusted=False)
        ):
            found[id] = {s.key: view for s, view in zip(own, better, strict=True) if view != s.view}
        progress("Trying other orders of views", done, len(listing.samples_of))
    return found


def relabel(ctx: Context, collection: str, views: Mapping[int, str]) -> None:
    ctx.require(Role.EDITOR, "relabel views")
    with reframe.changing(ctx, collection) as listing, ctx.workspace.writing() as db:
        key = listing.collection.key
        old = [listing.samples[listing.position(sample)] for sample in views]
        contents.put_samples(
            db, key, [replace(s, view=views[s.key], view_set_by_hand=True) for s in old]
        )
        collections.update(db, key)
        for sample in old:
            history.note(
                db,
                ctx.actor.name,
                key,
                f"Relabelled {sample.file} as {views[sample.key]}",
                [sample.record],
            )
