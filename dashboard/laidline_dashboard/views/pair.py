"""Two samples side by side."""

import math

import streamlit as st

from laidline.domain.actors import Role
from laidline.domain.finding import distance_text
from laidline.domain.judgements import Task
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.jobs import control
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.measuring import methods, panels, spaces
from laidline.workflows.teach import judging
from laidline_dashboard import pages
from laidline_dashboard.widgets.common import jobs, url
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table
from laidline_dashboard.widgets.common.viewer import viewer
from laidline_dashboard.widgets.teach import rating

Pair = list[tuple[Listing, Sample]]


def _fields(pair: Pair) -> None:
    fields = [listing.records[sample.record].fields for listing, sample in pair]
    names = list(dict.fromkeys(name for own in fields for name in own))
    differ = [name for name in names if fields[0].get(name) != fields[1].get(name)]
    alike = ", ".join(name for name in names if name not in differ)
    st.markdown("**Fields that differ** " + f":small[{plain('Alike: ' + alike)}]" * bool(alike))
    if differ:
        rows = [[name, *(own.get(name, "") for own in fields)] for name in differ]
        table(["Field", *(sample.record for _, sample in pair)], rows, max_rows=5)


def _distances(ctx: Context, pair: Pair, by_record: bool) -> None:
    listings = list({listing.collection.key: listing for listing, _ in pair}.values())
    if len(listings) > 1 and not panels.fit_together(*(one.collection for one in listings)):
        st.info(
            "These collections differ in scale or window, so the two have no distance. Use "
            "Search to compare them."
        )
        return
    names, rows, unmeasured = [one.collection.name for one in listings], [], []
    for name in methods.choices(ctx):
        if waiting := [
            each for each in names if not spaces.is_ready(ctx, each, name, names[0], at_once=0)
        ]:
            unmeasured += [(each, name) for each in waiting]
            continue
        panel = panels.panel(ctx, names, name, by_record)
        distance, *ranks = compare.pair(panel, [sample.key for _, sample in pair])
        if not math.isnan(distance):
            rows.append(
                [
                    name,
                    distance_text(distance),
                    *(f"{rank:,} of {len(panel) - 1:,}" for rank in ranks),
                ]
            )
    st.markdown("**Distances** " + ":small[over all the views that they share]" * by_record)
    table(
        ["Method", "Distance", "Right, among left's neighbours", "Left, among right's"],
        rows,
        max_rows=5,
    )
    quick = [(each, name) for each, name in unmeasured if not methods.choice(ctx, name).slow]
    with st.container(horizontal=True):
        download_csv(
            "CSV", "pair", lambda: [["method", "distance", "rank of right", "rank of left"], *rows]
        )
        if quick and st.button("Measure with the other quick methods"):
            work = {"collections": names, "names": list(dict.fromkeys(name for _, name in quick))}
            control.start(ctx, "methods", "Measuring with more methods", work)
    jobs.show_jobs(ctx, "methods", done=False)


def _rate(ctx: Context, pair: Pair) -> None:
    (listing, a), (_, b) = pair
    with st.popover("How alike do you find them?"):
        if judge := rating.judge_name(ctx, listing):
            said = judging.answers(ctx, listing.collection.name)
            own = [
                j
                for j in said
                if (j.judge, j.task, {j.a, j.b}) == (judge, Task.SIMILARITY, {a.file, b.file})
            ]
            if own:
                st.markdown(f"You said: {rating.LIKENESS[round(4 * own[0].value)].lower()}.")
                st.button(
                    "Undo", on_click=judging.undo, args=(ctx, listing.collection.name, own[0])
                )
            else:
                rating.likeness_buttons(ctx, listing, judge, a.file, b.file)


def _views(pair: Pair) -> Pair:
    """The two records in a view that they share."""
    own = [{s.view: s for s in listing.samples_of[sample.record]} for listing, sample in pair]
    if not (shared := [view for view in own[0] if view in own[1]]):
        return pair
    view = url.segments("View", "view", shared, label_visibility="collapsed", format_func=plain)
    return [(listing, views[view]) for (listing, _), views in zip(pair, own, strict=True)]


def show(ctx: Context) -> None:
    if not (url.get("a") and url.get("b")):
        st.info("Select two samples on any page, and open them from the Selection menu.")
        return
    pair = [ctx.locate(url.number(side)) for side in "ab"]
    distinct = len({(listing.collection.key, sample.record) for listing, sample in pair}) == 2
    by_record = distinct and any(listing.has_views for listing, _ in pair) and not url.get("views")
    shown = _views(pair) if by_record else pair
    for column, (listing, sample) in zip(st.columns(2), shown, strict=True):
        with column:
            name = listing.collection.name
            label = (
                f"**{plain(sample.record)}** {plain(sample.view)} · {plain(name)}"
                + " (simulated)" * listing.collection.simulated
            )
            pages.link("sample", label, c=name, s=str(sample.key))
    viewer(ctx, shown, "pair", 350)
    left, right = st.columns(2)
    with left:
        _fields(pair)
        if ctx.may(Role.EDITOR) and pair[0][0] is pair[1][0] and distinct:
            _rate(ctx, shown)
    with right:
        _distances(ctx, pair, by_record)
