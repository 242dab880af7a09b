"""The controls by which an editor moves prints, names groups and saves the result."""

from collections.abc import Collection, Sequence

import streamlit as st

from laidline.domain.grouping import Group, Grouping
from laidline.domain.text import counted
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import changes
from laidline_dashboard.widgets.common import url
from laidline_dashboard.widgets.common.messages import done, explained, plain

APART = 0
"""Stands for "no group" among the groups' sample keys."""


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
            done(f"{changes.move(ctx, grouping, members[id], targets[to])}.")


def _name_form(ctx: Context, grouping: Grouping, group: Group) -> None:
    with st.form(_state_key("name", [group]), border=False), explained():
        typed = st.text_input("Name of the group", group.given_name, placeholder=group.name)
        if st.form_submit_button("Name it"):
            done(f"{changes.rename(ctx, grouping, group, typed)}.")


def change_menu(ctx: Context, grouping: Grouping, row: Sequence[Group]) -> None:
    """Draw the menu of one row, which holds a group or several prints that stand alone."""
    is_one_group = len(row) == 1
    label = "Move or name" if is_one_group else "Move"
    with st.popover(label, type="tertiary", key=_state_key("menu", row)):
        _move_form(ctx, grouping, row)
        if is_one_group:
            _name_form(ctx, grouping, row[0])


def undo_button(ctx: Context, prints: str) -> None:
    """Show the latest change, if there is one, with a button that takes it back."""
    made = changes.made_so_far(ctx, prints)
    if not made:
        return
    last = made[-1]
    st.caption(f"Last change, by {plain(last.who)}: {plain(last.what)}.")
    if st.button("Undo", key=f"groups.undo.{last.key}", icon=":material/undo:"):
        with explained():
            done(f"{changes.undo(ctx, prints, last.key)}.")


def save_menu(ctx: Context, grouping: Grouping, ids: Collection[str]) -> None:
    """Draw the menu that writes the groups of the prints with these ids to the catalogue."""
    key = f"groups.save.{ctx.collection(grouping.prints).revision}"  # so that saving closes it
    menu = st.popover("Save the groups", type="primary", key=key)
    with menu, st.form("groups.save", border=False, width=320):
        st.caption(
            f"Writes the groups of {counted(len(ids), 'print')} to the catalogue, to be "
            "filtered by and exported. A second field says who decided each."
        )
        field = st.text_input("To a field called", changes.DEFAULT_FIELD)
        if st.form_submit_button("Save", type="primary"):
            with explained():
                count = changes.save(ctx, grouping, field, ids)
                done(f'Saved the groups of {counted(count, "print")} to "{field.strip()}".')
