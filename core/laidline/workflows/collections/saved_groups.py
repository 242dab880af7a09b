"""Read a collection's saved groups. Nothing is measured, so this is instant."""

from laidline.domain.grouping import Group, Member
from laidline.domain.listing import Listing
from laidline.domain.saved_groups import SavedGroups
from laidline.store import saved_groups
from laidline.workflows.context import Context
from laidline.workflows.measuring import twins


def visible(ctx: Context, prints: Listing) -> SavedGroups | None:
    """Return the saved groups, unless they draw on a collection that this person may not see."""
    key = prints.collection.key
    saved = saved_groups.latest(ctx.workspace, key)
    return saved if saved and all(map(ctx.sees, (key, *saved.draws_on))) else None


def are_withheld(ctx: Context, prints: Listing) -> bool:
    """Say whether groups are saved that this person may not see, and so may not replace."""
    return saved_groups.latest(ctx.workspace, prints.collection.key) != visible(ctx, prints)


def present(saved: SavedGroups | None, prints: Listing) -> list[Group]:
    """Return the groups with those of their prints that are in the collection and have an image."""
    if saved is None or not prints.samples:
        return []
    usual = [prints.samples[at] for at in twins.usual_view_of_each(prints).tolist()]
    saved_keys = {key for group in saved.groups for key in group.members}
    # Of records that have turned out to be one, the one that was kept decides the group.
    sample_of = {
        next((key for key in prints.records[each.record].keys if key in saved_keys), ""): each
        for each in usual
    }
    groups = []
    for group in saved.groups:
        members = [
            Member(id=sample_of[key].record, sample_key=sample_of[key].key, moved_by=who)
            for key, who in group.members.items()
            if key in sample_of
        ]
        if members:
            groups.append(
                Group(
                    number=group.number,
                    members=members,
                    given_name=group.name,
                    named_by=group.named_by,
                )
            )
    return groups


def groups(ctx: Context, prints: Listing) -> list[Group]:
    """Return the saved groups that this person may see, without doubts or closest references."""
    return present(visible(ctx, prints), prints)
