"""Move a print, name a group, undo either, and save the groups to the catalogue."""

import re
from collections.abc import Container

from laidline.domain.actors import Role
from laidline.domain.grouping import Change, Group, Grouping, Member
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import find, folded, unused
from laidline.errors import ConflictError, LaidlineError
from laidline.store import group_changes, history
from laidline.workflows.collections import edit
from laidline.workflows.context import Context

DEFAULT_FIELD = "paper group"


def made_so_far(ctx: Context, prints: str) -> list[Change]:
    """Return what people have changed in a collection's groups, the earliest first."""
    return group_changes.every(ctx.workspace, ctx.collection(prints).key)


def _keep(ctx: Context, prints: str, change: Change, ids: list[str]) -> str:
    ctx.require(Role.EDITOR, "change the groups")
    key = ctx.collection(prints).key
    with ctx.workspace.writing() as db:
        group_changes.add(db, key, change)
        history.note(db, change.who, key, change.what, ids)
    return change.what


def move(ctx: Context, grouping: Grouping, member: Member, to: Group | None) -> str:
    """Put a print in another group, or with `to` None set it apart. Return that in words."""
    if to is None:
        if any(group.ids == [member.id] for group in grouping.groups):
            raise LaidlineError(f"{member.id} already stands alone.")
        what = f"Set {member.id} apart"
    elif member.id in to.ids:
        raise LaidlineError(f"{member.id} is already in {to.name}.")
    else:
        what = f"Moved {member.id} to {to.name}, with {to.ids[0]}"
    joined = [each.sample_key for each in to.members] if to else []
    change = Change(moved=member.sample_key, members=joined, what=what, who=ctx.actor.name)
    return _keep(ctx, grouping.prints, change, [member.id])


def rename(ctx: Context, grouping: Grouping, group: Group, typed: str) -> str:
    """Give a group a name, or with no text take its name away. Return that in words."""
    name = checked_name(typed, "group") if typed.strip() or not group.given_name else ""
    others = [other.name for other in grouping.groups if other.number != group.number]
    if find(name, others):
        raise ConflictError(f'Another group is called "{name}". Choose another name.')
    if re.fullmatch(r"group \d+", folded(name)):
        raise LaidlineError("Names like that are kept for unnamed groups. Choose another name.")
    if name == group.given_name:
        raise LaidlineError(f'It is already called "{name}".')
    what = f'Took the name "{group.name}" away'
    if name:
        what = f'Named the group of {group.ids[0]} "{name}"'
    members = [member.sample_key for member in group.members]
    change = Change(moved=None, members=members, name=name, what=what, who=ctx.actor.name)
    return _keep(ctx, grouping.prints, change, group.ids)


def undo(ctx: Context, prints: str, change_key: int) -> str:
    """Take one change back, and return that in words."""
    ctx.require(Role.EDITOR, "change the groups")
    key = ctx.collection(prints).key
    with ctx.workspace.writing() as db:
        what = group_changes.remove(db, key, change_key)
        if what is None:
            raise ConflictError("That change has already been undone.")
        history.note(db, ctx.actor.name, key, f"Undid: {what}")
    return f"Undid: {what}"


def decided_by(member: Member) -> str:
    """Return who put a print in its group. No model is named: not everyone may know of it."""
    return member.moved_by or "(computed)"


def _value_for(group: Group, listing: Listing, field: str, ids: Container[str]) -> str:
    """Return the group's name, unless a record outside both it and `ids` keeps that value."""
    members = set(group.ids)
    kept = {
        record.fields.get(field, "")
        for id, record in listing.records.items()
        if id not in ids and id not in members
    }
    return unused(group.name, kept)


def save(ctx: Context, grouping: Grouping, field: str, only: Container[str] | None = None) -> int:
    """Write each print's group to a field, and who decided it to a second. Return how many.

    With `only`, the records with other ids keep whatever they have. Both fields are marked as
    computed, so they never count as known groups.
    """
    listing = ctx.listing(grouping.prints)
    name = find(field, listing.collection.fields) or checked_name(field, "field")
    ids = listing.samples_of if only is None else only
    edits = []
    for group in grouping.groups:
        value = _value_for(group, listing, name, ids)
        for member in group.members:
            if member.id in ids and member.id in listing.records:
                cells = {name: value, f"{name} decided by": decided_by(member)}
                edits.append((listing.records[member.id], cells))
    if not edits:
        raise LaidlineError("No print passes these filters, so there is nothing to save.")
    edit.write_fields(ctx, grouping.prints, edits, f'Saved the groups to "{name}"', computed=True)
    return len(edits)
