"""Save the groups: as they are shown, with a print moved, or with a group named. Undo any of it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from laidline.domain.actors import Role
from laidline.domain.grouping import CutSource, Group, Grouping, Member
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.saved_groups import GroupSettings, SavedGroup, SavedGroups
from laidline.domain.text import find, folded
from laidline.errors import ConflictError, LaidlineError, NotAllowedError
from laidline.store import history
from laidline.store import saved_groups as stored
from laidline.workflows.collections import saved_groups
from laidline.workflows.context import Context

Groups = dict[int, SavedGroup]
"""By their numbers."""


def may_change(ctx: Context, prints: Listing) -> bool:
    """Say whether this person may save these prints' groups."""
    return ctx.may(Role.EDITOR) and not saved_groups.are_withheld(ctx, prints)


def _editable(ctx: Context, name: str) -> Listing:
    ctx.require(Role.EDITOR, "change the groups")
    prints = ctx.listing(name)
    if not may_change(ctx, prints):
        raise NotAllowedError("This link cannot change the groups of these prints.")
    return prints


def _key(prints: Listing, member: Member) -> str:
    return prints.records[prints.samples[prints.position(member.sample_key)].record].key


def _pictured_keys(prints: Listing) -> set[str]:
    return {key for id in prints.pictured_ids for key in prints.records[id].keys}


def _keep_places(groups: Groups, earlier: Sequence[SavedGroup], prints: Listing) -> None:
    """Keep each deleted print with most of its group, so that it is restored to them."""
    pictured = _pictured_keys(prints)
    number_of = {key: number for number, group in groups.items() for key in group.members}
    for group in earlier:
        absent = {key: who for key, who in group.members.items() if key not in pictured}
        if not absent:
            continue
        others = [prints.by_key[key].key for key in group.members if key in pictured]
        homes = Counter(number_of[key] for key in others if key in number_of)
        heirs = [number for number, _ in homes.most_common() if groups[number].name == group.name]
        if heirs:
            heir = groups[heirs[0]]
            groups[heir.number] = replace(heir, members=heir.members | absent)
        else:
            number = max(groups) + 1
            groups[number] = replace(group, number=number, members=absent)


def _as_stored(ctx: Context, prints: Listing, grouping: Grouping) -> Groups:
    groups = {
        group.number: SavedGroup(
            number=group.number,
            members={_key(prints, member): member.moved_by for member in group.members},
            name=group.given_name,
            named_by=group.named_by,
        )
        for group in grouping.groups
    }
    earlier = saved_groups.visible(ctx, prints)
    _keep_places(groups, earlier.groups if earlier else (), prints)
    return groups


def _save(
    ctx: Context, grouping: Grouping, groups: Groups, what: str, noted: str, id: str = ""
) -> str:
    """Save the groups with the grouping's settings, and return `what`.

    History gets `noted`, which tells of no group: people read it who may not see the groups.
    """
    settings = GroupSettings(
        references=ctx.collection(grouping.references).key if grouping.references else None,
        method=grouping.method,
        scale=grouping.scale,
        cut=grouping.cut if grouping.cut_source is CutSource.USER else None,
    )
    saved = SavedGroups(
        groups=tuple(group for group in groups.values() if group.members),
        settings=settings,
        draws_on=tuple(grouping.draws_on),
        what=what,
        who=ctx.actor.name,
    )
    key = ctx.collection(grouping.prints).key
    with ctx.workspace.writing() as db:
        stored.add(db, key, saved, after=grouping.revision)
        history.note(db, saved.who, key, noted, [id])
    return what


def save(ctx: Context, grouping: Grouping) -> str:
    """Make these the saved groups, with their references, method and cut. Return that in words."""
    groups = _as_stored(ctx, _editable(ctx, grouping.prints), grouping)
    what = f"Saved the groups by {grouping.method}"
    if grouping.references:
        what += f", against {grouping.references}"
    if grouping.cut_source is CutSource.USER:
        what += f", cut at {grouping.cut:.3g}"
    return _save(ctx, grouping, groups, what, "Saved the groups")


def move(ctx: Context, grouping: Grouping, member: Member, to: Group | None) -> str:
    """Put a print in another group, or with `to` None set it apart. Return that in words."""
    prints = _editable(ctx, grouping.prints)
    if to is None:
        if any(group.ids == [member.id] for group in grouping.groups):
            raise LaidlineError(f"{member.id} already stands alone.")
        what = f"Set {member.id} apart"
    elif member.id in to.ids:
        raise LaidlineError(f"{member.id} is already in {to.name}.")
    else:
        what = f"Moved {member.id} to {to.name}, with {to.ids[0]}"
    key = _key(prints, member)
    groups = _as_stored(ctx, prints, grouping)
    target = groups[to.number] if to else SavedGroup(number=max(groups) + 1, members={})
    for group in groups.values():
        group.members.pop(key, None)
    groups[target.number] = replace(target, members={**target.members, key: ctx.actor.name})
    return _save(ctx, grouping, groups, what, f"Moved {member.id} among the groups", member.id)


def _checked_name(grouping: Grouping, group: Group, typed: str) -> str:
    name = checked_name(typed, "group") if typed.strip() or not group.given_name else ""
    others = [other.name for other in grouping.groups if other.number != group.number]
    if find(name, others):
        raise ConflictError(f'Another group is called "{name}". Choose another name.')
    if re.fullmatch(r"group \d+", folded(name)):
        raise LaidlineError("Names like that are kept for unnamed groups. Choose another name.")
    if name == group.given_name:
        raise LaidlineError(f'It is already called "{name}".')
    return name


def rename(ctx: Context, grouping: Grouping, group: Group, typed: str) -> str:
    """Give a group a name, or with no text take its name away. Return that in words."""
    prints = _editable(ctx, grouping.prints)
    name = _checked_name(grouping, group, typed)
    what = f'Took the name "{group.name}" away'
    if name:
        what = f'Named the group of {group.ids[0]} "{name}"'
    groups = _as_stored(ctx, prints, grouping)
    for other in groups.values():
        if name and folded(other.name) == folded(name):  # all of its prints have been deleted
            groups[other.number] = replace(other, name="", named_by="")
    # Only the prints that the person saw get the name, and none that is in the bin.
    groups[group.number] = SavedGroup(
        number=group.number,
        members={_key(prints, member): member.moved_by for member in group.members},
        name=name,
        named_by=ctx.actor.name if name else "",
    )
    return _save(ctx, grouping, groups, what, "Changed the name of a group")


def undo(ctx: Context, prints: str, saved: SavedGroups) -> str:
    """Take the last change back, which must be the one that made `saved`. Return that in words."""
    key = _editable(ctx, prints).collection.key
    with ctx.workspace.writing() as db:
        stored.remove(db, key, saved.revision)
        history.note(db, ctx.actor.name, key, "Undid the last change to the groups")
    return f"Undid: {saved.what}"
