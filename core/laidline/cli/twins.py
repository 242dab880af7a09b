"""The command that shows which references are taken for one paper, and changes that."""

from dataclasses import asdict
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()

By = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FIELD", help="Twins agree in this field. Repeat it for several together."
    ),
]
ByNames = Annotated[bool, typer.Option("--by-names", help="Go by the fields' names again.")]
ByImages = Annotated[
    bool, typer.Option("--by-images", help="Take no field, unless it is calibrated.")
]


@app.command()
def twins(
    by: By = None,
    by_names: ByNames = False,
    by_images: ByImages = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List the references that show one and the same paper, or say which fields tell."""
    from laidline.workflows.identify import shared_papers
    from laidline.workflows.measuring.twins import papers_of

    if bool(by) + by_names + by_images > 1:
        raise typer.BadParameter("give only one of --by, --by-names and --by-images.")
    ctx, name = o.opened(workspace, collection)
    if by or by_names or by_images:
        shared_papers.choose(ctx, name, None if by_names else by or [])
    listing = ctx.listing(name)
    with output.progress_bars() as progress:
        numbers = papers_of(ctx, listing, progress)
    summary = shared_papers.summary(listing, numbers)
    shared = shared_papers.every(listing, numbers)
    if as_json:
        rows = [{"ids": ids, "name": paper.name, "period": paper.period} for paper, ids in shared]
        output.emit({**asdict(summary), "twins": rows})
        return
    output.say(summary.sentence)
    if shared:
        output.table(shared_papers.HEADER, shared_papers.rows(shared))
