"""Give `identify` a collection's own papers to search for, and remember the limits they set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.arrays import Mask, Positions
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.domain.text import find, folded
from laidline.domain.verdict import Calibration
from laidline.errors import LaidlineError
from laidline.identify import calibration, limits, papers
from laidline.identify.calibration import Repeats, Trial
from laidline.identify.limits import LEAST_TRIALS, MIN_PAPERS, Outcomes
from laidline.methods.base import Method, Vectors, fingerprint
from laidline.methods.spot import SPOT
from laidline.methods.versions import QUARTER_TURNS, turned_parts, versions
from laidline.progress import Progress, silent
from laidline.store import collections, history
from laidline.workflows.context import Context
from laidline.workflows.measuring import areas, known_groups, methods, spaces, twins, vectors
from laidline.workflows.measuring.spaces import Space

BY_RECORD = "id"
"""As a level: a record's repeated captures are its known group."""
_MOST_TRIALS = 400
_FEWEST_TRIALS = 100
_TRIAL_PAIRS = 1_200_000
"""A large collection gets fewer trials, as does one whose images must be measured afresh for them,
so that the first search is quick."""


class TooFewGroupsError(LaidlineError):
    """There are too few papers to say how often a verdict would err."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """A kind of search. Limits hold for one case and one method, and for nothing else."""

    views: tuple[str, ...] = ("",)
    rig: str = ""
    """The rig of the query."""
    reference_rig: str = ""
    """The rig of the reference that it finds."""
    of_frames: bool = False
    """Whether the query is a whole frame, and not a window alone."""
    turns: bool = True


def level_of(listing: Listing) -> str | None:
    """Return the field by which the collection was calibrated, if it still has that field."""
    level = listing.collection.level
    return level if level == BY_RECORD or level in listing.fields else None


@derived
def _rigs(listing: Listing) -> np.ndarray:
    return np.array([sample.rig for sample in listing.samples])


@derived
def _has_area(listing: Listing) -> Mask:
    return np.array([bool(sample.area) for sample in listing.samples])


@derived
def _groups(listing: Listing, level: str | None) -> Positions | None:
    """Return the group of repeats of each sample, or None where those are its record's captures."""
    if level is None or (level == BY_RECORD and level not in listing.collection.fields):
        return None
    return known_groups.known_groups(listing, level)


