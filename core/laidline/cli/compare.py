"""Commands that compare textures."""

from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.errors import ImageError

app = typer.Typer()


@app.command()
def search(
    images: Annotated[list[Path], typer.Argument(help="Raking-light images. None is kept.")],
    method: o.MethodName = None,
    count: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many to list.")] = 10,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List the papers that are closest to each image."""
    scale = o.scale(um_per_px, same_scale)
    from laidline.workflows import search, vectors

    ctx, name = o.opened(workspace, collection)
    answers = []
    with output.progress_bars() as progress:
        space = vectors.space(ctx, name, method, progress)
    for image in images:
        try:
            query = search.capture(space.listing, image.name, image, scale)
        except ImageError as error:
            output.warn(f"Refused {image}: {error}")
            continue
        found = search.search(space, query, count).matches
        matches = [
            {"id": m.record.id, "file": m.sample.file, "distance": m.distance} for m in found
        ]
        answers.append({"query": image.name, "matches": matches, "verdict": None})
        if not as_json:
            output.say(f"{image.name}, by {space.choice.name}. {space.choice.about}")
            fields = space.listing.collection.fields[:4]
            output.table(
                ["distance", "id", *fields],
                (
                    [
                        f"{m.distance:.4g}",
                        m.record.id,
                        *(m.record.fields.get(f, "") for f in fields),
                    ]
                    for m in found
                ),
            )
    if as_json:
        output.emit(answers)
    raise typer.Exit(1 if len(answers) < len(images) else 0)


@app.command()
def evaluate(
    group_by: o.GroupBy,
    method: Annotated[
        list[str] | None, typer.Option("--method", "-m", metavar="NAME", help="May be repeated.")
    ] = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Score methods against a collection's known groups."""
    from laidline.workflows import evaluate, methods, vectors

    ctx, name = o.opened(workspace, collection)
    evaluate.known_groups(ctx.listing(name), group_by)
    default = methods.choice(ctx, None, ctx.collection(name)).name
    names = [methods.choice(ctx, each).name for each in method or [default]]
    rows = []
    with output.progress_bars() as progress:
        for each in names:
            found = evaluate.evaluate(vectors.space(ctx, name, each, progress), group_by)
            scores = dict(
                zip(("p_at_1", "mrr", "map"), found.scores().mean(0).tolist(), strict=True)
            )
            rows.append({"method": each, "queries": len(found.queries), **scores})
    if as_json:
        return output.emit(rows)
    return output.table(
        ["method", "queries", "P@1", "MRR", "MAP"],
        (
            [r["method"], r["queries"], *(f"{r[k]:.1%}" for k in ("p_at_1", "mrr", "map"))]
            for r in rows
        ),
    )
