"""How far apart two papers are under each method, and where each stands in the other's search."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import streamlit as st

from laidline.domain.finding import distance_text
from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.errors import LaidlineError
from laidline.jobs import control
from laidline.methods import registry
from laidline.workflows.context import Context
from laidline.workflows.explore import compare
from laidline.workflows.identify.paper_rank import Standing, standing
from laidline.workflows.measuring import methods, panels, spaces
from laidline_dashboard.widgets.common import jobs
from laidline_dashboard.widgets.common.downloads import download_csv
from laidline_dashboard.widgets.common.messages import plain
from laidline_dashboard.widgets.common.table import table

Pair: TypeAlias = Sequence[tuple[Listing, Sample]]

_HEADER = ["Method", "Distance", "Right, in a search for left", "Left, in a search for right"]


@dataclass(frozen=True, kw_only=True)
class BothWays:
    """The second paper in a search for the first, and the first in a search for the second."""

    method: str
    forward: Standing
    back: Standing | None


@dataclass(kw_only=True)
class PairDistances:
    """How two papers stand under each method that is ready, the second one's default first."""

    ready: list[BothWays] = field(default_factory=list)
    unmeasured: list[str] = field(default_factory=list)
    """The quick methods that are not ready."""


def _in_one_collection(ctx: Context, pair: Pair, method: str, by_record: bool) -> BothWays | None:
    (listing, first), (_, second) = pair
    panel = panels.panel(ctx, [listing.collection.name], method, by_record)
    ranks = compare.pair_ranks(ctx, panel, [first.key, second.key])
    if math.isnan(ranks.distance):
        return None
    forward = Standing(
        distance=ranks.distance,
        turn=ranks.turn,
        place=ranks.rank_of_second,
        candidates=ranks.candidates,
    )
    back = replace(forward, place=ranks.rank_of_first)
    return BothWays(method=method, forward=forward, back=back)


def _in_other_collection(ctx: Context, pair: Pair, method: str) -> Standing | None:
    """Return None also where the search cannot be made, as when a scale is not known."""
    (home, query), (references, reference) = pair
    name = references.collection.name
    if spaces.is_ready(ctx, name, method, at_once=0):
        with suppress(LaidlineError):
            space = spaces.space(ctx, name, method)
            return standing(ctx, space, reference.record, home, query.record)
    return None


def _both_ways(ctx: Context, pair: Pair, method: str, by_record: bool) -> BothWays | None:
    (first, _), (second, _) = pair
    if first.collection.key == second.collection.key:
        return _in_one_collection(ctx, pair, method, by_record)
    forward = _in_other_collection(ctx, pair, method)
    if forward is None:
        return None
    back = _in_other_collection(ctx, pair[::-1], method)
    return BothWays(method=method, forward=forward, back=back)


def distances_of(ctx: Context, pair: Pair, by_record: bool) -> PairDistances:
    """Return the two papers' standings, without measuring anything."""
    references = pair[1][0]
    found = PairDistances()
    default = methods.choice(ctx, None, references.collection).name
    for method in dict.fromkeys([default, *methods.choices(ctx)]):
        if spaces.is_ready(ctx, references.collection.name, method, at_once=0):
            both_ways = _both_ways(ctx, pair, method, by_record)
            if both_ways:
                found.ready.append(both_ways)
        elif not methods.choice(ctx, method).slow:
            found.unmeasured.append(method)
    return found


def sentence(pair: Pair, forward: Standing) -> str:
    """Return, as Markdown, where a search for the first paper puts the second."""
    first, second = (plain(sample.record) for _, sample in pair)
    if forward.place is None:
        return f"Both images are of {first}. They lie {distance_text(forward.distance)} apart."
    place = "first" if forward.place == 1 else f"in place {forward.place:,}"
    turned = f", turned {90 * forward.turn}° anticlockwise," if forward.turn else ""
    return f"A search for {first}{turned} lists {second} {place} of {forward.candidates:,}."


def _place_text(found: Standing | None) -> str:
    if found is None:
        return ""
    return "same record" if found.place is None else f"{found.place:,} of {found.candidates:,}"


def show_distances(ctx: Context, pair: Pair, distances: PairDistances) -> None:
    """Show a row for each method, and offer to measure with those that are missing."""
    rows = [
        [
            registry.label(each.method),
            distance_text(each.forward.distance),
            _place_text(each.forward),
            _place_text(each.back),
        ]
        for each in distances.ready
    ]
    if rows:
        table(_HEADER, rows, max_rows=5)
    with st.container(horizontal=True):
        if rows:
            download_csv("Distances", "pair", lambda: [_HEADER, *rows])
        if distances.unmeasured and st.button("Measure with the other quick methods"):
            work = {"collections": [pair[1][0].collection.name], "names": distances.unmeasured}
            control.start(ctx, "methods", "Measuring with more methods", work)
    jobs.show_jobs(ctx, "methods", done=False)
