"""The controls by which an editor moves prints, names groups and saves the result."""

from collections.abc import Sequence

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.grouping import Group, Grouping
from laidline.workflows.collections import saved_groups
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import changes
from laidline.workflows.explore.groups.saved import Shown
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained, plain
from laidline_dashboard.widgets.explore import group_question
from laidline_dashboard.widgets.explore.group_question import Asked

APART = 0
"""Stands for "no group" among the groups' sample keys."""


def _saved(what: str) -> None:
    """Confirm a change. It saved the settings too, so the address no longer needs them."""
    group_question.stop_trying()
    done(f"{what}.")


def _state_key(kind: str, groups: Sequence[Group]) -> str:
    """Return a widget's key that lapses when its groups change, so it never acts on others."""
    shown = tuple((group.name, *group.ids) for group in groups)
    return f"groups.{kind}.{hash(shown)}"


def _group_label(group: Group) -> str:
    more = "…" if len(group.members) > 2 else ""
    return f"{group.name} ({', '.join(group.ids[:2])}{more})"


def _move_form(ctx: Context, grouping: Grouping, row: Sequence[Group]) -> None:
    members = {member.id: member for group in row for member in group.members}
    targets: dict[int, Group | None] = {}
    if len(row[0].members) > 1:
        targets[APART] = None
    for group in grouping.groups:
        if len(row) > 1 or group.number != row[0].number:
            targets[group.members[0].sample_key] = group

    def label(key: int) -> str:
        target = targets[key]
        return _group_label(target) if target else "Stand alone"

    with st.form(_state_key("move", row), border=False), explained():
        id = st.selectbox("Move this print", list(members), format_func=url.distinct(members))
        to = st.selectbox("To", list(targets), format_func=url.distinct(targets, label))
        if st.form_submit_button("Move", disabled=not targets) and to is not None:
            _saved(changes.move(ctx, grouping, members[id], targets[to]))


def _name_form(ctx: Context, grouping: Grouping, group: Group) -> None:
    with st.form(_state_key("name", [group]), border=False), explained():
        typed = st.text_input("Name of the group", group.given_name, placeholder=group.name)
        if st.form_submit_button("Name it"):
            _saved(changes.rename(ctx, grouping, group, typed))


def change_menu(ctx: Context, grouping: Grouping, row: Sequence[Group]) -> None:
    """Draw the menu of one row, which holds a group or several prints that stand alone."""
    is_one_group = len(row) == 1
    label = "Move or name" if is_one_group else "Move"
    with st.popover(label, type="tertiary", key=_state_key("menu", row)):
        _move_form(ctx, grouping, row)
        if is_one_group:
            _name_form(ctx, grouping, row[0])


def save_what_was_chosen(ctx: Context, asked: Asked, shown: Shown) -> None:
    """Save the groups once an editor has chosen a setting. Opening a link saves nothing."""
    if group_question.was_chosen() and asked.is_complete and changes.may_change(ctx, asked.prints):
        with explained():
            if not shown.is_saved:
                _saved(changes.save(ctx, shown.grouping))
            group_question.stop_trying()


def _save_buttons(ctx: Context, shown: Shown) -> None:
    # The keys lapse with the revision, so a click never saves groups that were not on the screen.
    key = f"groups.save.{shown.grouping.revision}"
    if not shown.is_saved and st.button("Save the groups", key, type="primary"):
        _saved(changes.save(ctx, shown.grouping))
    keeps = "Works the groups out again. Named groups and moved prints stay."
    if shown.again and st.button("Group them again", f"{key}.again", help=keeps):
        _saved(changes.save(ctx, shown.again))


def saving(ctx: Context, asked: Asked, shown: Shown) -> None:
    """Say whether these are the saved groups, and let an editor save them or undo a change."""
    last = saved_groups.visible(ctx, asked.prints)
    may_change = changes.may_change(ctx, asked.prints)
    if shown.is_saved:
        st.caption("**Saved.** Studies, exports and each print's page have these groups.")
    elif ctx.may(Role.EDITOR) and not may_change:
        st.caption("**Not saved.** This link cannot change the groups of these prints.")
    else:
        st.caption("**Not saved** as they are shown here.")
    if last and not shown.is_saved and group_question.is_trying():
        st.button("Show the saved groups", on_click=group_question.stop_trying)
    with explained():
        if may_change:
            _save_buttons(ctx, shown)
        if last:
            st.caption(f"Last change, by {plain(last.who)}: {plain(last.what)}.")
            undo_key = f"groups.undo.{last.revision}"
            if may_change and st.button("Undo", undo_key, icon=":material/undo:"):
                _saved(changes.undo(ctx, asked.question.prints, last))
