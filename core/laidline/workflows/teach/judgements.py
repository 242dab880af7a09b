"""Sets of judgements: import one from a file, look one up, and move one to the bin."""

from collections.abc import Sequence
from dataclasses import dataclass

from laidline.domain.actors import Role
from laidline.domain.judgements import TEAM, Assessment, Judgement, Task
from laidline.domain.listing import Listing
from laidline.domain.names import checked_name
from laidline.domain.text import counted, find, folded
from laidline.errors import ConflictError, LaidlineError, NotFoundError, Remedy, TableError
from laidline.store import bin, collections, history, judgements
from laidline.tables import judgements as forms
from laidline.tables.formats.encodings import Doubt
from laidline.tables.labels import match_labels
from laidline.tables.matrix import Matrix, read_matrix
from laidline.workflows.context import Context


@dataclass(frozen=True)
class Reading:
    """A file of judgements, understood but not yet kept."""

    judgements: list[Judgement]
    labels: list[str]
    matched: int
    """How many of the labels are ids or files of the collection."""
    problems: list[str]
    shape: tuple[int, int] | None = None
    """The size of the matrix, if the file is one."""
    by_order: bool = False
    """The matrix has no labels, so it is taken to be in the catalogue's order, once confirmed."""
    doubt: Doubt | None = None
    """Set if the file is text that is not Unicode."""


def _catalogue_order(listing: Listing, matrix: Matrix) -> list[str]:
    """Return the ids or files that an unlabelled matrix of this size may be of."""
    files = [sample.file for sample in listing.samples]
    for labels in (list(listing.records), listing.pictured_ids, files):
        if len(labels) == len(matrix.values):
            return labels
    raise TableError(
        f"the matrix has no labels and {len(matrix.values)} rows, but the collection has "
        f"{counted(len(listing.samples), 'image')}. Label its rows with ids or file names."
    )


def _matched(
    listing: Listing,
    found: list[Judgement],
    labels: list[str],
    doubt: Doubt | None,
    matrix: Matrix | None = None,
) -> Reading:
    """Return the reading of a file, if its labels are of this collection."""
    if not found:
        raise TableError("it holds no judgements.")
    matched = match_labels(listing, labels)
    if len(matched.positions) < 2:
        size = f"{len(labels)}×{len(labels)} " if matrix else ""
        cause = (
            f"its {size}labels ({', '.join(labels[:3])}, …) are not ids or files of "
            f'"{listing.collection.name}". Add the catalogue or the images first.'
        )
        if doubt:
            raise TableError(f"{cause} {doubt.sentence}", Remedy.NAME_ENCODING)
        raise TableError(cause)
    problems = [
        f'"{label}" {why}, so it is not used for now.' for label, why in matched.problems.items()
    ]
    return Reading(
        judgements=found,
        labels=labels,
        matched=len(matched.positions),
        problems=problems,
        shape=(len(labels), len(labels)) if matrix else None,
        by_order=matrix is not None and matrix.labels is None,
        doubt=doubt,
    )


