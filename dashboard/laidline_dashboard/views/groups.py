"""The Groups page says which of a collection's prints are on the same paper."""

import math
from collections.abc import Sequence

import numpy as np
import streamlit as st

from laidline.analysis import trees
from laidline.domain.grouping import CutSource, Group, Grouping, GroupQuestion
from laidline.figures.trees import cut_tree
from laidline.tables.write import Rows
from laidline.workflows.context import Context
from laidline.workflows.explore.groups import answer, changes, saved, table
from laidline.workflows.explore.groups.pictures import common_width
from laidline.workflows.explore.groups.print_vectors import NotMeasuredError
from laidline.workflows.explore.groups.tree import PrintTree, print_tree
from laidline_dashboard.widgets.common import filters, jobs, pager, pickers, selection, url
from laidline_dashboard.widgets.common.charts import ONLY_DOWNLOAD, chart, download_menu, plate_menu
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.layout import controls_and_main
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.explore import group_editor, group_question, scope
from laidline_dashboard.widgets.explore.group_rows import ACROSS, GroupRows

ROWS_A_PAGE = 8
NOTES_SHOWN = 3
SLIDER_STEPS = 200
TREE_HEIGHT = 210

Row = Sequence[Group]
"""One group, or several prints that stand alone."""


def _tree(ctx: Context, question: GroupQuestion) -> PrintTree | None:
    """Return the tree, or None while a job, which this shows, measures the prints."""
    try:
        return print_tree(ctx, question, None)
    except NotMeasuredError:
        arguments = {
            "collections": [name for name in (question.prints, question.references) if name],
            "method": question.method,
            "same_scale": question.scale.same,
        }
        jobs.await_job(ctx, "groups", f"Measuring {question.prints}, once", arguments)
        return None


def _cut_slider(tree: PrintTree) -> None:
    highest = 1.05 * float(tree.distances.tree[-1, 2]) or 1.0
    step = 10.0 ** math.floor(math.log10(highest / SLIDER_STEPS))
    st.slider(
        "Fewer, larger groups to the right",
        0.0,
        round(math.ceil(highest / step) * step, 9),
        step=step,
        format="%.3g",
        **url.bound("cut", min(tree.cut.height, highest), group_question.mark_as_chosen),
    )
    if tree.cut.source is CutSource.USER:
        back = group_question.back_to_the_suggestion
        st.button("Back to the suggestion", on_click=back, type="tertiary")


def _draw_tree(tree: PrintTree, *, movable: bool) -> None:
    brackets = trees.branches(tree.distances.tree)
    figure = cut_tree(brackets, _ids_by_likeness(tree), tree.cut.height, TREE_HEIGHT)
    left, right = st.columns([4, 1])
    with left:
        chart(figure, "tree", None, config=ONLY_DOWNLOAD)
    with right:
        if movable:
            _cut_slider(tree)
        else:
            st.caption("Prints that are joined under the dashed line are in one group.")
        download_menu(figure, "tree")


def _ids_by_likeness(tree: PrintTree) -> list[str]:
    ids = tree.prints.pictured_ids
    return [ids[at] for at in trees.leaves(tree.distances.tree)]


def _rows(tree: PrintTree, groups: Sequence[Group]) -> list[Row]:
    """Give each group a row. Unnamed prints that stand alone share rows, like beside like."""
    alone = [group for group in groups if len(group.members) == 1 and not group.given_name]
    place = {id: at for at, id in enumerate(_ids_by_likeness(tree))}
    alone.sort(key=lambda group: place[group.ids[0]])
    alone_numbers = {group.number for group in alone}
    rows: list[Row] = [[group] for group in groups if group.number not in alone_numbers]
    per_row = ACROSS // 2 if tree.references else ACROSS
    return rows + [alone[start : start + per_row] for start in range(0, len(alone), per_row)]


def _draw_row(drawer: GroupRows, grouping: Grouping, row: Row) -> None:
    may_edit = changes.may_change(drawer.ctx, drawer.tree.prints)
    with st.container(gap=None if may_edit else "xsmall"):  # the menu brings its own margin
        with st.container(horizontal=True, vertical_alignment="center"):
            if len(row[0].members) > 1 or row[0].given_name:
                drawer.heading(row[0])
            else:
                beside = " :small[· beside its closest reference]" if grouping.references else ""
                title = "Each on its own" if len(row) > 1 else "On its own"
                st.markdown(f"**{title}**{beside}", width="stretch")
            if may_edit:
                group_editor.change_menu(drawer.ctx, grouping, row)
        drawer.draw(row)


def _say(grouping: Grouping) -> None:
    st.markdown(f"**{plain(grouping.summary)}** :small[{plain(grouping.basis)}]")
    notes = list(grouping.notes[:NOTES_SHOWN])
    if len(grouping.notes) > NOTES_SHOWN:
        notes.append(f"…and {len(grouping.notes) - NOTES_SHOWN:,} more like that.")
    if notes:
        st.warning("  \n".join(map(plain, notes)))


def _downloads(drawer: GroupRows, grouping: Grouping, shown: Sequence[Group]) -> None:
    def every_print() -> Rows:
        return table.rows(answer.completed(drawer.ctx, drawer.tree, grouping))

    download_csv("Table", "groups", every_print)
    plate_menu(lambda: drawer.pictures(shown), "groups", across=6, label="Pictures")


def show(ctx: Context) -> None:
    """Draw the page."""
    controls, main = controls_and_main()
    with controls:
        asked = group_question.asked(ctx)
        prints = asked.prints
        narrowed = selection.narrowed(ctx, prints, filters.popover(prints))
    with main:
        if len(prints.pictured_ids) < 2:
            pickers.invite_to_add(ctx, "Grouping needs two prints or more, each with an image.")
            return
        tree = _tree(ctx, asked.question)
        if tree is None:
            return
        standing = saved.shown(ctx, tree)
        group_editor.save_what_was_chosen(ctx, asked, standing)
        with controls:
            group_editor.saving(ctx, asked, standing)
        grouping = standing.grouping
        _say(grouping)
        is_calibrated = tree.cut.source in (CutSource.REFERENCES, CutSource.KNOWN_GROUPS)
        if not is_calibrated:
            _draw_tree(tree, movable=True)

        items = [prints.items[at] for at in np.flatnonzero(prints.passing(narrowed))]
        passing = {item.record.id for item in items if item.sample}
        if not passing:
            st.info(scope.EMPTY)
            return
        drawer = GroupRows(ctx=ctx, tree=tree, width=common_width(tree), passing=passing)
        groups = [group for group in grouping.groups if drawer.members(group)]
        rows = _rows(tree, groups)
        shown: list[Group] = []
        for row in pager.current(rows, ROWS_A_PAGE):
            completed = answer.with_references(ctx, tree, row)
            _draw_row(drawer, grouping, completed)
            shown += completed
        pager.turner(len(rows), ROWS_A_PAGE)
        if is_calibrated:
            with st.expander("How the prints were joined"):
                _draw_tree(tree, movable=False)
    with controls:
        _downloads(drawer, grouping, shown)
