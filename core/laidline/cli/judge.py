"""Commands for what people have said about a collection."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.judgements import Task
from laidline.errors import Remedy

app = typer.Typer()
judgements_app = typer.Typer(
    help="Import and export what people have judged.", no_args_is_help=True
)
app.add_typer(judgements_app, name="judgements")


class Kind(StrEnum):
    """The forms that a file of judgements can have."""

    similarity = "similarity"
    distance = "distance"
    groups = "groups"
    pairs = "pairs"
    ratings = "ratings"


class Scores(StrEnum):
    """What the numbers in a file of pairs can be."""

    similarity = "similarity"
    distance = "distance"


@judgements_app.command("import")
def import_judgements(
    file: Path,
    name: Annotated[str, typer.Option(help="What to call them.")],
    kind: Annotated[Kind, typer.Option(help="similarity and distance are square matrices.")],
    scores: Annotated[Scores | None, typer.Option(help="What the scores of pairs are.")] = None,
    catalogue_order: Annotated[
        bool, typer.Option("--catalogue-order", help="An unlabelled matrix is in this order.")
    ] = False,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Import a matrix, pairs, piles or ratings."""
    from laidline.workflows.teach import judgements

    ctx, chosen = o.opened(workspace, collection)
    stated = Task(scores) if scores else None
    data = output.read_file(file)
    reading = judgements.read(
        ctx.listing(chosen), file.name, data, kind, name, stated, sheet, encoding
    )
    name = judgements.keep(ctx, chosen, name, reading, order_confirmed=catalogue_order)
    if reading.doubt:
        output.warn(remedies.worded(reading.doubt.sentence, Remedy.NAME_ENCODING))
    for problem in reading.problems:
        output.warn(problem)
    counts = {
        "judgements": len(reading.judgements),
        "samples": len(reading.labels),
        "matched": reading.matched,
    }
    if as_json:
        output.emit({"name": name, **counts, "shape": reading.shape, "unmatched": reading.problems})
    else:
        size = f" ({len(reading.labels)}×{len(reading.labels)})" if reading.shape else ""
        output.say(
            f"{name}: {len(reading.judgements):,} judgements of {reading.matched:,} samples{size}."
        )


@judgements_app.command("export")
def export_judgements(
    name: str,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv file.")],
    task: Annotated[
        Task | None, typer.Option(help="These answers. Else the pooled matrix.")
    ] = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write judgements in a form that imports again."""
    to = output.destination(out, suffixes=[".csv"], workspace=workspace)
    from laidline.tables.judgement_rows import rows_of
    from laidline.tables.write import csv_bytes
    from laidline.workflows.teach import judgements, pooled_answers

    ctx, chosen = o.opened(workspace, collection)
    said = judgements.load(ctx, chosen, name)
    if task is None and said and not judgements.about_pairs(said):
        task = Task(said[0].task)
    if task is None:
        simulated = judgements.assessment(ctx, chosen, name).simulated
        holds = pooled_answers.matrix_holds(said)
        output.write(to, csv_bytes(pooled_answers.matrix_rows(said, simulated=simulated)))
        output.warn(f"It is a {holds} matrix. Import it with --kind {holds}.")
    else:
        holds = task
        output.write(to, csv_bytes(rows_of(said, task)))
    if as_json:
        output.emit({"file": str(out), "holds": holds})


perception_app = typer.Typer(help="Learn from judgements.", no_args_is_help=True)
app.add_typer(perception_app, name="perception")


@perception_app.command()
def fit(
    judgements: Annotated[str, typer.Option(metavar="NAME", help="The judgements to learn from.")],
    method: o.MethodName = None,
    test: Annotated[
        str | None, typer.Option(metavar="FIELD=VALUE", help="The test images. Else random.")
    ] = None,
    concatenated: Annotated[
        bool, typer.Option("--concatenated", help="Give a pair as the paper does.")
    ] = False,
    dimensions: Annotated[int, typer.Option(min=1, max=200, metavar="N", help="Kept by PCA.")] = 25,
    name: Annotated[
        str | None, typer.Option(metavar="MODEL", help="For the learned similarity.")
    ] = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Learn a similarity and attributes, and score them on unseen images."""
    test_images = None
    if test is not None:
        field, equals, value = test.partition("=")
        if not equals:
            raise typer.BadParameter("--test takes FIELD=VALUE.")
        test_images = (field, value)
    from laidline.perception.forest import CONCATENATED, SYMMETRIC
    from laidline.workflows.teach import perception

    settings = perception.Settings(
        form=CONCATENATED if concatenated else SYMMETRIC, dimensions=dimensions, test=test_images
    )
    ctx, chosen = o.opened(workspace, collection)
    with output.progress_bars() as progress:
        card = perception.fit(
            ctx, chosen, judgements, method, settings=settings, progress=progress, name=name
        )
    output.warn(card["about"])
    if card["model"]:
        output.warn(f'The model "{card["model"]}": {card["summary"]}')
    for lack in card["lacking"]:
        output.warn(lack)
    rows = perception.score_rows(card)
    if as_json:
        output.emit(rows)
    else:
        output.table(["target", "split", "Spearman"], map(_score_line, rows))


def _score_line(row: dict[str, Any]) -> list[str]:
    split = f"{row['split']} (optimistic)" if row["optimistic"] else row["split"]
    spearman = "" if row["spearman"] is None else f"{row['spearman']:.3f}"
    return [row["target"], split, spearman]
