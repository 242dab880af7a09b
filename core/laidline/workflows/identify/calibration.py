"""Find a collection's thresholds by searching it with its own papers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from laidline.analysis import verdicts
from laidline.analysis.retrieval import codes
from laidline.analysis.verdicts import MIN_GROUPS
from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import find, folded
from laidline.domain.verdict import Calibration
from laidline.errors import LaidlineError
from laidline.progress import Progress, silent
from laidline.store import collections, history
from laidline.workflows.context import Context
from laidline.workflows.identify.trials import Case, TrialSearches
from laidline.workflows.measuring import known_groups, methods, spaces
from laidline.workflows.measuring.spaces import Space

BY_RECORD = "id"
"""As a level: a record's repeated captures are its known group."""


class TooFewGroupsError(LaidlineError):
    """There are too few papers to say how often a verdict would err."""


def level_of(listing: Listing) -> str | None:
    """Return the field by which the collection was calibrated, if it still has that field."""
    level = listing.collection.level
    return level if level == BY_RECORD or level in listing.fields else None


def _is_by_record(listing: Listing, level: str | None) -> bool:
    return level is None or (level == BY_RECORD and level not in listing.collection.fields)


def _groups(listing: Listing, level: str | None) -> Positions:
    if level is None or _is_by_record(listing, level):
        return codes([sample.record for sample in listing.samples])
    return known_groups.known_groups(listing, level)


@dataclass(frozen=True, eq=False)
class _Grouped:
    """A space with its known groups. Trials depend on no other field, so they outlive an edit."""

    space: Space
    groups: Positions
    by_record: bool
    rigs: Positions

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        names = sorted({rig for rig, *_ in self.space.listing.rigs})
        method = (self.space.measured, self.space.choice.name)
        return method, self.groups, self.by_record, self.rigs, names

    def trials(self, case: Case) -> TrialSearches:
        """Return the trial searches of one case."""
        return TrialSearches(self.space, case, self.groups, by_record=self.by_record)


@derived
def _grouped(space: Space, level: str | None) -> _Grouped:
    listing = space.listing
    rigs = np.unique([sample.rig for sample in listing.samples], return_inverse=True)[1]
    return _Grouped(space, _groups(listing, level), _is_by_record(listing, level), rigs)


@derived
def _from_repeats(grouped: _Grouped, case: Case) -> Calibration | int:
    """Return the calibration, or how many groups there are if they are too few."""
    trials = grouped.trials(case)
    queries = trials.queries(with_repeats=True)
    count = len(np.unique(trials.groups_of(queries)))
    if count < MIN_GROUPS:
        return count
    return verdicts.calibrate(trials.present_and_absent(queries))


@derived
def _absent_trials(grouped: _Grouped, case: Case) -> tuple[list[float], list[int]]:
    """Return the nearest distance and the group of each reference that was left out."""
    trials = grouped.trials(case)
    queries = trials.queries(with_repeats=False)
    nearest = trials.absent(queries)
    compared = np.isfinite(nearest)
    return nearest[compared].tolist(), trials.groups_of(queries)[compared].tolist()


@derived
def _without_repeats(grouped: _Grouped, case: Case) -> Calibration:
    nearest, groups = _absent_trials(grouped, case)
    if len(set(groups)) < MIN_GROUPS:
        raise TooFewGroupsError(
            f"A verdict takes {MIN_GROUPS} different reference papers that were captured in this "
            f"way, and there are {len(set(groups))}."
        )
    return verdicts.calibrate_without_repeats(np.array(nearest), np.array(groups))


def with_repeats(space: Space, level: str, case: Case) -> Calibration:
    """Calibrate on the known groups of a field, or raise `TooFewGroupsError`."""
    made = _from_repeats(_grouped(space, level), case)
    if isinstance(made, Calibration):
        return made
    raise TooFewGroupsError(
        f'To say "no match", Laidline needs {MIN_GROUPS} groups by "{level}" that were captured '
        f"twice, and there are {made}. Capture {MIN_GROUPS - made} more of the reference sheets "
        "twice, at different places."
    )


def for_case(space: Space, case: Case) -> Calibration:
    """Return the best calibration that the collection allows, or raise `TooFewGroupsError`.

    That is one from known groups if there are enough, else one from leaving each reference out.
    """
    level = level_of(space.listing)
    grouped = _grouped(space, level)
    made = _from_repeats(grouped, case) if level else None
    if isinstance(made, Calibration):
        return made
    if len(case.views) > 1 and len(set(_absent_trials(grouped, case)[1])) < MIN_GROUPS:
        # Several views agree by chance less often than one does, so one view's limit is safe.
        case = Case(views=case.views[:1], rig=case.rig, reference_rig=case.reference_rig)
    return _without_repeats(grouped, case)


def usual_nearest(space: Space, case: Case) -> list[float]:
    """Return how near the collection's papers come to any other, however few they are."""
    return _absent_trials(_grouped(space, level_of(space.listing)), case)[0]


def learned_from_labels(space: Space) -> bool:
    """Say whether the model learned from these images' labels, which then flatter any trial."""
    labelled = space.choice.labelled
    marks = map(methods.image_mark, space.listing.samples)
    return bool(labelled) and not labelled.isdisjoint(marks)


@derived
def usual_case(listing: Listing) -> Case:
    """Return the commonest rig, with the commonest set of views of a record."""
    rig = Counter(sample.rig for sample in listing.samples).most_common(1)[0][0]
    views = Counter(tuple(sorted({s.view for s in own})) for own in listing.samples_of.values())
    return Case(views=views.most_common(1)[0][0], rig=rig, reference_rig=rig)


def _level_named(listing: Listing, group_by: str) -> str:
    names_the_id = folded(group_by) in (BY_RECORD, folded(listing.collection.columns.id or ""))
    if group_by and names_the_id and not find(group_by, listing.fields):
        return BY_RECORD
    return listing.field(group_by)


def calibrate(
    ctx: Context,
    collection: str,
    group_by: str,
    method: str | None = None,
    progress: Progress = silent,
) -> Calibration:
    """Make a field's groups what a match means here. If they are too few, nothing changes."""
    ctx.require(Role.EDITOR, "calibrate a collection")
    level = _level_named(ctx.listing(collection), group_by)
    space = spaces.space(ctx, collection, method, progress)
    made = with_repeats(space, level, usual_case(space.listing))
    stored = space.listing.collection
    if level != stored.level:
        with ctx.workspace.writing() as db:
            collections.update(db, stored.key, level=level)
            history.note(db, ctx.actor.name, stored.key, f'Calibrated by "{level}"')
    return made
