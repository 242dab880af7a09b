"""Import, export and look up what people have said about a collection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.analysis.judged import Opinions
from laidline.domain.actors import Role
from laidline.domain.judgements import Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import counted, find
from laidline.errors import ConflictError, LaidlineError, NotFoundError, Remedy, TableError
from laidline.store import bin, history, judgements
from laidline.store.judgements import Assessment
from laidline.tables import judgements as forms
from laidline.tables.labels import match_labels
from laidline.tables.matrix import MAX_SIDE, Matrix, read_matrix
from laidline.workflows.context import Context

KINDS = ("similarity", "distance", "groups", "pairs", "ratings")


@dataclass(frozen=True)
class Reading:
    """A file of judgements, understood but not yet kept."""

    judgements: list[Judgement]
    labels: list[str]
    matched: int
    problems: list[str]
    shape: tuple[int, int] | None = None
    by_order: bool = False
    """The matrix has no labels, so they are the catalogue's, in its order. That needs confirming.
    """


def _catalogue_order(listing: Listing, matrix: Matrix) -> list[str]:
    for labels in (
        list(listing.records),
        [id for id in listing.records if id in listing.samples_of],
        [s.file for s in listing.samples],
    ):
        if len(labels) == len(matrix.values):
            return labels
    raise TableError(
        f"the matrix has no labels and {len(matrix.values)} rows, but the collection has "
        f"{counted(len(listing.samples), 'image')}. Label its rows with ids or file names."
    )


def read(
    listing: Listing,
    file: str,
    data: bytes,
    kind: str,
    judge: str,
    scores: Task | None = None,
    sheet: str | None = None,
) -> Reading:
    shape, by_order = None, False
    try:
        if kind in (Task.SIMILARITY, Task.DISTANCE):
            matrix = read_matrix(data, sheet)
            shape, by_order = (len(matrix.values),) * 2, matrix.labels is None
            labels = matrix.labels or _catalogue_order(listing, matrix)
            _check_direction(matrix, Task(kind))
            found = forms.from_matrix(matrix, labels, Task(kind), judge)
        else:
            if kind == "pairs":
                found = forms.read_pairs(data, sheet, judge, scores)
            else:
                found = (forms.read_piles if kind == "groups" else forms.read_ratings)(
                    data, sheet, judge
                )
            labels = list(
                dict.fromkeys(x for j in found for x in (j.a, j.b)[: 1 + (kind == "pairs")])
            )
        if not found:
            raise TableError("it holds no judgements.")
        matched = match_labels(listing, labels)
        if len(matched.positions) < 2:
            size = f"{shape[0]}×{shape[1]} " if shape else ""
            raise TableError(
                f"its {size}labels ({', '.join(labels[:3])}, …) are not ids or files of "
                f'"{listing.collection.name}". '
                "Add the catalogue or the images first."
            )
    except TableError as error:
        raise error.about(file) from error
    problems = [
        f'"{label}" {why}, so it is not used for now.' for label, why in matched.problems.items()
    ]
    return Reading(found, labels, len(matched.positions), problems, shape, by_order)


def _check_direction(matrix: Matrix, task: Task) -> None:
    """Never a guess: but a diagonal that flatly contradicts what was stated is not let through."""
    diagonal, others = (
        np.diag(matrix.values),
        matrix.values[~np.eye(len(matrix.values), dtype=bool)],
    )
    others = others[np.isfinite(others)]
    if (
        task == Task.DISTANCE
        and len(others)
        and (diagonal >= others.max()).all()
        and np.ptp(others)
    ):
        raise TableError(
            "each sample scores highest with itself, so these are similarities, not distances."
        )


def keep(
    ctx: Context,
    collection: str,
    name: str,
    reading: Reading,
    *,
    order_confirmed: bool = False,
    simulated: bool = False,
) -> None:
    ctx.require(Role.EDITOR, "import judgements")
    key, name = ctx.collection(collection).key, checked_name(name, "judgements")
    if reading.by_order and not order_confirmed:
        first = ", ".join(reading.labels[:4])
        raise LaidlineError(
            f"The matrix has no labels. Its rows may be in the catalogue's order ({first}, …).",
            Remedy.CONFIRM_ORDER,
        )
    simulated |= any(
        "simulated" in judge for judge in {j.judge.casefold() for j in reading.judgements}
    )
    with ctx.workspace.writing() as db:
        if find(name, judgements.names(db, key)):
            raise ConflictError(
                f'There are already judgements called "{name}". Choose another name.'
            )
        judgements.add(
            db,
            key,
            judgements.create(db, key, name, simulated=simulated),
            ctx.actor.name,
            reading.judgements,
        )
        history.note(db, ctx.actor.name, key, f'Imported the judgements "{name}"')


def assessments(ctx: Context, collection: str) -> dict[str, Assessment]:
    return {
        each.name: each
        for each in judgements.assessments(ctx.workspace, ctx.collection(collection).key)
    }


def assessment(ctx: Context, collection: str, name: str) -> Assessment:
    every = assessments(ctx, collection)
    if (found := find(name, every)) is None:
        raise NotFoundError(
            f'"{collection}" has no judgements called "{name}". It has: '
            f"{', '.join(every) or 'none'}."
        )
    return every[found]


def load(ctx: Context, collection: str, name: str) -> list[Judgement]:
    return judgements.load(ctx.workspace, assessment(ctx, collection, name))


def delete(ctx: Context, collection: str, name: str) -> None:
    ctx.require(Role.EDITOR, "delete judgements")
    key, own = ctx.collection(collection).key, assessment(ctx, collection, name)
    with ctx.workspace.writing() as db:
        judgements.set_binned(db, own.key, True)
        bin.mark(db, key, f'The judgements "{own.name}"', ctx.actor.name, "assessment", own.key)
        history.note(db, ctx.actor.name, key, f'Deleted the judgements "{own.name}"')


def labels_of(said: Sequence[Judgement]) -> list[str]:
    return list(dict.fromkeys(label for j in said for label in (j.a, j.b) if label))


def about_pairs(said: Sequence[Judgement]) -> list[Judgement]:
    return [j for j in said if j.task in (Task.SIMILARITY, Task.DISTANCE, Task.PILE)]


def opinions(said: Sequence[Judgement]) -> tuple[list[str], Opinions]:
    """Between the labels as they were written."""
    labels = labels_of(about_pairs(said))
    if len(labels) > MAX_SIDE:
        raise LaidlineError(
            f"A matrix is limited to {MAX_SIDE:,} samples, and these judgements have "
            f"{len(labels):,}."
        )
    return labels, Opinions(said, {label: [at] for at, label in enumerate(labels)}, len(labels))


def matrix_rows(said: Sequence[Judgement], *, simulated: bool) -> list[list[object]]:
    """The pooled similarities. A pair that nobody judged is blank."""
    labels, judged = opinions(said)
    rows = (
        [None if np.isnan(value) else value for value in row] for row in judged.pooled().tolist()
    )
    return [
        ["simulated" if simulated else "id", *labels],
        *([label, *row] for label, row in zip(labels, rows, strict=True)),
    ]