def read(
    listing: Listing,
    file: str,
    data: bytes,
    kind: str,
    judge: str,
    scores: Task | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Reading:
    """Understand a file of judgements of a collection, and keep nothing yet.

    `kind` is "similarity" or "distance" for a matrix, or "pairs", "groups" or "ratings". `judge`
    is for rows that name none, and `scores` says what the numbers of pairs are.
    """
    try:
        if kind in (Task.SIMILARITY, Task.DISTANCE):
            matrix = read_matrix(data, sheet, encoding)
            labels = matrix.labels or _catalogue_order(listing, matrix)
            found = forms.from_matrix(matrix, labels, Task(kind), judge)
            return _matched(listing, found, labels, matrix.doubt, matrix)
        table = forms.table_in(data, sheet, encoding)
        if kind == "pairs":
            found = forms.read_pairs(table, judge, scores)
        elif kind == "groups":
            found = forms.read_piles(table, judge)
        else:
            found = forms.read_ratings(table, judge)
        return _matched(listing, found, labels_of(found), table.doubt)
    except TableError as error:
        raise error.about(file) from error


def keep(
    ctx: Context,
    collection: str,
    name: str,
    reading: Reading,
    *,
    order_confirmed: bool = False,
    simulated: bool = False,
) -> str:
    """Keep what was read as a new set of judgements, and return its name as it is stored."""
    ctx.require(Role.EDITOR, "import judgements")
    key = ctx.collection(collection).key
    name = checked_name(name, "judgements")
    if reading.by_order and not order_confirmed:
        first = ", ".join(reading.labels[:4])
        raise LaidlineError(
            f"The matrix has no labels. Its rows may be in the catalogue's order ({first}, …).",
            Remedy.CONFIRM_ORDER,
        )
    if any("simulated" in folded(judge) for judge in judges_of(reading.judgements)):
        simulated = True
    if simulated and folded(name) == TEAM:
        raise ConflictError(f'"{name}" is for what real people answer. Choose another name.')
    with ctx.workspace.writing() as db:
        if find(name, judgements.names(db, key)):
            raise ConflictError(
                f'There are already judgements called "{name}". Choose another name.'
            )
        new_set = judgements.create(db, key, name, simulated=simulated)
        judgements.add(db, key, new_set, ctx.actor.name, reading.judgements)
        history.note(db, ctx.actor.name, key, f'Imported the judgements "{name}"')
    return name


def assessments(ctx: Context, collection: str) -> dict[str, Assessment]:
    """Return a collection's sets of judgements by name, the oldest first."""
    every = judgements.assessments(ctx.workspace, ctx.collection(collection).key)
    return {each.name: each for each in every}


def assessment(ctx: Context, collection: str, name: str) -> Assessment:
    """Return the set of judgements of that name, whatever its letter case."""
    every = assessments(ctx, collection)
    found = find(name, every)
    if found is None:
        names = ", ".join(every) or "none"
        raise NotFoundError(f'"{collection}" has no judgements called "{name}". It has: {names}.')
    return every[found]


def load(ctx: Context, collection: str, name: str) -> list[Judgement]:
    """Return the judgements of a set, in the order in which they were given."""
    return judgements.load(ctx.workspace, assessment(ctx, collection, name))


def delete(ctx: Context, collection: str, name: str, judge: str | None = None) -> None:
    """Move a set of judgements to the bin, or only one judge's part of the team's answers."""
    ctx.require(Role.EDITOR, "delete judgements")
    key = ctx.collection(collection).key
    own = assessment(ctx, collection, name)
    what = f'judgements "{own.name}"'
    if judge is not None:
        if folded(own.name) != TEAM or judge not in judges_of(load(ctx, collection, name)):
            raise NotFoundError(f'"{judge}" has given no answers in "{TEAM}".')
        what = f'answers of {judge} in "{own.name}"'
    with ctx.workspace.writing() as db:
        if own.key not in judgements.names(db, key).values():
            raise NotFoundError("Those judgements are already in the bin.")
        binned = own.key if judge is None else judgements.split_off(db, key, own, judge)
        judgements.set_binned(db, binned, True)
        bin.mark(db, key, f"The {what}", ctx.actor.name, "assessment", binned)
        collections.update(db, key)  # its learned fields go with the judgements
        history.note(db, ctx.actor.name, key, f"Deleted the {what}")


def labels_of(said: Sequence[Judgement]) -> list[str]:
    """Return the ids and file names that judgements speak of, each once."""
    labels = (label for judgement in said for label in (judgement.a, judgement.b))
    return list(dict.fromkeys(filter(None, labels)))


def judges_of(said: Sequence[Judgement]) -> list[str]:
    """Return the judges' names, each once, in the order of their first answers."""
    return list(dict.fromkeys(judgement.judge for judgement in said))


def about_pairs(said: Sequence[Judgement]) -> list[Judgement]:
    """Return the judgements that say how alike two samples are."""
    tasks = (Task.SIMILARITY, Task.DISTANCE, Task.PILE)
    return [judgement for judgement in said if judgement.task in tasks]
