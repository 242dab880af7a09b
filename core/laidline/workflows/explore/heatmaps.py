"""The method's matrix beside the expert's, in one order."""

import math
from dataclasses import dataclass

import numpy as np

from laidline.analysis import disputes, matrices, trees
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.methods.base import Distances
from laidline.workflows.context import Context
from laidline.workflows.explore.bands import Bands, Order, bands, most_compared
from laidline.workflows.explore.experts import Expert, expert_matrix
from laidline.workflows.measuring.panels import Panel


@dataclass(frozen=True, eq=False, kw_only=True)
class Heatmap:
    """Square matrices over the units that were compared, and the rows in which they are drawn."""

    bands: Bands
    units: Positions
    """The units that were compared, in order. The matrices count along these."""
    starts: Positions
    """Where each row begins among `units`."""
    distances: Distances
    said: Distances | None
    disagreement: disputes.Disagreement | None

    @property
    def is_estimated(self) -> bool:
        """Whether a block's mean comes from an even spread of its members, not from all."""
        return len(self.units) < sum(map(len, self.bands.members))

    def cells(self, matrix: Distances) -> Distances:
        """Return one of the matrices as it is drawn, with one mean for each block."""
        return matrices.block_means(matrix, self.starts) if self.bands.are_blocks else matrix


def _compared_members(panel: Panel, rows: Bands) -> list[Positions]:
    """Return each row's units, or an even spread of them where all would take too long."""
    most = most_compared(panel)
    if sum(map(len, rows.members)) <= most:
        return rows.members
    per_row = most / len(rows.members)
    return [units[:: math.ceil(len(units) / per_row)] for units in rows.members]


@derived
def _distances(panel: Panel, units: Positions) -> Distances:
    return trees.symmetric(panel.block(units, units))


@derived
def _common_scale(panel: Panel, units: Positions, said: Distances) -> disputes.CommonScale:
    return disputes.common_scale(said, _distances(panel, units))


@derived
def _disagreement(
    panel: Panel, units: Positions, said: Distances, scale: disputes.CommonScale | None
) -> disputes.Disagreement:
    return disputes.disagreement(said, _distances(panel, units), scale)


def _scale(
    ctx: Context, panel: Panel, units: Positions, expert: Expert, order: Order
) -> disputes.CommonScale | None:
    """Return the scale on which the heatmap of these units shows its differences."""
    compared = np.concatenate(_compared_members(panel, bands(panel, units, order)))
    said = expert_matrix(ctx, panel, compared, expert)
    return None if said is None else _common_scale(panel, compared, said)


def heatmap(
    ctx: Context,
    panel: Panel,
    units: Positions,
    expert: Expert,
    order: Order,
    *,
    within: Positions | None = None,
) -> Heatmap:
    """Compare some units with one another, by the method and by the expert.

    For a block that was opened, `within` gives the units of the whole heatmap. The block then
    shows the same disputes as it did there.
    """
    rows = bands(panel, units, order)
    members = _compared_members(panel, rows)
    compared = np.concatenate(members)
    said = expert_matrix(ctx, panel, compared, expert)
    disagreement = None
    if said is not None:
        scale = None if within is None else _scale(ctx, panel, within, expert, order)
        disagreement = _disagreement(panel, compared, said, scale)
    return Heatmap(
        bands=rows,
        units=compared,
        starts=np.cumsum([0, *map(len, members[:-1])]),
        distances=_distances(panel, compared),
        said=said,
        disagreement=disagreement,
    )


@dataclass(frozen=True, kw_only=True)
class Stray:
    """A unit that lies nearer to the papers with another value of a field than to its own."""

    unit: int
    nearer_value: str
    to_own: float
    to_nearer: float


def strays(panel: Panel, drawn: Heatmap, field: str) -> list[Stray]:
    """Return the compared units that may have the wrong value of a field, the worst first."""
    column = panel.column(field)
    used, groups = np.unique([0, *column.codes[drawn.units]], return_inverse=True)
    return [
        Stray(
            unit=int(drawn.units[misfit.item]),
            nearer_value=column.labels[used[misfit.nearer_group]],
            to_own=misfit.to_own,
            to_nearer=misfit.to_nearer,
        )
        for misfit in matrices.misfits(drawn.distances, groups[1:])
    ]
