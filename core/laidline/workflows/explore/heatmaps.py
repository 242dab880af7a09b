"""The method's matrix beside the expert's, in one order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from laidline.analysis import matrices
from laidline.analysis.judged import Opinions, isomap_filled
from laidline.domain.positions import Positions
from laidline.domain.text import find, natural
from laidline.errors import LaidlineError
from laidline.methods.base import Distances
from laidline.tables.labels import match_labels
from laidline.workflows.collections import edit
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.teach import judgements

CELLS = 240
"""Up to this many items get a cell each. More are shown as blocks."""
BLOCKS = 80
EXACT = 1600
"""Past this many, a block's mean is estimated from an even spread of its members."""


@dataclass(frozen=True)
class Expert:
    """Graded fields, the closest relation first; or an assessment, of one judge or pooled."""

    fields: Sequence[str] = ()
    assessment: str | None = None
    judge: str | None = None
    isomap: bool = False


@dataclass(frozen=True)
class Order:
    """By catalogue, by a field, or by a tree cut into `clusters`."""

    field: str | None = None
    clusters: int | None = None


@dataclass(frozen=True, eq=False)
class Heatmap:
    bands: list[Positions]
    """The units of each row, which is also a column."""
    labels: list[str]
    borders: list[int]
    computed: Distances
    expert: Distances | None
    difference: Distances | None
    units: Positions
    """The units that were compared, in order. The rest count along these."""
    distances: Distances
    said: Distances | None
    disagreement: matrices.Disagreement | None
    tree: Distances | None
    clusters: Positions | None

    @property
    def in_blocks(self) -> bool:
        return any(len(band) > 1 for band in self.bands)

    @property
    def estimated(self) -> bool:
        return len(self.units) < sum(map(len, self.bands))


def expert_matrix(ctx: Context, panel: Panel, units: Positions, expert: Expert) -> Distances | None:
    """0 for alike and 1 for unlike. NaN where nothing was said."""
    if expert.assessment is None:
        for listing in panel.listings:
            for name in expert.fields:
                known_groups.check_known(listing, name)
        return (
            matrices.graded([panel.column(name).codes[units] for name in expert.fields])
            if expert.fields
            else None
        )
    listing = panel.listings[0]
    said = judgements.about_pairs(judgements.load(ctx, listing.collection.name, expert.assessment))
    place = {int(unit): at for at, unit in enumerate(units)}
    places = {
        label: [
            place[unit] for unit in set(panel.layout.sheets[positions].tolist()) if unit in place
        ]
        for label, positions in match_labels(listing, judgements.labels_of(said)).positions.items()
    }
    opinions = Opinions(said, places, len(units))
    similarity = opinions.of(expert.judge) if expert.judge else opinions.pooled()
    return 1 - (isomap_filled(similarity) if expert.isomap else similarity)


def _sorted(panel: Panel, units: Positions, field: str) -> Positions:
    column, numbers = panel.column(field), panel.numbers(field)
    by_text = np.argsort(sorted(range(len(column.labels)), key=lambda i: natural(column.labels[i])))
    codes = column.codes[units]
    keys = [by_text[codes], *([] if numbers is None else [numbers[units]]), codes == 0]
    return units[np.lexsort(keys)]


def _starts(runs: Positions) -> Positions:
    """Where the bands begin: at each unit, at each group, or evenly."""
    changes = np.flatnonzero(np.diff(runs, prepend=-1))
    if len(runs) <= CELLS:
        return np.arange(len(runs))
    if 1 < len(changes) <= CELLS and np.diff(changes, append=len(runs)).max() < len(runs) / 2:
        return changes
    return np.arange(BLOCKS) * len(runs) // BLOCKS


