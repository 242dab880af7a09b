"""Score a method against a collection's known groups."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis import summary
from laidline.analysis.retrieval import Retrieval, codes, retrieve
from laidline.cache import derived
from laidline.domain.arrays import Positions
from laidline.domain.text import natural
from laidline.errors import LaidlineError, Remedy
from laidline.methods import registry
from laidline.methods.base import Distances
from laidline.progress import Progress, silent
from laidline.workflows.measuring import known_groups, methods
from laidline.workflows.measuring.panels import Panel
from laidline.workflows.measuring.rulers import MeasurementRuler, TextureRuler
from laidline.workflows.measuring.units import Unit

SCORES = ("p_at_1", "mrr", "map")
MAX_VALUES = 60


@dataclass(frozen=True, kw_only=True)
class Miss:
    """A query whose known matches did not all come first."""

    unit: int
    ranks: list[int]
    """Where its matches came, from 1."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    """Where each unit's known matches came, when it was ranked against the others."""

    panel: Panel
    units: Positions
    """The units that took part. Positions in `found` and `groups` count along these."""
    groups: Positions
    found: Retrieval

    @property
    def way(self) -> str:
        """A sentence that says what one query was."""
        if not isinstance(self.panel.ruler, TextureRuler):
            return "Each record was searched for by its measurements, among the other records."
        if self.panel.by_record:
            return "Each record was searched for with all its views together, among the others."
        return "Each image was searched for on its own, among the images of the other records."

    @property
    def trained_on_labels(self) -> bool:
        """Whether the model learned from the labels of any query, which flatters its score."""
        if not isinstance(self.panel.ruler, TextureRuler):
            return False
        labelled = self.panel.ruler.space.choice.labelled
        queries = [self.panel.units[at] for at in self.units[self.found.queries]]
        marks = (methods.image_mark(sample) for unit in queries for sample in unit.samples)
        return not labelled.isdisjoint(marks)

    def overall(self) -> summary.Summary:
        """Return the scores of all the queries."""
        return summary.summarise(self.found, self.groups)

    def by(self, field: str) -> dict[str, summary.Summary]:
        """Return the scores for each of a field's commonest values.

        Each query is still ranked against all the units.
        """
        column = self.panel.column(field)
        cells = column.codes[self.units]
        counts = np.bincount(cells[self.found.queries])
        commonest = np.argsort(-counts, kind="stable")[:MAX_VALUES]
        used = [code for code in commonest if counts[code]]
        scores = {}
        for code in sorted(used, key=lambda code: natural(column.labels[code])):
            label = column.labels[code] or "(blank)"
            scores[label] = summary.summarise(self.found, self.groups, cells == code)
        return scores

    def worst(self, count: int) -> list[Miss]:
        """Return up to `count` queries that missed, the worst first."""
        precisions = self.found.scores()[:, SCORES.index("map")]
        return [
            Miss(
                unit=int(self.units[self.found.queries[at]]),
                ranks=self.found.ranks[at].tolist(),
            )
            for at in np.argsort(precisions, kind="stable")[:count]
            if precisions[at] < 1
        ]


def _images_of(unit: Unit) -> object:
    """Return a value that is equal for copies of the same windows, or None without an image."""
    return tuple((sample.sha256, sample.box) for sample in unit.samples) or None


def evaluate(
    panel: Panel, field: str, units: Positions | None = None, progress: Progress = silent
) -> Evaluation:
    """Rank each unit, or each of `units`, against the rest. Equal values of `field` are matches.

    Neither a query's own record nor a copy of its image ever counts as a match. The catalogue's
    twins are kept out of the distances, since they are often the very answer.
    """
    panel = panel.blind
    chosen = np.arange(len(panel)) if units is None else units
    if not len(chosen):
        raise LaidlineError("Nothing passes these filters. Clear one to see more.")
    for listing in panel.listings:
        known_groups.check_known(listing, field)
    name = panel.listings[0].field(field)
    if isinstance(panel.ruler, MeasurementRuler) and name in panel.ruler.fields:
        raise LaidlineError(
            f'"{panel.label(name)}" is one of the measurements, so it cannot also say whether they '
            "find the right paper."
        )
    groups = codes([code or None for code in panel.column(name).codes[chosen].tolist()])
    images = codes([_images_of(panel.units[at]) for at in chosen])

    def rows(positions: Positions) -> Distances:
        distances = panel.block(chosen[positions], chosen)
        distances[images[positions, None] == images] = np.nan
        return distances

    found = retrieve(rows, groups, panel.records[chosen], progress)
    if not len(found.queries):
        raise LaidlineError(
            f'No two records that can be compared have the same "{panel.label(name)}", so there '
            "is nothing to score."
        )
    return Evaluation(panel=panel, units=chosen, groups=groups, found=found)


@derived
def for_a_page(
    panel: Panel, field: str, units: Positions, progress: Progress = silent
) -> Evaluation:
    """Return what `evaluate` does, remembered, or refuse where the wait would be long."""
    if len(units) > panel.ruler.largest:
        raise LaidlineError(
            f"{registry.label(panel.method)} is too slow to score more than "
            f"{panel.ruler.largest:,} items here.",
            Remedy.SCORE_FEWER,
        )
    return evaluate(panel, field, units, progress)
