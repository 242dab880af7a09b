"""Describe the groups: mark doubtful members, and find each group's closest reference."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from laidline.analysis import matrices
from laidline.cache import derived
from laidline.domain.geometry import Scale
from laidline.domain.grouping import ClosestReference, Group, Grouping, GroupQuestion, Member
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.errors import LaidlineError
from laidline.progress import Progress, silent
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import membership
from laidline.workflows.explore.groups.tree import PrintTree, print_tree
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, methods
from laidline.workflows.measuring.spaces import Space

NEARLY = 1.1
"""A distance within this multiple of another is too like it to decide anything."""


def _poor_captures(ctx: Context, prints: Listing) -> dict[str, str]:
    """Return a sentence for each print with an image that cannot be compared."""
    found = {}
    every_fault = captures.faults_of_stored(ctx, prints, prints.samples)
    for sample, faults in zip(prints.samples, every_fault, strict=True):
        names = [fault.name for fault in faults if fault.blocks]
        if names:
            found[sample.record] = f"Poor capture ({', '.join(names)})."
    return found


class _Members:
    """Describes each print as a member of its group."""

    def __init__(self, ctx: Context, tree: PrintTree, groups: Sequence[Group]) -> None:
        self._cut = tree.cut.height
        self._groups = groups
        self._poor = _poor_captures(ctx, tree.prints)
        ids = tree.prints.pictured_ids
        group_of = {id: at for at, group in enumerate(groups) for id in group.ids}
        labels = np.array([group_of[id] for id in ids], np.intp)
        means = matrices.group_means(tree.distances.matrix, labels)
        self._to_groups = dict(zip(ids, means, strict=True))
        self._set_apart = [
            at
            for at, group in enumerate(groups)
            if len(group.members) == 1 and group.members[0].moved_by
        ]

    def _name(self, at: int) -> str:
        """Return what a group is called. An unnamed print that stands alone goes by its id."""
        group = self._groups[at]
        return group.name if group.given_name or len(group.members) > 1 else group.ids[0]

    def _doubt(self, member: Member, own: int) -> str:
        """Return why a print's place is doubtful, or nothing. What a person decided is not."""
        to_groups = self._to_groups[member.id]
        if member.moved_by:
            return ""
        if member.id in self._poor:
            return self._poor[member.id]
        if np.isnan(to_groups).all() and len(self._to_groups) > 1:
            return "Not compared."
        to_others = np.nan_to_num(to_groups, nan=np.inf)
        to_others[[own, *self._set_apart]] = np.inf
        rival = int(to_others.argmin())
        if len(self._groups[own].members) == 1:
            if to_others[rival] < self._cut and self._groups[rival].given_name:
                return f"Alike enough to join {self._name(rival)}."
            is_near = to_others[rival] < NEARLY * self._cut
            return f"Nearly with {self._name(rival)}." if is_near else ""
        if to_others[rival] < NEARLY * to_groups[own]:
            return f"Also like {self._name(rival)}."
        if to_groups[own] > self._cut:
            return "Less like the others than the limit asks."
        is_near = NEARLY * to_groups[own] >= self._cut
        return "Barely enough like the others to be grouped." if is_near else ""

    def of(self, at: int) -> list[Member]:
        """Return a group's prints, the most typical first."""
        members = self._groups[at].members
        typical_first = np.argsort([self._to_groups[m.id][at] for m in members], kind="stable")
        return [replace(members[n], doubt=self._doubt(members[n], at)) for n in typical_first]


def groups_of(ctx: Context, tree: PrintTree, groups: Sequence[Group] | None = None) -> Grouping:
    """Describe these groups, or else those of the cut alone, without their closest references."""
    groups = membership.afresh(tree) if groups is None else groups
    members = _Members(ctx, tree, groups)
    described = [replace(group, members=members.of(at)) for at, group in enumerate(groups)]
    references = tree.references.listing.collection if tree.references else None
    draws_on = set(methods.choice(ctx, tree.method).collection_keys)
    if references:
        draws_on.add(references.key)
    return Grouping(
        prints=tree.prints.collection.name,
        references=references.name if references else None,
        method=tree.method,
        cut=tree.cut.height,
        cut_source=tree.cut.source,
        basis=tree.cut.basis,
        groups=sorted(described, key=lambda group: (len(group.members) == 1, group.number)),
        notes=tree.notes,
        scale=tree.question.scale,
        draws_on=sorted(draws_on),
    )


@derived
def _closest(
    ctx: Context, references: Space, prints: Listing, id: str, scale: Scale
) -> ClosestReference | None:
    sheet = captures.sheet_of(ctx, references.listing, prints, id, scale)
    question = Question(count=1, same_place=False, tests_maker=False)
    finding = search.finding_for(ctx, references, sheet, question)
    if not finding.matches:
        return None
    closest = finding.magnification.closest if finding.magnification else finding.matches[0]
    return ClosestReference(
        id=closest.id,
        sample_key=closest.sample_key,
        distance=closest.distance,
        verdict=finding.verdict,
        date=closest.fields.get(references.listing.collection.columns.date or "", ""),
        period=finding.range_of_dates if finding.convincing else "",
    )


def with_reference(ctx: Context, tree: PrintTree, group: Group) -> Group:
    """Return a group with what a search finds for its most typical print.

    Only one is searched for, since each search would be one more chance of a false match.
    """
    if tree.references is None:
        return group
    try:
        found = _closest(ctx, tree.references, tree.prints, group.ids[0], tree.question.scale)
    except LaidlineError:  # it cannot be cut to the references' frame
        return group
    return replace(group, reference=found)


def with_references(
    ctx: Context, tree: PrintTree, groups: Sequence[Group], progress: Progress = silent
) -> list[Group]:
    """Return each of the groups with its closest reference."""
    found = []
    for done, group in enumerate(groups, 1):
        found.append(with_reference(ctx, tree, group))
        progress("Finding each group's closest reference", done, len(groups))
    return found


def completed(
    ctx: Context, tree: PrintTree, made: Grouping, progress: Progress = silent
) -> Grouping:
    """Return the whole answer: every print in its group, and each group's closest reference."""
    if tree.references is None:
        return made
    return replace(made, groups=with_references(ctx, tree, made.groups, progress))


def grouping(ctx: Context, question: GroupQuestion, progress: Progress = silent) -> Grouping:
    """Return the whole answer by texture alone, whatever has been saved."""
    tree = print_tree(ctx, question, progress)
    return completed(ctx, tree, groups_of(ctx, tree), progress)
