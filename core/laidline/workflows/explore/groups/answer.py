"""Cut the tree into groups, mark doubtful members, and find each group's closest reference."""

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
from laidline.store import group_changes
from laidline.workflows.context import Context
from laidline.workflows.explore.groups.membership import Membership
from laidline.workflows.explore.groups.tree import PrintTree, print_tree
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, twins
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

    def __init__(self, ctx: Context, tree: PrintTree, membership: Membership) -> None:
        self._cut = tree.cut.height
        self._membership = membership
        shown: list[int] = twins.usual_view_of_each(tree.prints).tolist()
        self._samples = [tree.prints.samples[at] for at in shown]
        self._poor = _poor_captures(ctx, tree.prints)
        self._sizes = np.bincount(membership.numbers)
        self._to_groups = matrices.group_means(tree.distances.matrix, membership.numbers)
        moved = membership.numbers[list(membership.moved_by)]
        self._set_apart = moved[self._sizes[moved] == 1]

    def _name(self, group: int) -> str:
        """Return what a group is called. An unnamed print that stands alone goes by its id."""
        if group in self._membership.namings:
            return self._membership.namings[group].name
        if self._sizes[group] > 1:
            return f"Group {group}"
        return self._samples[int(np.argmax(self._membership.numbers == group))].record

    def _doubt(self, place: int) -> str:
        """Return why a print's place is doubtful, or nothing. What a person decided is not."""
        own = self._membership.numbers[place]
        to_groups = self._to_groups[place]
        if place in self._membership.moved_by:
            return ""
        if self._samples[place].record in self._poor:
            return self._poor[self._samples[place].record]
        if np.isnan(to_groups).all() and len(self._samples) > 1:
            return "Not compared."
        to_others = np.nan_to_num(to_groups, nan=np.inf)
        to_others[[own, *self._set_apart]] = np.inf
        rival = int(to_others.argmin())
        if self._sizes[own] == 1:
            is_near = to_others[rival] < NEARLY * self._cut
            return f"Nearly with {self._name(rival)}." if is_near else ""
        if to_others[rival] < NEARLY * to_groups[own]:
            return f"Also like {self._name(rival)}."
        return "" if NEARLY * to_groups[own] < self._cut else "Only just belongs."

    def of(self, group: int) -> list[Member]:
        """Return a group's prints, the most typical first."""
        places = np.flatnonzero(self._membership.numbers == group)
        typical_first = places[np.argsort(self._to_groups[places, group], kind="stable")]
        return [
            Member(
                id=self._samples[place].record,
                sample_key=self._samples[place].key,
                doubt=self._doubt(place),
                moved_by=self._membership.moved_by.get(place, ""),
            )
            for place in typical_first.tolist()
        ]


def groups_of(ctx: Context, tree: PrintTree) -> Grouping:
    """Return the groups, with what people have changed, but without their closest references."""
    membership = Membership(tree)
    for change in group_changes.every(ctx.workspace, tree.prints.collection.key):
        membership.apply(change)
    members = _Members(ctx, tree, membership)
    groups = []
    for number in np.unique(membership.numbers).tolist():
        naming = membership.namings.get(number)
        group = Group(
            number=number,
            members=members.of(number),
            given_name=naming.name if naming else "",
            named_by=naming.who if naming else "",
        )
        groups.append(group)
    return Grouping(
        prints=tree.prints.collection.name,
        references=tree.references.listing.collection.name if tree.references else None,
        method=tree.method,
        cut=tree.cut.height,
        cut_source=tree.cut.source,
        basis=tree.cut.basis,
        groups=sorted(groups, key=lambda group: len(group.members) == 1),
        notes=tree.notes,
    )


@derived
def _closest(
    ctx: Context, references: Space, prints: Listing, id: str, scale: Scale
) -> ClosestReference | None:
    sheet = captures.sheet_of(ctx, references.listing, prints, id, scale)
    finding = search.finding_for(ctx, references, sheet, Question(count=1))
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


def grouping(ctx: Context, question: GroupQuestion, progress: Progress = silent) -> Grouping:
    """Return the whole answer: every print in its group, and each group's closest reference."""
    tree = print_tree(ctx, question, progress)
    made = groups_of(ctx, tree)
    if tree.references is None:
        return made
    return replace(made, groups=with_references(ctx, tree, made.groups, progress))
