"""What is written along a heatmap's edges: the names of its groups, as many as can be read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np

from laidline.domain.arrays import Positions
from laidline.domain.labels import abridged
from laidline.figures.matrices import MOST_NAMES, Stretch
from laidline.workflows.explore.experts import holds_quantities
from laidline.workflows.measuring.known_groups import candidate_fields
from laidline.workflows.measuring.panels import Panel

LONGEST_NAME = 22
_RUNS_A_VALUE = 1.5
"""A field's values lie together if they are broken into no more runs than this."""
_FIELDS_TRIED = 8
_LEAST_LEAD = 0.15
"""A value names a family if its share there is so much greater than among all the papers."""
_LONGEST_CODE = 3
"""A value of so few letters says nothing without its field."""


@dataclass(frozen=True)
class Edge:
    """Named stretches of rows, and the field that names them, unless ids do."""

    stretches: Sequence[Stretch]
    field: str | None = None


def run_starts(codes: Positions) -> Positions:
    """Return where each run of one value begins."""
    return np.flatnonzero(np.diff(codes, prepend=-1))


def lie_together(codes: Positions) -> bool:
    """Say whether a field's values come in runs. Code 0 is blank, and breaks no run."""
    filled = codes[codes > 0]
    values = len(np.unique(filled))
    return values > 1 and len(run_starts(filled)) <= min(_RUNS_A_VALUE * values, len(filled) / 2)


def _naming_fields(panel: Panel, group: str | None) -> list[str]:
    listing = panel.listings[0]
    texts = (name for name in candidate_fields(listing) if not holds_quantities(listing, name))
    return list(dict.fromkeys(filter(None, [group, *islice(texts, _FIELDS_TRIED)])))


def _spans(starts: Positions, count: int) -> list[tuple[int, int]]:
    return list(pairwise([*starts.tolist(), count]))


def _by_ids(panel: Panel, units: Positions, field: str | None) -> Edge:
    """Name every row, with its group unless its id already says that."""
    stretches = []
    for at, unit in enumerate(units.tolist()):
        name = panel.units[unit].label
        value = panel.column(field).labels[panel.column(field).codes[unit]] if field else ""
        stretches.append(Stretch(at, at + 1, name if value in name else f"{value} · {name}"))
    return Edge(stretches)


def _by_runs(panel: Panel, units: Positions, field: str) -> Edge:
    column = panel.column(field)
    codes = column.codes[units]
    spans = _spans(run_starts(codes), len(units))
    return Edge([Stretch(a, b, column.labels[codes[a]] or "(blank)") for a, b in spans], field)


def _family_name(panel: Panel, members: Positions, units: Positions, fields: Sequence[str]) -> str:
    """Name a branch of a tree by the first field that sets it apart, or else by one paper."""
    for field in fields if len(members) > 1 else ():
        column = panel.column(field)
        counts = np.bincount(column.codes[members], minlength=2)
        code = 1 + int(counts[1:].argmax())
        share = counts[code] / len(members)
        if share > 0.5 and share - np.mean(column.codes[units] == code) > _LEAST_LEAD:
            value = column.labels[code]
            if len(value) <= _LONGEST_CODE:
                value = f"{panel.label(field)} {value}"
            return value if share == 1 else f"mostly {value}"
    return f"like {panel.units[members[len(members) // 2]].label}"


def _named(
    panel: Panel, units: Positions, by: str | None, group: str | None, families: Positions | None
) -> Edge:
    if len(units) <= MOST_NAMES:
        return _by_ids(panel, units, by or group)
    if by:
        return _by_runs(panel, units, by)
    fields = _naming_fields(panel, group)
    together = [field for field in fields if lie_together(panel.column(field).codes[units])]
    edges = [_by_runs(panel, units, field) for field in together]
    if edges:
        return min(edges, key=lambda edge: max(len(edge.stretches), MOST_NAMES))
    if families is not None:
        least = len(units) / MOST_NAMES / 2  # a smaller family is too thin to point at
        spans = [(a, b) for a, b in _spans(families, len(units)) if b - a >= least]
        return Edge(
            [Stretch(a, b, _family_name(panel, units[a:b], units, fields)) for a, b in spans]
        )
    places = range(0, len(units), math.ceil(2 * len(units) / MOST_NAMES))
    return Edge([Stretch(at, at + 1, panel.units[units[at]].label) for at in places])


def _with_room(stretches: Sequence[Stretch], starts: Positions, count: int) -> list[Stretch]:
    """Move stretches from units to rows, and keep the largest whose names do not overlap."""
    rows = np.arange(len(starts) + 1)
    least_gap = len(starts) / MOST_NAMES
    kept: list[Stretch] = []
    for stretch in sorted(stretches, key=lambda each: each.start - each.end):
        start, end = np.interp([stretch.start, stretch.end], [*starts, count], rows).tolist()
        placed = replace(stretch, start=start, end=end)
        if all(abs(placed.middle - other.middle) >= least_gap for other in kept):
            kept.append(placed)
    return sorted(kept, key=lambda each: each.start)


def edge(
    panel: Panel,
    units: Positions,
    starts: Positions,
    *,
    by: str | None,
    group: str | None,
    families: Positions | None,
) -> Edge:
    """Return the names for some ordered units, whose rows begin at `starts`.

    `by` is the field that gave the order. If likeness did, `families` says where the branches of
    its tree begin. Of the fields whose values lie together, one whose names all fit is preferred.
    """
    named = _named(panel, units, by, group, families)
    kept = _with_room(named.stretches, starts, len(units))
    names = abridged([" ".join(each.name.split()) for each in kept], LONGEST_NAME)
    pairs = zip(kept, names, strict=True)
    return replace(named, stretches=[replace(each, name=name) for each, name in pairs])
