"""The groups as an editor left them: for the page, a study, the command and a print's file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from laidline.domain.geometry import Scale
from laidline.domain.grouping import Group, Grouping, GroupQuestion
from laidline.domain.listing import Listing
from laidline.domain.records import Record
from laidline.domain.saved_groups import SavedGroups
from laidline.progress import Progress, silent
from laidline.workflows.collections import saved_groups
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import answer, membership
from laidline.workflows.explore.groups.tree import PrintTree, print_tree
from laidline.workflows.measuring import methods

_MOST_NAMED = 5
_GONE = "The references or the model that these groups were saved with can no longer be used."
_OUTDATED = "These are the groups as they were saved. Worked out again today, they would differ."
_NOT_USED = "These groups were worked out afresh, without the saved moves and names."


class Shown(NamedTuple):
    """The groups of one tree, and how they stand to the saved ones."""

    grouping: Grouping
    is_saved: bool = False
    """Whether they are the saved groups, and those have every print."""
    again: Grouping | None = None
    """What the same settings, moves and names give today, where that is something else."""


def group_of(ctx: Context, prints: Listing, record: Record) -> Group | None:
    """Return a print's saved group, or None if it has none that this person may see.

    Nothing is measured, so it has neither doubts nor a closest reference.
    """
    now = prints.by_key.get(record.key)
    return next((g for g in saved_groups.groups(ctx, prints) if now and now.id in g.ids), None)


def _references(ctx: Context, key: int | None) -> str | None:
    usable = (each for each in ctx.collections() if each.key == key and not each.of_prints)
    return next((each.name for each in usable if ctx.listing(each.name).samples), None)


def _has_lost_a_setting(ctx: Context, saved: SavedGroups) -> bool:
    assert saved.settings is not None
    key = saved.settings.references
    lost_references = key is not None and _references(ctx, key) is None
    return lost_references or methods.present_name(ctx, saved.settings.method) is None


def question_left(ctx: Context, prints: Listing) -> GroupQuestion | None:
    """Return the saved settings under their present names, less any that cannot be used now."""
    saved = saved_groups.visible(ctx, prints)
    if saved is None or saved.settings is None:
        return None
    references = _references(ctx, saved.settings.references)
    leading = ctx.collection(references) if references else prints.collection
    method = methods.choice(ctx, methods.present_name(ctx, saved.settings.method), leading)
    return GroupQuestion(
        prints=prints.collection.name,
        references=references,
        method=method.name,
        scale=saved.settings.scale if references else Scale(),
        # A cut is a distance, and means nothing among other distances.
        cut=None if _has_lost_a_setting(ctx, saved) else saved.settings.cut,
    )


def _together(groups: Sequence[Group]) -> set[frozenset[str]]:
    return {frozenset(group.ids) for group in groups}


def _added_note(ids: Sequence[str]) -> str:
    named = ", ".join(ids[:_MOST_NAMED])
    if len(ids) > _MOST_NAMED:
        named += f" and {len(ids) - _MOST_NAMED:,} more"
    return f"Added since the groups were saved, and placed by texture alone: {named}."


def shown(ctx: Context, tree: PrintTree) -> Shown:
    """Return the saved groups if the tree has their settings, else its own with moves and names."""
    saved = saved_groups.visible(ctx, tree.prints)
    if saved is None:
        return Shown(answer.groups_of(ctx, tree))

    def described(groups: Sequence[Group], notes: Sequence[str] = ()) -> Grouping:
        made = answer.groups_of(ctx, tree, groups)
        return replace(made, revision=saved.revision, notes=[*notes, *made.notes])

    kept = saved_groups.present(saved, tree.prints)
    afresh = membership.afresh(tree, kept)
    left = question_left(ctx, tree.prints)
    if left is None or left != replace(tree.question, method=tree.method, scale=left.scale):
        return Shown(described(afresh))

    last_number = max((group.number for group in saved.groups), default=0)
    groups = membership.as_saved(tree, kept, last_number)
    placed = {id for group in kept for id in group.ids}
    added = [id for id in tree.prints.pictured_ids if id not in placed]
    notes = [_added_note(added)] if added else []
    again = None
    if _has_lost_a_setting(ctx, saved):
        notes.append(_GONE)
        again = described(afresh)
    elif _together(groups) != _together(afresh):
        notes.append(_OUTDATED)
        again = described(afresh)
    made = described(groups, notes)
    # Groups still draw on the references that made them, after those have gone.
    made = replace(made, draws_on=sorted({*made.draws_on, *saved.draws_on}))
    return Shown(made, is_saved=not added, again=again)


def _answered(ctx: Context, question: GroupQuestion, progress: Progress) -> Grouping:
    tree = print_tree(ctx, question, progress)
    return answer.completed(ctx, tree, shown(ctx, tree).grouping, progress)


def as_left(ctx: Context, fallback: GroupQuestion, progress: Progress = silent) -> Grouping:
    """Return the saved groups with their closest references, or else those of `fallback`."""
    return _answered(ctx, question_left(ctx, ctx.listing(fallback.prints)) or fallback, progress)


def _asks_for_others(ctx: Context, asked: GroupQuestion, left: GroupQuestion) -> bool:
    references = ctx.collection(asked.references).name if asked.references else left.references
    method = methods.choice(ctx, asked.method).name if asked.method else left.method
    return (references, method) != (left.references, left.method)


def as_asked(ctx: Context, asked: GroupQuestion, progress: Progress = silent) -> Grouping:
    """Return the saved groups, unless a cut, other references or another method is asked for."""
    prints = ctx.listing(asked.prints)
    left = question_left(ctx, prints)
    if asked.cut is not None or (left and _asks_for_others(ctx, asked, left)):
        made = answer.grouping(ctx, asked, progress)
        unused = [_NOT_USED] if saved_groups.visible(ctx, prints) else []
        return replace(made, notes=[*unused, *made.notes])
    if left and asked.scale != Scale():
        left = replace(left, scale=asked.scale)
    return _answered(ctx, left or asked, progress)
