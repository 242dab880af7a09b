"""Search the references with their own papers, by the very functions that a search runs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from laidline.domain.arrays import Mask, Positions
from laidline.identify.limits import Outcomes
from laidline.identify.references import References
from laidline.identify.score import Query, scores
from laidline.methods.base import Vectors
from laidline.methods.spot import same_spot

_SPOTS_CHECKED = 4
"""Captures of the very same spot are the nearest of all, so only the nearest few are checked."""


@dataclass(frozen=True, eq=False)
class Trial:
    """Some of one record's samples, which are searched for."""

    samples: Positions
    """One for each view."""
    left_out: Positions | None = None
    """The samples that it must not find. None means its whole paper, which is then absent."""


def _members(groups: Positions, lots: Positions) -> Iterator[Positions]:
    """Yield each group's samples. Groups and samples both come in the order of their lots."""
    by_lot = np.argsort(lots, kind="stable")
    order = by_lot[np.argsort(groups[by_lot], kind="stable")]
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    ends = [*starts[1:].tolist(), len(order)]
    for number in np.argsort(lots[order[starts]], kind="stable"):
        yield order[starts[number] : ends[number]]


def _sheets(references: References, among: Positions, views: Sequence[str]) -> Iterator[Positions]:
    """Yield a set of samples in these views for each record that has them all."""
    if tuple(views) == ("",):
        yield from among[:, None]
        return
    layout = references.layout
    by_record: dict[int, dict[str, int]] = defaultdict(dict)
    for at in among.tolist():
        by_record[layout.sheets[at]].setdefault(layout.views[at], at)
    for by_view in by_record.values():
        if by_view.keys() >= set(views):
            yield np.array([by_view[view] for view in views])


def of_absent_papers(
    references: References, askable: Mask, views: Sequence[str], most: int
) -> list[Trial]:
    """Return one trial for each of up to `most` papers, however many twins it has."""
    papers = _members(references.papers, references.lots)
    sheets = (next(_sheets(references, own[askable[own]], views), None) for own in papers)
    return [Trial(sheet) for sheet in islice((s for s in sheets if s is not None), most)]


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeats:
    """The repeated captures that the user has named. Twins that were detected are never these."""

    groups: Positions
    """A number for each sample."""
    within_records: bool
    """Whether a record's other captures are the repeats. Else they must be of another record."""
    findable: Mask
    """The samples that were captured on the rig that the trials are to find."""
    spots_of: Callable[[Positions], Vectors]
    """Gives the vectors of `SPOT` for some samples."""


def _others(
    references: References, repeats: Repeats, sheet: Positions, among: Positions
) -> Positions:
    """Return those of some samples that a trial of this sheet may find."""
    layout = references.layout
    is_own = np.isin(among, sheet)
    if not repeats.within_records:
        is_own = layout.sheets[among] == layout.sheets[sheet[0]]
    views = set(layout.views[sheet].tolist())
    in_view = np.isin(layout.views[among], ["", *views]) | ("" in views)
    return among[repeats.findable[among] & ~is_own & in_view]


def _repeated_sheets(
    references: References, repeats: Repeats, askable: Mask, views: Sequence[str]
) -> Iterator[tuple[Positions, Positions, Positions]]:
    """Yield one sheet of each group that has a repeat, with its paper's samples and its repeats."""
    for members in _members(repeats.groups, references.lots):
        sheets = _sheets(references, members[askable[members]], views) if len(members) > 1 else ()
        for sheet in sheets:
            if len(others := _others(references, repeats, sheet, members)):
                yield (
                    sheet,
                    np.flatnonzero(references.papers == references.papers[sheet[0]]),
                    others,
                )
                break


def of_present_papers(
    references: References, repeats: Repeats, askable: Mask, views: Sequence[str], most: int
) -> list[Trial]:
    """Return one trial for each group that has a repeat at another place on the paper.

    A copy, or a second capture of the very same spot, is closer than any real query would be.
    """
    planned = []
    for sheet, paper, own in islice(_repeated_sheets(references, repeats, askable, views), most):
        others = _others(references, repeats, sheet, paper)
        distances = references.method.distances(
            references.vectors[sheet], references.vectors[others]
        )
        nearest = others[np.argsort(distances.min(axis=0))[: _SPOTS_CHECKED * len(sheet)]]
        planned.append((sheet, paper, own, others, nearest))
    if not planned:
        return []

    checked = np.unique(np.concatenate([[*sheet, *nearest] for sheet, *_, nearest in planned]))
    spots = repeats.spots_of(checked)
    trials = []
    for sheet, paper, own, others, nearest in planned:
        pictures = (spots[np.searchsorted(checked, each)] for each in (sheet, nearest))
        elsewhere = np.setdiff1d(others, nearest[same_spot(*pictures).any(axis=0)])
        if np.isin(own, elsewhere).any():
            trials.append(Trial(sheet, left_out=np.setdiff1d(paper, elsewhere)))
    return trials


def _query(references: References, trial: Trial, versions: Vectors, turns: int) -> Query:
    views = tuple(references.layout.views[trial.samples].tolist())
    if trial.left_out is not None:
        return Query(versions=versions, turns=turns, views=views, left_out=trial.left_out)
    paper = int(references.papers[trial.samples[0]])
    return Query(versions=versions, turns=turns, views=views, absent_paper=paper)


def run(references: References, trials: Sequence[Trial], versions: Vectors, turns: int) -> Outcomes:
    """Search for each trial. `versions` are those of all the trials' samples, in order."""
    by_trial = np.split(versions, len(trials), axis=1)
    queries = [_query(references, *each, turns) for each in zip(trials, by_trial, strict=True)]
    record_papers = references.papers[np.unique(references.layout.sheets, return_index=True)[1]]
    rows = [
        (
            found.distance,
            found.rescaled_distance,
            references.papers[trial.samples[0]] in record_papers[found.closest(1)],
        )
        for trial, found in zip(trials, scores(references, queries), strict=True)
        if np.isfinite(found.distance)
    ]
    distances, rescaled, right = np.array(rows, np.float64).reshape(-1, 3).T
    return Outcomes(distances=distances, rescaled=rescaled, right=right > 0)
