"""Commands that compare a whole collection with itself."""

from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()

ByRecord = Annotated[bool, typer.Option("--by-record", help="Take a record's views together.")]


@app.command()
def evaluate(
    group_by: o.GroupBy,
    method: o.MethodNames = None,
    by_record: ByRecord = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Score methods against a collection's known groups."""
    from laidline.workflows.explore import evaluate
    from laidline.workflows.measuring import known_groups, methods, panels

    ctx, name = o.opened(workspace, collection)
    known_groups.known_groups(ctx.listing(name), group_by)
    default = methods.choice(ctx, None, ctx.collection(name)).name
    answers, lines = [], []
    with output.progress_bars() as progress:
        for each in [methods.choice(ctx, each).name for each in method or [default]]:
            scored = evaluate.evaluate(
                panels.panel(ctx, [name], each, by_record, progress), group_by
            )
            found, flattered = scored.overall(), scored.trained_on_labels
            limits = list(zip(found.low.tolist(), found.high.tolist(), strict=True))
            answers.append(
                {
                    "method": each,
                    "queries": found.queries,
                    **dict(zip(evaluate.SCORES, found.means.tolist(), strict=True)),
                    "intervals": dict(zip(evaluate.SCORES, limits, strict=True)),
                    "chance": dict(zip(evaluate.SCORES, found.chance.tolist(), strict=True)),
                    "trained_on_labels": flattered,
                }
            )
            cells = [
                f"{m:.1%} ({low:.0%} to {high:.0%})"
                for m, (low, high) in zip(found.means, limits, strict=True)
            ]
            lines.append([each, found.queries, *cells, "trained on these labels" * flattered])
    if as_json:
        return output.emit(answers)
    lines.append(["chance", "", *(f"{score:.1%}" for score in found.chance), ""])
    return output.table(["method", "queries", "P@1", "MRR", "MAP", ""], lines)


@app.command()
def distances(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .npz or .mat file.")],
    method: o.MethodName = None,
    by_record: ByRecord = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write the matrix of all distances."""
    from laidline.workflows.explore import distances
    from laidline.workflows.measuring import panels

    if out.suffix.lower() not in distances.SUFFIXES:
        raise typer.BadParameter("--out must end in .csv, .npz or .mat.")
    ctx, name = o.opened(workspace, collection)
    with output.writing(out) as file, output.progress_bars() as progress:
        panel = panels.panel(ctx, [name], method, by_record, progress)
        distances.write_distances(panel, out.suffix.lower(), file, progress)
    if as_json:
        output.emit({"file": str(out), "items": len(panel), "method": panel.choice.name})
