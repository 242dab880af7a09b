"""Which print is in which group: by the cut, by what people decided, or as it was saved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from laidline.analysis import trees
from laidline.domain.grouping import Group, Member
from laidline.workflows.explore.groups.tree import PrintTree
from laidline.workflows.measuring import twins


def _by_the_cut(tree: PrintTree) -> list[list[Member]]:
    """Return the prints of each branch under the cut."""
    labels = trees.cut(tree.distances.tree, tree.cut.height).tolist()
    branches = defaultdict(list)
    for label, at in zip(labels, twins.usual_view_of_each(tree.prints).tolist(), strict=True):
        sample = tree.prints.samples[at]
        branches[label].append(Member(id=sample.record, sample_key=sample.key))
    return list(branches.values())


def _home(members: Sequence[Member], homes: dict[str, int]) -> int | None:
    """Return where most of these prints are, going only by those that `homes` has."""
    commonest = Counter(homes[each.id] for each in members if each.id in homes).most_common(1)
    return commonest[0][0] if commonest else None


def afresh(tree: PrintTree, decided: Sequence[Group] = ()) -> list[Group]:
    """Cut the tree, and number the groups from 1 for the largest.

    Of `decided`, a named group stays as it is, and a moved print follows most of its group.
    """
    named = [group for group in decided if group.given_name]
    settled = {m.id for group in decided for m in group.members if m.moved_by or group.given_name}
    branches = [[each for each in branch if each.id not in settled] for branch in _by_the_cut(tree)]
    homes = {each.id: at for at, branch in enumerate(branches) for each in branch}
    for group in decided:
        if not group.given_name:
            moved = [each for each in group.members if each.moved_by]
            home = _home(group.members, homes)
            if home is None:
                branches.append(moved)
            else:
                branches[home] += moved
    groups = [*named, *(Group(number=0, members=branch) for branch in branches if branch)]
    groups.sort(key=lambda group: -len(group.members))
    return [replace(group, number=number) for number, group in enumerate(groups, 1)]


def as_saved(tree: PrintTree, saved: Sequence[Group], last_number: int) -> list[Group]:
    """Keep the saved groups, and place each print that they lack where the cut puts it.

    Such a print never joins a named group. New groups are numbered after `last_number`.
    """
    groups = list(saved)
    placed = {id for group in saved for id in group.ids}
    homes = {
        member.id: at
        for at, group in enumerate(saved)
        for member in group.members
        if not group.given_name and not member.moved_by
    }
    for branch in _by_the_cut(tree):
        added = [each for each in branch if each.id not in placed]
        home = _home(branch, homes)
        if home is not None:
            groups[home] = replace(groups[home], members=[*groups[home].members, *added])
        elif added:
            last_number += 1
            groups.append(Group(number=last_number, members=added))
    return groups
