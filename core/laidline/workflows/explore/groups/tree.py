"""Join the prints into a tree, and choose where it is cut so that nobody picks a number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from laidline.analysis import cuts
from laidline.domain.geometry import Scale
from laidline.domain.grouping import CutSource, GroupQuestion
from laidline.domain.listing import Listing
from laidline.domain.text import counted
from laidline.errors import LaidlineError
from laidline.identify import groups, papers
from laidline.methods import registry
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import print_vectors
from laidline.workflows.explore.groups.distances import PrintDistances, between_prints
from laidline.workflows.identify import calibration
from laidline.workflows.identify.calibration import Case
from laidline.workflows.measuring import methods, spaces, twins
from laidline.workflows.measuring.measurements import pictured_records
from laidline.workflows.measuring.spaces import Space
from laidline.workflows.measuring.vectors import frame_of

MAX_PRINTS = 2000
MIN_KNOWN_GROUPS = 10
MOST_REMOTE = 1.5
"""Prints that lie farther than this from the references are of another kind or another rig.
Against such neighbours they would all look alike, and be put in one group."""


@dataclass(frozen=True, kw_only=True)
class Cut:
    """The mean distance up to which groups are joined, and the reason for it."""

    height: float
    source: CutSource
    basis: str


@dataclass(frozen=True, eq=False, kw_only=True)
class PrintTree:
    """All that is needed to make the groups."""

    question: GroupQuestion
    prints: Listing
    references: Space | None
    method: str
    distances: PrintDistances
    cut: Cut
    notes: Sequence[str]


class _UnusableError(LaidlineError):
    """The references cannot set the cut for these prints."""


def _space(
    ctx: Context, name: str, method: str, fitted_to: str | None, progress: Progress | None
) -> Space:
    if progress is None and not spaces.is_ready(ctx, name, method, fitted_to):
        raise print_vectors.NotMeasuredError(f'"{name}" is being measured.')
    return spaces.space(ctx, name, method, progress or silent, fitted_to=fitted_to)


def _case(prints: Listing, references: Space) -> Case:
    """Return the references' usual search, with the views and area that the prints usually have."""
    own = calibration.usual_case(prints, references.method)
    usual = calibration.usual_case(references.listing, references.method)
    views = set(own.views) & references.layout.known_views - {""}
    of_frames = usual.of_frames and own.of_frames
    return replace(usual, views=tuple(sorted(views)) or ("",), of_frames=of_frames)


def _pair_sentence(references: Space, prints: Listing, limit: float) -> str:
    """Say how often the limit joins two different papers, and what that means for these prints."""
    among = twins.usual_view_of_each(references.listing)
    rate, tried = groups.pair_rate(references.references, among, limit)
    pairs = math.comb(len(prints.pictured_ids), 2)
    return (
        f"There, {round(rate.value * tried):,} of {tried:,} pairs of different papers come that "
        f"close, so it could be up to 1 pair in {int(1 / rate.high):,}. These prints make "
        f"{counted(pairs, 'pair')}."
    )


def _by_references(
    ctx: Context, references: Space, prints: Listing, progress: Progress | None
) -> Cut:
    if calibration.learned_from_labels(references):
        raise _UnusableError(f"{references.choice.name} learned from these references' labels.")
    if progress is None and not calibration.is_ready(ctx, references):
        raise print_vectors.NotMeasuredError("The references are being measured.")
    calibration.prepare(ctx, references, progress or silent)
    try:
        case = _case(prints, references)
        limit = calibration.for_case(ctx, references, case, progress or silent).match_below
    except calibration.TooFewGroupsError as error:
        raise _UnusableError(error.cause) from error
    collection = references.listing.collection
    simulated = " (simulated)" if collection.simulated else ""
    basis = (
        f'Prints are grouped where they are as alike as a match in "{collection.name}"'
        f"{simulated}. {_pair_sentence(references, prints, limit)} A print that stands alone may "
        "still share its paper with another."
    )
    return Cut(height=limit, source=CutSource.REFERENCES, basis=basis)


