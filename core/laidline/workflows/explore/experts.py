"""What people say about pairs of a panel's units: by catalogue fields, or by their judgements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from laidline.analysis import matrices
from laidline.analysis.judged import Opinions, ends_of_scale, isomap_filled
from laidline.domain.arrays import Positions
from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.text import words
from laidline.domain.years import years
from laidline.methods.base import Distances
from laidline.tables.labels import match_labels
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.teach import judgements

_VALUES_TO_GUESS_FROM = 50


@dataclass(frozen=True, kw_only=True)
class Expert:
    """Graded fields, the closest relation first; or an assessment, of one judge or pooled."""

    fields: Sequence[str] = ()
    assessment: str | None = None
    judge: str | None = None
    isomap: bool = False


class OwnScale(NamedTuple):
    """The numbers in which some judges answered."""

    meaning: str
    alike: float
    unlike: float


def holds_quantities(listing: Listing, name: str) -> bool:
    """Say whether a field holds dates or numbers, whose equal values say nothing of the paper."""
    roles = listing.collection.columns
    column = listing.column(name)
    if name in (*roles.of_the_date, roles.approximate) or column.numbers is not None:
        return True
    values = column.labels[1:_VALUES_TO_GUESS_FROM]
    dates = [value for value in values if years(value)]
    return len(dates) > len(values) / 2


def implied_fields(listing: Listing) -> list[str]:
    """Return the fields to take as known groups unasked, the closest relation first.

    These are the ones named like a grouping, such as sheet and package. Failing that, it is the
    calibrated field or the first that holds text. It is never a date or a measurement.
    """
    options = known_groups.candidate_fields(listing)
    options = [name for name in options if name not in listing.collection.columns.of_the_date]
    graded = [name for name in options if words(name) in known_groups.LEVELS[1:]]
    if graded:
        return graded
    if listing.collection.level in options:
        return [listing.collection.level]
    for name in options:
        if words(name) in known_groups.LEVELS or not holds_quantities(listing, name):
            return [name]
    return []


def _said(ctx: Context, panel: Panel, assessment: str) -> list[Judgement]:
    collection = panel.listings[0].collection.name
    return list(judgements.about_pairs(judgements.load(ctx, collection, assessment)))


def own_scale(ctx: Context, panel: Panel, assessment: str) -> OwnScale:
    """Return what the 0 and the 1 of `expert_matrix` are in the judges' own numbers."""
    said = _said(ctx, panel, assessment)
    task, *others = {Task(judgement.task) for judgement in said}
    if others:
        return OwnScale("Similarity", 1, 0)
    if task is Task.PILE:
        return OwnScale("Put in one pile, % of the time", 100, 0)
    scores = np.array([judgement.value for judgement in said])
    return OwnScale(f"{task.capitalize()}, as the judges gave it", *ends_of_scale(scores, task))


def _units_by_label(panel: Panel, said: Sequence[Judgement]) -> dict[str, list[int]]:
    """Return the units that each label of the judgements stands for."""
    listing = panel.listings[0]
    found = {}
    for label, positions in match_labels(listing, judgements.labels_of(said)).positions.items():
        units = {panel.unit_of(listing.samples[at].key) for at in positions}
        found[label] = sorted(unit for unit in units if unit is not None)
    return found


def judged_units(ctx: Context, panel: Panel, expert: Expert) -> Positions:
    """Return the units of which the expert says anything."""
    if expert.assessment is None:
        is_filled = np.zeros(len(panel), bool)
        for name in expert.fields:
            is_filled |= panel.column(name).codes > 0
        return np.flatnonzero(is_filled)
    said = _said(ctx, panel, expert.assessment)
    if expert.judge:
        said = [judgement for judgement in said if judgement.judge == expert.judge]
    named = [unit for units in _units_by_label(panel, said).values() for unit in units]
    return np.unique(np.array(named, np.intp))


def _judged_matrix(
    panel: Panel, units: Positions, said: Sequence[Judgement], expert: Expert
) -> Distances:
    place = {unit: at for at, unit in enumerate(units.tolist())}
    places = {}
    for label, named in _units_by_label(panel, said).items():
        places[label] = [place[unit] for unit in named if unit in place]
    opinions = Opinions(said, places, len(units))
    similarity = opinions.of(expert.judge) if expert.judge else opinions.pooled()
    return 1 - (isomap_filled(similarity) if expert.isomap else similarity)


def expert_matrix(ctx: Context, panel: Panel, units: Positions, expert: Expert) -> Distances | None:
    """Return a square matrix with 0 for alike, 1 for unlike and NaN where nothing was said.

    It is None where no expert has been chosen.
    """
    if expert.assessment is None:
        for listing in panel.listings:
            for name in expert.fields:
                known_groups.check_known(listing, name)
        levels = [panel.column(name).codes[units] for name in expert.fields]
        return matrices.graded(levels) if levels else None
    said = _said(ctx, panel, expert.assessment)
    if not expert.isomap:
        return _judged_matrix(panel, units, said, expert)
    # A path may lead through any judged unit, so a pair's value must not depend on what is shown.
    everything = np.union1d(units, judged_units(ctx, panel, expert))
    shown = np.searchsorted(everything, units)
    return _judged_matrix(panel, everything, said, expert)[np.ix_(shown, shown)]
