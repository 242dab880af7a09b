"""A small interface for notebooks. It acts as the workspace's owner."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.domain.finding import Finding
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import ImageError
from laidline.workflows.collections.adding import request, write
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, panels, spaces

AnyPath: TypeAlias = str | PathLike[str]


@dataclass(frozen=True)
class Row:
    id: str
    file: str
    view: str
    fields: Mapping[str, str]


@dataclass(frozen=True)
class Scores:
    queries: int
    p_at_1: float
    mrr: float
    map: float
    trained_on_labels: bool


class Collection:
    """A named collection of a workspace. `add` makes it. A `method` of None is its default."""

    def __init__(self, name: str, workspace: AnyPath | None = None) -> None:
        self.name = name
        self._ctx = Context.open(None if workspace is None else Path(workspace))

    def add(
        self,
        *paths: AnyPath,
        catalogue: AnyPath | None = None,
        um_per_px: float | None = None,
        same_scale: bool = False,
    ) -> Outcome:
        table = None if catalogue is None else request.table_at(self._ctx, Path(catalogue))
        batches = request.from_paths(self._ctx, list(map(Path, paths)), table)
        return write.add(
            self._ctx, self.name, batches, request.Options(scale=Scale(um_per_px, same_scale))
        )

    def samples(self) -> list[Row]:
        """In the order of the rows of `vectors` and `distances`."""
        items = self._ctx.listing(self.name).items
        return [Row(record.id, s.file, s.view, dict(record.fields)) for record, s in items if s]

    def search(
        self,
        *views: AnyPath,
        method: str | None = None,
        count: int = 10,
        um_per_px: float | None = None,
        same_scale: bool = False,
    ) -> Finding:
        """One sheet, by one image or by several views of it."""
        space, query = spaces.space(self._ctx, self.name, method), []
        if not views:
            raise ImageError("Give at least one image.")
        for path in map(Path, views):
            try:
                query.append(
                    captures.capture(space.listing, path.name, path, Scale(um_per_px, same_scale))
                )
            except ImageError as error:
                raise error.about(path) from error
        return search.finding_for(self._ctx, space, query, Question(count=count))

    def vectors(self, method: str | None = None) -> NDArray[np.float32]:
        return spaces.space(self._ctx, self.name, method).vectors.copy()

    def distances(
        self, method: str | None = None, rows: slice = slice(None)
    ) -> NDArray[np.float64]:
        """From the samples in `rows` to all. Take a large collection a few rows at a time."""
        space = spaces.space(self._ctx, self.name, method)
        return space.rows(np.arange(len(space.vectors))[rows])

    def evaluate(self, group_by: str, method: str | None = None) -> Scores:
        scored = evaluate.evaluate(panels.panel(self._ctx, [self.name], method), group_by)
        p_at_1, mrr, mean_ap = scored.found.scores().mean(0).tolist()
        return Scores(len(scored.found.queries), p_at_1, mrr, mean_ap, scored.trained_on_labels)