@dataclass(frozen=True, eq=False)
class _Trials:
    """The trial searches of one case. They depend on few of the fields, so they outlive an edit."""

    ctx: Context
    space: Space
    case: Case
    progress: Progress = silent

    @cached_property
    def cache_key(self) -> object:
        listing = self.space.listing
        level = level_of(listing)
        rigs = _rigs(listing)
        on_rigs = (rigs == self.case.rig, rigs == self.case.reference_rig)
        return self.space.images_key, self.case, on_rigs, level, _groups(listing, level)

    @cached_property
    def askable(self) -> Mask:
        return np.asarray(_rigs(self.space.listing) == self.case.rig)

    @cached_property
    def _without_their_areas(self) -> bool:
        return not self.case.of_frames and bool(_has_area(self.space.listing).any())

    @cached_property
    def _most(self) -> int:
        if self._without_their_areas or turned_parts(self.space.method):
            return _FEWEST_TRIALS
        return int(np.clip(_TRIAL_PAIRS // len(self.askable), _FEWEST_TRIALS, _MOST_TRIALS))

    def of_absent_papers(self) -> list[Trial]:
        """A window is noisier than a frame, so its trials would set too lenient a limit for one."""
        references = self.space.references
        if self.case.of_frames:
            frames = self.askable & _has_area(self.space.listing)
            trials = calibration.of_absent_papers(references, frames, self.case.views, self._most)
            if len(trials) >= LEAST_TRIALS:
                return trials
        return calibration.of_absent_papers(references, self.askable, self.case.views, self._most)

    def of_present_papers(self) -> list[Trial]:
        listing = self.space.listing
        level = level_of(listing)
        if level is None:
            return []
        groups = _groups(listing, level)
        repeats = Repeats(
            groups=self.space.layout.sheets if groups is None else groups,
            within_records=groups is None,
            findable=_rigs(listing) == self.case.reference_rig,
            spots_of=lambda positions: self._vectors(SPOT, positions),
        )
        references = self.space.references
        return calibration.of_present_papers(
            references, repeats, self.askable, self.case.views, self._most
        )

    def samples_at(self, positions: Positions) -> list[Sample]:
        samples = [self.space.listing.samples[at] for at in positions]
        return (
            [replace(each, area="") for each in samples] if self._without_their_areas else samples
        )

    def _vectors(self, method: Method, positions: Positions) -> Vectors:
        known = self.space.parts.get(fingerprint(method))
        if known is not None and not self._without_their_areas:
            return known[positions]
        samples = self.samples_at(positions)
        return vectors.matrix_of(self.ctx, self.space.listing, method, self.progress, samples)

    def run(self, trials: Sequence[Trial]) -> Outcomes:
        if not trials:
            return Outcomes.none()
        positions = np.concatenate([trial.samples for trial in trials])
        turns = self.case.turns
        found = versions(self.space.method, lambda p: self._vectors(p, positions), turns=turns)
        return calibration.run(self.space.references, trials, found, QUARTER_TURNS if turns else 1)


@derived
def _absent(trials: _Trials) -> Outcomes:
    return trials.run(trials.of_absent_papers())


@derived
def _present(trials: _Trials) -> Outcomes:
    return trials.run(trials.of_present_papers())


@derived
def _calibration(trials: _Trials) -> Calibration:
    present = _present(trials)
    enough = present if len(present) >= MIN_PAPERS else Outcomes.none()
    return limits.calibration_from(_absent(trials), enough)


def _count_of_papers(trials: _Trials) -> int:
    """Return how many papers can be tried. A few twins that only the images show count apart."""
    tried = len(_absent(trials))
    if not LEAST_TRIALS <= tried < MIN_PAPERS:
        return tried
    listing = trials.space.listing
    named = papers.together(listing, papers.Bond.PAPER)[twins.records_of_samples(listing)]
    return len(np.unique(named[trials.askable]))


def for_case(ctx: Context, space: Space, case: Case, progress: Progress = silent) -> Calibration:
    """Return the limits for one kind of search, or raise `TooFewGroupsError`."""
    trials = _Trials(ctx, space, case, progress)
    if len(case.views) > 1 and _count_of_papers(trials) < MIN_PAPERS:
        # Several views agree by chance less often than one does, so one view's limit is safe.
        trials = replace(trials, case=replace(case, views=case.views[:1]))
    if (count := _count_of_papers(trials)) < MIN_PAPERS:
        records = len(np.unique(space.layout.sheets[trials.askable]))
        folding = (
            f", since the twins among {records:,} records count once" if records > count else ""
        )
        raise TooFewGroupsError(
            f"A verdict takes {MIN_PAPERS} different reference papers that were captured in this "
            f"way, and there are {count}{folding}."
        )
    return _calibration(trials)


def usual_nearest(ctx: Context, space: Space, case: Case) -> list[float]:
    """Return how near the collection's papers come to any other, however few they are."""
    return list(_absent(_Trials(ctx, space, case)).distances.tolist())


def learned_from_labels(space: Space) -> bool:
    """Say whether the model learned from these images' labels, which then flatter any trial."""
    labelled = space.choice.labelled
    marks = map(methods.image_mark, space.listing.samples)
    return bool(labelled) and not labelled.isdisjoint(marks)


@derived
def _usual_capture(listing: Listing) -> Case:
    rig = Counter(sample.rig for sample in listing.samples).most_common(1)[0][0]
    views = Counter(tuple(sorted({s.view for s in own})) for own in listing.samples_of.values())
    return Case(views=views.most_common(1)[0][0], rig=rig, reference_rig=rig)


def usual_case(listing: Listing, method: Method) -> Case:
    """Return the commonest rig, the commonest set of views of a record, and the usual area."""
    return replace(_usual_capture(listing), of_frames=areas.usual_tiles(listing, method) > 0)


def is_ready(ctx: Context, space: Space) -> bool:
    """Say whether the usual trials have their turned images measured, or nearly all."""
    parts = turned_parts(space.method)
    trials = _Trials(ctx, space, usual_case(space.listing, space.method))
    planned = trials.of_absent_papers() if parts else []
    samples = [each for trial in planned for each in trials.samples_at(trial.samples)]
    missing = (vectors.count_missing(ctx, space.listing, part, samples) for part in parts)
    return not samples or max(missing) <= (0 if space.choice.slow else vectors.AT_ONCE)


def prepare(ctx: Context, space: Space, progress: Progress) -> None:
    """Measure the turned images that the usual trials need, which can take minutes."""
    if turned_parts(space.method):
        trials = _Trials(ctx, space, usual_case(space.listing, space.method), progress)
        _absent(trials)
        _present(trials)


def _level_named(listing: Listing, group_by: str) -> str:
    names_the_id = folded(group_by) in (BY_RECORD, folded(listing.collection.columns.id or ""))
    if group_by and names_the_id and not find(group_by, listing.fields):
        return BY_RECORD
    return listing.field(group_by)


def _with_level(space: Space, level: str) -> Space:
    """Return the space as it would be once calibrated, when those groups have joined the twins."""
    listing = space.listing
    collection = replace(listing.collection, level=level)
    tried = Listing(collection, list(listing.records.values()), listing.samples)
    joined = papers.together(tried, papers.Bond.PAPER, [space.seen])
    return replace(space, listing=tried, papers=joined)


def calibrate(
    ctx: Context,
    collection: str,
    group_by: str,
    method: str | None = None,
    progress: Progress = silent,
) -> Calibration:
    """Take a field's groups as repeated captures. If they are too few, nothing changes."""
    ctx.require(Role.EDITOR, "calibrate a collection")
    level = _level_named(ctx.listing(collection), group_by)
    known_groups.check_known(ctx.listing(collection), level)
    stored = spaces.space(ctx, collection, method, progress)
    space = _with_level(stored, level)
    case = usual_case(space.listing, space.method)
    if (count := len(_present(_Trials(ctx, space, case, progress)))) < MIN_PAPERS:
        raise TooFewGroupsError(
            f'To say "no match", Laidline needs {MIN_PAPERS} groups by "{level}" that were '
            f"captured twice, and there are {count}. Capture {MIN_PAPERS - count} more of the "
            "reference sheets twice, at different places."
        )
    made = for_case(ctx, space, case, progress)
    if level != stored.listing.collection.level:
        key = stored.listing.collection.key
        with ctx.workspace.writing() as db:
            collections.update(db, key, level=level)
            history.note(db, ctx.actor.name, key, f'Calibrated by "{level}"')
    return made