def heatmap(
    ctx: Context, panel: Panel, units: Positions, expert: Expert, order: Order, group: str | None
) -> Heatmap:
    """`group` draws the borders when the order is the catalogue's."""
    most, tree, clusters = min(EXACT, panel.choice.largest), None, None
    if len(units) < 2:
        raise LaidlineError("A heatmap needs two samples or more. Clear a filter, or add some.")
    if order.clusters:
        if len(units) > most:
            raise LaidlineError(
                f"Clustering takes up to {most:,} items. Filter or select fewer, or open a "
                "block first."
            )
        linkage = matrices.tree(panel.block(units, units))
        leaves = matrices.leaves(linkage)
        units, clusters, tree = (
            units[leaves],
            matrices.cut(linkage, order.clusters)[leaves],
            matrices.branches(linkage),
        )
        runs, names = clusters, [f"cluster {number}" for number in clusters]
    else:
        units = _sorted(panel, units, order.field) if order.field else units
        column = panel.column(name) if (name := order.field or group) else None
        runs = column.codes[units] if column else np.zeros(len(units), np.intp)
        names = [column.labels[code] if column else "" for code in runs]

    starts = _starts(runs)
    bands = np.split(units, starts[1:])
    step = 1 if len(units) <= most else None
    members = [band[:: step or -(-len(band) * len(bands) // most)] for band in bands]
    compared, firsts = np.concatenate(members), np.cumsum([0, *map(len, members[:-1])])
    distances, said = panel.block(compared, compared), expert_matrix(ctx, panel, compared, expert)
    found = None if said is None else matrices.disagreement(said, distances)

    def shown(matrix: Distances) -> Distances:
        return matrix if len(bands) == len(units) else matrices.block_means(matrix, firsts)

    def label(start: int, end: int) -> str:
        first, last = panel.units[units[start]].label, panel.units[units[end - 1]].label
        whole_group = names[start] and (runs[start:end] == runs[start]).all()
        return (
            first
            if end - start == 1
            else f"{names[start] if whole_group else f'{first} to {last}'} ({end - start})"
        )

    borders = np.flatnonzero(np.diff(runs[starts])) + 1
    if tree is not None:  # from the places of units to the places of bands
        tree[..., 0] = (
            np.interp(tree[..., 0] + 0.5, [*starts, len(units)], range(len(starts) + 1)) - 0.5
        )
    return Heatmap(
        bands,
        [label(start, end) for start, end in pairwise([*starts, len(units)])],
        borders.tolist() if len(borders) <= len(bands) / 2 else [],
        shown(distances),
        None if said is None else shown(said),
        None if found is None else shown(found.difference),
        compared,
        distances,
        said,
        found,
        tree,
        clusters,
    )


def misfits(panel: Panel, drawn: Heatmap, field: str) -> list[tuple[int, str, float, float]]:
    """Units nearer to another group than to their own: that group, and the two mean distances."""
    column = panel.column(field)
    found = matrices.misfits(drawn.distances, column.codes[drawn.units])
    return [
        (int(drawn.units[at]), column.labels[code], own, other) for at, code, own, other in found
    ]


def save_clusters(ctx: Context, panel: Panel, drawn: Heatmap, field: str) -> None:
    """As a field that is marked as computed. Records that were not clustered are left blank."""
    assert drawn.clusters is not None
    numbers: dict[tuple[int, str], set[int]] = defaultdict(set)
    for at, cluster in zip(drawn.units, drawn.clusters.tolist(), strict=True):
        numbers[panel.units[at].listing.collection.key, panel.units[at].record.id].add(cluster)
    for listing in panel.listings:
        name, key = find(field, listing.collection.fields) or field, listing.collection.key
        cells = {
            id: ", ".join(f"cluster {n}" for n in sorted(numbers[key, id]))
            for id in listing.records
        }
        edits = [
            (r, {name: cells[id]})
            for id, r in listing.records.items()
            if cells[id] or name in r.fields
        ]
        edit.write_fields(
            ctx,
            listing.collection.name,
            edits,
            f'Saved clusters by {panel.choice.name} to "{name}"',
            computed=True,
        )
