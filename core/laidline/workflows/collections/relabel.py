"""Find records whose sides or orientations seem swapped, and relabel them on request."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from laidline.domain.actors import Role
from laidline.identify.views import better_views
from laidline.progress import Progress, silent
from laidline.store import collections, contents, history
from laidline.workflows.collections import reframe
from laidline.workflows.context import Context
from laidline.workflows.measuring.spaces import Space


def _better_views(space: Space, id: str) -> dict[int, str]:
    """Return the view that each sample of a record would rather be, where that is another."""
    samples = space.listing.samples_of[id]
    if len(samples) < 2:
        return {}
    positions = np.array([space.listing.position(sample.key) for sample in samples])
    layout = space.layout
    is_own = layout.sheets == layout.sheets[positions[0]]
    distances = np.where(is_own, np.nan, space.rows(positions))
    views = [sample.view for sample in samples]
    better = better_views(distances, views, layout, trusted=False) or views
    pairs = zip(samples, better, strict=True)
    return {sample.key: view for sample, view in pairs if view != sample.view}


def suggested_swaps(space: Space, progress: Progress = silent) -> dict[str, dict[int, str]]:
    """Return, for each such record, the view that each of its samples would rather be."""
    ids = list(space.listing.samples_of)
    found = {}
    for done, id in enumerate(ids, 1):
        better = _better_views(space, id)
        if better:
            found[id] = better
        progress("Trying other orders of views", done, len(ids))
    return found


def relabel(ctx: Context, collection: str, views: Mapping[int, str]) -> None:
    """Give samples these views, by key. No catalogue changes them afterwards."""
    ctx.require(Role.EDITOR, "relabel views")
    with reframe.changing(ctx, collection) as listing:
        samples = []
        for key, view in views.items():
            sample = listing.samples[listing.position(key)]
            samples.append(replace(sample, view=view, view_set_by_hand=True))
        lines = [(each.record, f"Relabelled {each.file} as {each.view}") for each in samples]
        with ctx.workspace.writing() as db:
            contents.put_samples(db, listing.collection.key, samples)
            collections.update(db, listing.collection.key)
            history.note_each(db, ctx.actor.name, listing.collection.key, lines)
