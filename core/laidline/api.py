"""A small interface for notebooks. It acts as the workspace's owner."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.device import one_thread_each
from laidline.domain.arrays import Floats
from laidline.domain.collection import Columns
from laidline.domain.finding import Finding
from laidline.domain.geometry import Scale
from laidline.domain.question import Question
from laidline.errors import ImageError
from laidline.workflows.admin.packs import pack_reader
from laidline.workflows.collections.adding import request, write
from laidline.workflows.collections.adding.outcome import Outcome
from laidline.workflows.context import Context
from laidline.workflows.explore import evaluate
from laidline.workflows.identify import search
from laidline.workflows.measuring import captures, derived_fields, old_cuts, panels, spaces

AnyPath: TypeAlias = str | PathLike[str]


@dataclass(frozen=True)
class Row:
    """One image, with the id and the fields of its record."""

    id: str
    file: str
    view: str
    fields: Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Scores:
    """How well a method finds the known groups. Each score runs from 0 to 1."""

    queries: int
    p_at_1: float
    mrr: float
    map: float
    trained_on_labels: bool


class Collection:
    """A named collection of a workspace. `add` makes it. A `method` of None is its default."""

    def __init__(self, name: str, workspace: AnyPath | None = None) -> None:
        self.name = name
        self._root = None if workspace is None else Path(workspace)
        self._opened: Context | None = None

    def _context(self, *, create: bool = False) -> Context:
        """Open the workspace on first use. Only adding to it may make it."""
        if self._opened is None:
            ctx = Context.open(self._root, create=create)
            old_cuts.catch_up(ctx, retry=True)
            if lines := old_cuts.unread_warning(ctx):
                warnings.warn("\n".join(lines), stacklevel=3)
            self._opened = ctx
        return self._opened

    def add(
        self,
        *paths: AnyPath,
        catalogue: AnyPath | None = None,
        um_per_px: float | None = None,
        same_scale: bool = False,
        date_column: str | None = None,
        encoding: str | None = None,
    ) -> Outcome:
        """Add images, folders, a catalogue or a packed collection, as `laidline add` does."""
        ctx = self._context(create=True)
        if len(paths) == 1 and pack_reader.is_pack(Path(paths[0])):
            return pack_reader.add(ctx, Path(paths[0]), self.name)[1]
        table = None if catalogue is None else request.table_at(ctx, Path(catalogue))
        batches = request.from_paths(ctx, [Path(path) for path in paths], table)
        options = request.Options(
            columns=Columns(date=date_column), encoding=encoding, scale=Scale(um_per_px, same_scale)
        )
        return write.add(ctx, self.name, batches, options)

    def samples(self) -> list[Row]:
        """Return the images, in the order of the rows of `vectors` and `distances`."""
        return [
            Row(record.id, sample.file, sample.view, dict(record.fields))
            for record, sample in self._context().listing(self.name).items
            if sample
        ]

    def search(
        self,
        *views: AnyPath,
        method: str | None = None,
        count: int = 10,
        um_per_px: float | None = None,
        same_scale: bool = False,
        measured: Mapping[str, object] | None = None,
        claimed_date: str = "",
    ) -> Finding:
        """Search for one sheet: by one image or several, by what was measured, or by both."""
        ctx = self._context()
        typed = {field: str(value) for field, value in (measured or {}).items()}
        question = Question(count=count, measured=typed, claimed_date=claimed_date)
        listing = derived_fields.listing(ctx, self.name)
        if not views or (typed and not listing.samples):
            return search.finding_by_measurements(listing, question)
        space = spaces.space(ctx, self.name, method)
        scale = Scale(um_per_px, same_scale)
        sheet = []
        for path in map(Path, views):
            try:
                sheet.append(captures.capture(space.listing, path.name, path, scale))
            except ImageError as error:
                raise error.about(path) from error
        with one_thread_each():  # as in the commands, so that the distances are the very same
            return search.finding_for(ctx, space, sheet, question)

    def vectors(self, method: str | None = None) -> NDArray[np.float32]:
        """Return one vector a sample."""
        return spaces.space(self._context(), self.name, method).vectors.copy()

    def distances(self, method: str | None = None, rows: slice = slice(None)) -> Floats:
        """Return the distances from the samples in `rows` to all, as a search shows them."""
        space = spaces.space(self._context(), self.name, method)
        return space.rows(np.arange(len(space.vectors))[rows])

    def evaluate(self, group_by: str, method: str | None = None) -> Scores:
        """Score a method against the known groups in a field, as `laidline evaluate` does."""
        scored = evaluate.evaluate(panels.panel(self._context(), [self.name], method), group_by)
        p_at_1, mrr, mean_ap = scored.found.scores().mean(0).tolist()
        return Scores(
            queries=len(scored.found.queries),
            p_at_1=p_at_1,
            mrr=mrr,
            map=mean_ap,
            trained_on_labels=scored.trained_on_labels,
        )
