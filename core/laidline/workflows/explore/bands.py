"""Put a heatmap's units in order, and gather them into rows where they are too many to draw."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from laidline.analysis import trees
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.listing import Listing
from laidline.domain.text import natural
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.workflows.explore import edges
from laidline.workflows.measuring.panels import Panel

CELLS = 240
"""Up to this many units get a cell each. More are shown as blocks."""
BLOCKS = 80
EXACT = 1000
"""Up to this many units, all pairs are compared, which takes about half a second."""
_FAMILIES = 10
"""A tree is parted until no branch has more than one in so many of the units."""


@dataclass(frozen=True, kw_only=True)
class Order:
    """The catalogue's order, unless a field or likeness is asked for."""

    field: str | None = None
    by_likeness: bool = False
    group: str | None = None
    """The field of the known groups, which name the rows where they lie together."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Bands:
    """The rows of a heatmap, which are also its columns."""

    members: list[Positions]
    """The units of each row."""
    labels: list[str]
    edge: edges.Edge
    tree: Distances | None
    """The brackets of the tree that gave the order, over rows that are 1 wide from 0."""

    @property
    def are_blocks(self) -> bool:
        """Whether any row stands for several units."""
        return any(len(units) > 1 for units in self.members)


def most_compared(panel: Panel) -> int:
    """Return the most units of which a heatmap compares all pairs."""
    return min(EXACT, panel.ruler.largest)


def _sorted(panel: Panel, units: Positions, field: str) -> Positions:
    """Return the units by a field's numbers, and then by its text. Blanks come last."""
    column = panel.column(field)
    codes = column.codes[units]
    in_text_order = sorted(range(len(column.labels)), key=lambda code: natural(column.labels[code]))
    keys = [np.argsort(in_text_order)[codes], codes == 0]
    numbers = panel.numbers(field)
    if numbers is not None:
        keys.insert(1, numbers[units])
    return units[np.lexsort(keys)]


def _starts(runs: Positions) -> Positions:
    """Return where the rows begin: at each unit, at each run of one value, or evenly."""
    if len(runs) <= CELLS:
        return np.arange(len(runs))
    changes = edges.run_starts(runs)
    longest_run = np.diff(changes, append=len(runs)).max()
    if 1 < len(changes) <= CELLS and longest_run < len(runs) / 2:
        return changes
    return np.arange(BLOCKS) * len(runs) // BLOCKS


def _label(panel: Panel, units: Positions, values: list[str]) -> str:
    """Return a row's label, given its units and their values of the field that groups them."""
    first = panel.units[int(units[0])].label
    if len(units) == 1:
        return first
    if values[0] and len(set(values)) == 1:
        return f"{values[0]} ({len(units)})"
    return f"{first} to {panel.units[units[-1]].label} ({len(units)})"


def has_own_order(listing: Listing, group: str | None) -> bool:
    """Say whether a catalogue lists the records of each group together."""
    if group is None:
        return False
    return edges.lie_together(listing.column(group).codes[: len(listing.samples) or None])


def _by_likeness(panel: Panel, units: Positions) -> tuple[Positions, Distances, Positions]:
    """Return the units in order, the tree's brackets over their places, and where families begin.

    Of very many, an even spread is joined into the tree, and each other follows its closest one.
    """
    affordable = max(most_compared(panel) ** 2 // len(units), BLOCKS)
    joined = units[:: math.ceil(len(units) / affordable)]
    tree = trees.linkage(trees.symmetric(panel.block(joined, joined)))
    joined = joined[trees.leaves(tree)]
    ordered = joined
    counts = np.ones(len(joined), np.intp)
    if len(joined) < len(units):
        distances = np.nan_to_num(panel.block(units, joined), nan=np.inf)
        closest = distances.argmin(1)
        ordered = units[np.lexsort((distances.min(1), closest))]
        counts = np.bincount(closest, minlength=len(joined))
    firsts = counts.cumsum() - counts
    brackets = trees.branches(tree)
    brackets[..., 0] = np.interp(brackets[..., 0], np.arange(len(joined)), firsts + counts / 2)
    families = np.unique(firsts[trees.families(tree, counts, len(units) / _FAMILIES)])
    return ordered, brackets, families[families < len(units)]


@derived
def bands(panel: Panel, units: Positions, order: Order) -> Bands:
    """Return the rows in which some units are drawn."""
    if len(units) < 2:
        raise LaidlineError("A heatmap needs two papers or more. Clear a filter, or add some.")
    brackets = None
    families = None
    runs = np.zeros(len(units), np.intp)
    values = [""] * len(units)
    grouping = order.field or order.group
    if order.by_likeness:
        units, brackets, families = _by_likeness(panel, units)
    elif grouping:
        if order.field:
            units = _sorted(panel, units, order.field)
        column = panel.column(grouping)
        runs = column.codes[units]
        values = [column.labels[code] for code in runs]

    starts = _starts(runs)
    bounds = [*starts.tolist(), len(units)]
    if brackets is not None:  # from the places of units to the places of rows
        brackets[..., 0] = np.interp(brackets[..., 0], bounds, range(len(bounds)))
    spans = [slice(start, end) for start, end in pairwise(bounds)]
    return Bands(
        members=[units[span] for span in spans],
        labels=[_label(panel, units[span], values[span]) for span in spans],
        edge=edges.edge(panel, units, starts, by=order.field, group=order.group, families=families),
        tree=brackets,
    )


def same_papers(source: Panel, units: Positions, target: Panel) -> Positions:
    """Return the units of `target` that show the same papers as some units of `source`."""
    chosen = [source.units[at] for at in units]
    if source.by_record or target.by_record:
        records = {unit.record_key for unit in chosen}
        return np.flatnonzero([unit.record_key in records for unit in target.units])
    samples = {unit.samples[0].key for unit in chosen}
    return np.flatnonzero([unit.samples[0].key in samples for unit in target.units])