def _by_known_groups(space: Space, distances: PrintDistances) -> Cut | None:
    prints = space.listing
    pictured = pictured_records(prints)
    numbers = papers.together(prints, papers.Bond.PAPER)[pictured]
    is_known = np.bincount(numbers)[numbers] > 1
    known = np.unique(np.where(is_known, numbers, -1), return_inverse=True)[1] + is_known.all()
    group_count = int(known.max())
    if group_count < MIN_KNOWN_GROUPS or calibration.learned_from_labels(space):
        return None
    fit = cuts.fitted(distances.tree, known)
    if fit is None:
        return None
    basis = (
        f"The limit was fitted to the {group_count} groups that the catalogue names. Among those "
        f"prints, {fit.precision:.0%} of the pairs that are put together belong together, and "
        f"{fit.recall:.0%} of those that belong together are found. On other prints, expect "
        "somewhat less."
    )
    return Cut(height=fit.height, source=CutSource.KNOWN_GROUPS, basis=basis)


def _suggested(distances: PrintDistances) -> Cut:
    basis = (
        "Nothing here says how alike one paper should look, so these groups are a suggestion with "
        "no known error rate. Check them by eye."
    )
    return Cut(height=cuts.suggested(distances.tree), source=CutSource.SUGGESTION, basis=basis)


class _Joining(NamedTuple):
    """The prints as one collection's neighbourhood sees them."""

    vectors: print_vectors.PrintVectors
    distances: PrintDistances
    cut: Cut


def _against_references(
    ctx: Context, references: Space, prints: Listing, scale: Scale, progress: Progress | None
) -> _Joining:
    cut = _by_references(ctx, references, prints, progress)
    vectors = print_vectors.measured(ctx, references, prints, scale, progress)
    distances = between_prints(references, prints, vectors, cut.height)
    if distances.remoteness > MOST_REMOTE:
        raise _UnusableError(
            "The prints are unlike all of them: another kind of paper, or another rig."
        )
    return _Joining(vectors, distances, cut)


def _on_their_own(ctx: Context, own: Space, progress: Progress | None) -> _Joining:
    vectors = print_vectors.measured(ctx, own, own.listing, Scale(), progress)
    distances = between_prints(own.blind, own.listing, vectors)
    return _Joining(vectors, distances, _by_known_groups(own, distances) or _suggested(distances))


def _failure_notes(prints: Listing, known: print_vectors.PrintVectors) -> list[str]:
    reasons = (known.failures.get(print_vectors.identity(prints, each)) for each in prints.samples)
    return [f"Not compared: {reason}" for reason in reasons if reason]


def _checked(ctx: Context, question: GroupQuestion) -> tuple[Listing, str]:
    """Return the prints and the method's name, or refuse before any work is done."""
    prints = ctx.listing(question.prints)
    frame_of(prints)
    leading = ctx.collection(question.references or question.prints)
    if question.references and leading.key == prints.collection.key:
        raise LaidlineError("Choose references other than the prints themselves, or none.")
    choice = methods.choice(ctx, question.method, leading)
    most = min(MAX_PRINTS, choice.largest)
    if len(prints.pictured_ids) > most:
        raise LaidlineError(
            f"Up to {most:,} prints can be grouped with {registry.label(choice.name)}, and "
            f'"{prints.collection.name}" has {len(prints.pictured_ids):,}. Add those in question '
            "to a collection of their own."
        )
    return prints, choice.name


def print_tree(
    ctx: Context, question: GroupQuestion, progress: Progress | None = silent
) -> PrintTree:
    """Return the tree, cut by the references if they can say, and else by the prints themselves.

    With `progress` None, `NotMeasuredError` is raised where the work would take long.
    """
    prints, method = _checked(ctx, question)
    references = None
    joined = None
    notes = []
    if question.references:
        references = _space(ctx, question.references, method, None, progress)
        try:
            joined = _against_references(ctx, references, prints, question.scale, progress)
        except _UnusableError as error:
            notes.append(f"The references cannot set the limit. {error.cause}")
    if joined is None:
        own = _space(ctx, question.prints, method, question.references, progress)
        joined = _on_their_own(ctx, own, progress)
    notes += _failure_notes(prints, joined.vectors)
    cut = joined.cut
    if question.cut is not None:
        basis = "The limit was chosen by hand, so these groups have no known error rate."
        cut = Cut(height=question.cut, source=CutSource.USER, basis=basis)
    if len({sample.rig for sample in prints.samples}) > 1:
        notes.append("These prints come from several rigs, which can split one paper in two.")
    return PrintTree(
        question=question,
        prints=prints,
        references=references,
        method=method,
        distances=joined.distances,
        cut=cut,
        notes=notes,
    )
