"""Commands for what people have said about a collection."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.domain.judgements import Task

app = typer.Typer()
judgements_app = typer.Typer(
    help="Import and export what people have judged.", no_args_is_help=True
)
app.add_typer(judgements_app, name="judgements")


class Kind(StrEnum):
    similarity = "similarity"
    distance = "distance"
    groups = "groups"
    pairs = "pairs"
    ratings = "ratings"


class Scores(StrEnum):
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
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Import a matrix, pairs, piles or ratings."""
    from laidline.workflows.teach import judgements

    ctx, chosen = o.opened(workspace, collection)
    stated = Task(scores) if scores else None
    reading = judgements.read(
        ctx.listing(chosen), file.name, output.read_file(file), kind, name, stated, sheet
    )
    judgements.keep(ctx, chosen, name, reading, order_confirmed=catalogue_order)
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
        size = " ({}×{})".format(*reading.shape) if reading.shape else ""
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
    from laidline.tables.judgements import rows_of
    from laidline.tables.write import csv_bytes
    from laidline.workflows.teach import judgements

    ctx, chosen = o.opened(workspace, collection)
    said, simulated = (
        judgements.load(ctx, chosen, name),
        judgements.assessment(ctx, chosen, name).simulated,
    )
    task = task or (None if judgements.about_pairs(said) or not said else Task(said[0].task))
    output.write_file(
        out,
        csv_bytes(
            rows_of(said, task) if task else judgements.matrix_rows(said, simulated=simulated)
        ),
    )
    if as_json:
        output.emit({"file": str(out)})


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
    field, equals, value = (test or "").partition("=")
    if test is not None and not equals:
        raise typer.BadParameter("--test takes FIELD=VALUE.")
    from laidline.perception.forest import CONCATENATED, SYMMETRIC
    from laidline.workflows.teach import perception

    settings = perception.Settings(
        CONCATENATED if concatenated else SYMMETRIC, dimensions, (field, value) if test else None
    )
    with output.progress_bars() as progress:
        card = perception.fit(
            *o.opened(workspace, collection), judgements, method, settings, progress, name
        )
    made = [f'The model "{card["model"]}": {card["summary"]}'] if card["model"] else []
    for line in (card["about"], *made, *card["lacking"]):
        output.warn(line)
    rows = perception.score_rows(card)
    if as_json:
        return output.emit(rows)
    lines = (
        [
            r["target"],
            r["split"] + " (optimistic)" * r["optimistic"],
            "" if r["spearman"] is None else f"{r['spearman']:.3f}",
        ]
        for r in rows
    )
    return output.table(["target", "split", "Spearman"], lines)
