"""Put a heatmap's units in order, and gather them into rows where they are too many to draw."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from laidline.analysis import trees
from laidline.cache import derived
from laidline.domain.positions import Positions
from laidline.domain.text import natural
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.workflows.measuring.panels import Panel

CELLS = 240
"""Up to this many units get a cell each. More are shown as blocks."""
BLOCKS = 80
EXACT = 1600
"""Up to this many units, all pairs are compared."""


@dataclass(frozen=True, kw_only=True)
class Order:
    """The catalogue's order, unless a field or likeness is asked for."""

    field: str | None = None
    by_likeness: bool = False
    group: str | None = None
    """The field whose runs are outlined when the order is the catalogue's."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Bands:
    """The rows of a heatmap, which are also its columns."""

    members: list[Positions]
    """The units of each row."""
    labels: list[str]
    borders: list[int]
    """The rows at which another group begins."""
    tree: Distances | None
    """The brackets of the tree that gave the order, as `trees.branches` gives them."""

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
    changes = np.flatnonzero(np.diff(runs, prepend=-1))
    longest_run = np.diff(changes, append=len(runs)).max()
    if 1 < len(changes) <= CELLS and longest_run < len(runs) / 2:
        return changes
    return np.arange(BLOCKS) * len(runs) // BLOCKS


def _label(panel: Panel, units: Positions, values: list[str]) -> str:
    """Return a row's label, given its units and their values of the outlined field."""
    first = panel.units[int(units[0])].label
    if len(units) == 1:
        return first
    if values[0] and len(set(values)) == 1:
        return f"{values[0]} ({len(units)})"
    return f"{first} to {panel.units[units[-1]].label} ({len(units)})"


@derived
def _by_likeness(panel: Panel, units: Positions) -> Distances:
    if len(units) > most_compared(panel):
        raise LaidlineError(
            f"Up to {most_compared(panel):,} items can be put in order of likeness. Filter or "
            "select fewer, or choose another order."
        )
    return trees.linkage(trees.symmetric(panel.block(units, units)))


def bands(panel: Panel, units: Positions, order: Order) -> Bands:
    """Return the rows in which some units are drawn."""
    if len(units) < 2:
        raise LaidlineError("A heatmap needs two papers or more. Clear a filter, or add some.")
    brackets = None
    runs = np.zeros(len(units), np.intp)
    values = [""] * len(units)
    outlined = order.field or order.group
    if order.by_likeness:
        tree = _by_likeness(panel, units)
        units = units[trees.leaves(tree)]
        brackets = trees.branches(tree)
    elif outlined:
        if order.field:
            units = _sorted(panel, units, order.field)
        column = panel.column(outlined)
        runs = column.codes[units]
        values = [column.labels[code] for code in runs]

    starts = _starts(runs)
    edges = [*starts.tolist(), len(units)]
    if brackets is not None:  # from the places of units to the places of rows
        brackets[..., 0] = np.interp(brackets[..., 0] + 0.5, edges, range(len(edges))) - 0.5
    borders = np.flatnonzero(np.diff(runs[starts])) + 1
    spans = [slice(start, end) for start, end in pairwise(edges)]
    return Bands(
        members=[units[span] for span in spans],
        labels=[_label(panel, units[span], values[span]) for span in spans],
        borders=borders.tolist() if len(borders) <= len(starts) / 2 else [],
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
