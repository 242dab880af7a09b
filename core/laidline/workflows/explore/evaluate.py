"""Score a method against a collection's known groups."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis import summary
from laidline.analysis.retrieval import Retrieval, codes, retrieve
from laidline.cache import derived
from laidline.domain.positions import Positions
from laidline.domain.text import natural
from laidline.errors import LaidlineError, Remedy
from laidline.methods.base import Distances
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups, methods
from laidline.workflows.measuring.panels import Panel

SCORES = ("p_at_1", "mrr", "map")
MAX_VALUES = 60


@dataclass(frozen=True, eq=False)
class Evaluation:
    panel: Panel
    units: Positions
    """The units that took part. Positions in `found` and `groups` count along these."""
    groups: Positions
    found: Retrieval

    @property
    def trained_on_labels(self) -> bool:
        """Whether the model learned from the labels of any query, which flatters its score."""
        seen, asked = self.panel.choice.labelled, self.units[self.found.queries]
        return bool(seen) and any(
            methods.image_mark(s) in seen for at in asked for s in self.panel.units[at].samples
        )

    def overall(self) -> summary.Summary:
        return summary.summarise(self.found, self.groups)

    def by(self, field: str) -> dict[str, summary.Summary]:
        """The queries split by a field's commonest values. Each is still ranked against all."""
        column = self.panel.column(field)
        cells = column.codes[self.units]
        counts = np.bincount(cells[self.found.queries])
        common = [code for code in np.argsort(-counts, kind="stable")[:MAX_VALUES] if counts[code]]
        common.sort(key=lambda code: natural(column.labels[code]))
        return {
            column.labels[c] or "(blank)": summary.summarise(self.found, self.groups, cells == c)
            for c in common
        }

    def worst(self, count: int) -> list[tuple[int, int, float]]:
        """Units with their first match's rank and their average precision, the lowest first."""
        precisions = self.found.scores()[:, 2]
        order = [at for at in np.argsort(precisions, kind="stable")[:count] if precisions[at] < 1]
        return [
            (
                int(self.units[self.found.queries[at]]),
                int(self.found.ranks[at][0]),
                float(precisions[at]),
            )
            for at in order
        ]


def evaluate(panel: Panel, field: str, units: Positions | None = None) -> Evaluation:
    """Neither a query's own record nor a copy of its image ever counts as a match."""
    chosen = np.arange(len(panel)) if units is None else units
    if not len(chosen):
        raise LaidlineError("Nothing passes these filters. Clear one to see more.")
    for listing in panel.listings:
        known_groups.check_known(listing, field)
    name = panel.listings[0].field(field)
    own = [panel.units[at] for at in chosen]
    known = codes([code or None for code in panel.column(name).codes[chosen].tolist()])
    images = codes([tuple(sample.window for sample in unit.samples) for unit in own])
    records = codes([(unit.listing.collection.key, unit.record.id) for unit in own])

    def rows(at: Positions) -> Distances:
        distances = panel.block(chosen[at], None if len(chosen) == len(panel) else chosen)
        distances[images[at, None] == images] = np.nan
        return distances

    found = retrieve(rows, known, records)
    if not len(found.queries):
        raise LaidlineError(
            f'No two records with images have the same "{name}", so there is nothing to score.'
        )
    return Evaluation(panel, chosen, known, found)


def for_a_page(ctx: Context, panel: Panel, field: str, units: Positions) -> Evaluation:
    """Remembered until the collection changes, and refused where the wait would be long."""
    if len(units) > panel.choice.largest:
        raise LaidlineError(
            f"{panel.choice.name} is too slow to score more than {panel.choice.largest:,} items "
            "here.",
            Remedy.SCORE_FEWER,
        )
    return _remembered(panel, field, units)


_remembered = derived(evaluate)
