"""Commands that compare a whole collection with itself."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options, output

if TYPE_CHECKING:
    from laidline.workflows.explore.evaluate import Evaluation

app = typer.Typer()


def _as_json(scored: "Evaluation") -> dict[str, object]:
    from laidline.workflows.explore.evaluate import SCORES

    scores = scored.overall()
    limits = zip(scores.low.tolist(), scores.high.tolist(), strict=True)
    return {
        "method": scored.panel.method,
        "queries": scores.queries,
        **dict(zip(SCORES, scores.means.tolist(), strict=True)),
        "intervals": dict(zip(SCORES, limits, strict=True)),
        "chance": dict(zip(SCORES, scores.chance.tolist(), strict=True)),
        "trained_on_labels": scored.trained_on_labels,
        "by_record": scored.panel.by_record,
    }


def _as_row(scored: "Evaluation") -> list[object]:
    scores = scored.overall()
    cells = [
        f"{mean:.1%} ({low:.0%} to {high:.0%})"
        for mean, low, high in zip(scores.means, scores.low, scores.high, strict=True)
    ]
    caveat = "trained on these labels" if scored.trained_on_labels else ""
    return [scored.panel.method, scores.queries, *cells, caveat]


@app.command()
def evaluate(
    group_by: options.GroupBy,
    method: options.MethodNames = None,
    by_record: Annotated[
        bool | None,
        typer.Option(
            "--by-record/--by-image",
            help="Take a record's views together, or each image alone. "
            "They are taken together where records have several views.",
            show_default=False,
        ),
    ] = None,
    collection: options.CollectionName = None,
    workspace: options.WorkspaceDir = None,
    as_json: options.Json = False,
) -> None:
    """Score methods against a collection's known groups."""
    from laidline.workflows.explore.evaluate import evaluate
    from laidline.workflows.measuring import known_groups, panels

    ctx, name = options.opened(workspace, collection)
    listing = ctx.listing(name)
    # Refuse a wrong field or method before any time is spent on measuring.
    known_groups.check_known(listing, listing.field(group_by))
    names = [panels.method_name(ctx, listing, each) for each in method or []]
    if not names:
        names = [panels.method_name(ctx, listing, None)]
    with output.progress_bars() as progress:
        results = [
            evaluate(panels.panel(ctx, [name], each, by_record, progress), group_by)
            for each in names
        ]
    if as_json:
        output.emit([_as_json(scored) for scored in results])
        return
    by_chance = [f"{score:.1%}" for score in results[0].overall().chance]
    rows: list[list[object]] = [*map(_as_row, results), ["chance", "", *by_chance, ""]]
    output.table(["method", "queries", "P@1", "MRR", "MAP", ""], rows)
    for way in dict.fromkeys(scored.way for scored in results):
        output.say(way)


@app.command()
def distances(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .npz or .mat file.")],
    method: options.MethodName = None,
    by_record: Annotated[
        bool, typer.Option("--by-record", help="Take a record's views together.")
    ] = False,
    collection: options.CollectionName = None,
    workspace: options.WorkspaceDir = None,
    as_json: options.Json = False,
) -> None:
    """Write the matrix of all distances."""
    from laidline.workflows.explore import distances
    from laidline.workflows.measuring import panels

    destination = output.destination(out, suffixes=distances.SUFFIXES, workspace=workspace)
    ctx, name = options.opened(workspace, collection)
    with output.opened(destination) as file, output.progress_bars() as progress:
        panel = panels.panel(ctx, [name], method, by_record, progress)
        distances.write_distances(panel, destination.suffix, file, progress)
    if as_json:
        output.emit({"file": str(out), "items": len(panel), "method": panel.method})
