"""Calibrate a search by running it, as it really runs, on the collection's known groups."""

import hashlib
from collections import Counter

import numpy as np
from pydantic import TypeAdapter

from laidline.analysis import matching, verdicts
from laidline.analysis.retrieval import codes
from laidline.analysis.verdicts import MIN_GROUPS
from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.text import find, folded
from laidline.domain.verdict import Calibration
from laidline.errors import LaidlineError
from laidline.methods.base import fingerprint
from laidline.progress import Progress, silent
from laidline.store import calibrations, collections, history
from laidline.workflows.context import Context
from laidline.workflows.identify.trials import BY_RECORD, Case, Trial, level_groups
from laidline.workflows.measuring import ranking, spaces, vectors
from laidline.workflows.measuring.spaces import Space

AT_ONCE = 1_000_000
"""As many pairs of trial and reference as a page compares while the user waits."""
_STORED = TypeAdapter(Calibration)


CASES = TypeAdapter(Case)


class TooFewGroupsError(LaidlineError):
    """There are too few known groups to say how often a verdict would err."""


class NotYetError(LaidlineError):
    """The case has to be calibrated first, and that takes more than a moment."""

    def __init__(self, case: Case) -> None:
        super().__init__("This kind of search is being calibrated.")
        self.case = case


def _digests(ctx: Context, space: Space, level: str, case: Case) -> tuple[str, str]:
    """Of all in the collection that a calibration depends on, and of that with the case."""
    listing = space.listing

    def state() -> str:
        facts = [
            level,
            level_groups(listing, level).tolist(),
            [(s.record, s.view, s.rig) for s in listing.samples],
        ]
        return hashlib.sha256(repr([listing.digest, facts]).encode()).hexdigest()

    own = state()
    asked = repr(
        (own, fingerprint(space.method), case.views, case.rig, case.reference_rig, case.turns)
    )
    return own, hashlib.sha256(
        asked.encode() + ranking.allowed_by(listing, case.filters).tobytes()
    ).hexdigest()


def for_case(
    ctx: Context, space: Space, level: str, case: Case, progress: Progress | None = silent
) -> Calibration:
    """Made when first needed, and kept. With `progress` None, only if that takes a moment."""
    state, digest = _digests(ctx, space, level, case)
    if (stored := calibrations.calibration(ctx.workspace, digest)) is not None:
        return _STORED.validate_json(stored)
    trials = Trial(space, level, case)
    if trials.group_count < MIN_GROUPS:
        raise TooFewGroupsError(
            f'A verdict needs {MIN_GROUPS} groups by "{level}" that were captured twice in '
            f"this way, and there are {trials.group_count}. Capture "
            f"{MIN_GROUPS - trials.group_count} more of the reference sheets twice."
        )
    if progress is None:
        pairs = (
            len(trials.queries)
            * len(case.views)
            * len(space.vectors)
            * (20_000 / space.choice.largest) ** 2
        )
        if pairs > AT_ONCE or (
            case.turns
            and vectors.count_missing(ctx, space.listing, space.method, trials.turned_windows)
        ):
            raise NotYetError(case)
    made = verdicts.calibrate(trials.run(ctx, progress or silent))
    calibrations.save_calibration(
        ctx.workspace, space.listing.collection.key, state, digest, _STORED.dump_json(made)
    )
    return made


def usual_case(listing: Listing) -> Case:
    """The commonest rig, and the commonest set of views of a record."""
    rig = Counter(sample.rig for sample in listing.samples).most_common(1)[0][0]
    views = Counter(tuple(sorted({s.view for s in own})) for own in listing.samples_of.values())
    return Case(views.most_common(1)[0][0], rig, rig)


def set_level(ctx: Context, collection: str, group_by: str) -> str:
    """Choose what a match means here. Verdicts begin as soon as there are enough groups."""
    ctx.require(Role.EDITOR, "calibrate a collection")
    listing = ctx.listing(collection)
    by_record = folded(group_by) in (BY_RECORD, folded(listing.collection.columns.id or BY_RECORD))
    level = (
        BY_RECORD if by_record and not find(group_by, listing.fields) else listing.field(group_by)
    )
    level_groups(listing, level)
    if level != listing.collection.level:
        with ctx.workspace.writing() as db:
            collections.update(db, listing.collection.key, level=level)
            history.note(db, ctx.actor.name, listing.collection.key, f'Calibrated by "{level}"')
    return level


def calibrate(
    ctx: Context,
    collection: str,
    group_by: str,
    method: str | None = None,
    progress: Progress = silent,
) -> Calibration:
    """Set the level, and calibrate the collection's usual search."""
    level, space = (
        set_level(ctx, collection, group_by),
        spaces.space(ctx, collection, method, progress),
    )
    return for_case(ctx, space, level, usual_case(space.listing), progress)


def usual_nearest(ctx: Context, space: Space, view: str) -> list[float]:
    """Without known groups: how near some of the collection's images are to their nearest."""

    def measure() -> list[float]:
        layout, images = space.layout, codes(space.listing.windows)
        own = np.flatnonzero((layout.views == view) | (view == ""))
        count = int(np.clip(space.choice.largest * 100 // len(images), 12, 200))
        found = []
        for at, row in zip(some := own[:: -(-len(own) // count)], space.rows(some), strict=True):
            others = (layout.sheets != layout.sheets[at]) & (images != images[at])
            found.append(
                matching.least(
                    matching.to_sheets(np.where(others, row[None], np.nan), [view], layout)
                )
            )
        return [distance for distance in found if np.isfinite(distance)]

    return measure()
