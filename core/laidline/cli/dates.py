"""The command that shows which fields date a collection, and takes better ones."""

from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output

app = typer.Typer()

Accept = Annotated[bool, typer.Option("--accept", help="Read the dates from the better fields.")]
Keep = Annotated[bool, typer.Option("--keep", help="Keep the present ones, and stop proposing.")]


@app.command()
def dates(
    accept: Accept = False,
    keep: Keep = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Say which fields give the papers' dates, and what better ones would change."""
    from laidline.workflows.collections import date_change, manage

    if accept and keep:
        raise typer.BadParameter("give --accept or --keep, not both.")
    ctx = o.context(workspace)
    listing = ctx.listing(collection or manage.implied(ctx))
    name = listing.collection.name
    found = date_change.proposal(listing)
    changes = (
        date_change.changes(date_change.cells_of(listing), found.now, found.better) if found else []
    )
    if found and (accept or keep):
        date_change.set_columns(ctx, name, found.better if accept else found.now)
    now = ctx.collection(name).columns
    if as_json:
        rows = [dict(zip(("id", "now", "afterwards"), row, strict=True)) for row in changes]
        better = found.better.of_the_date if found else None
        output.emit({"fields": now.of_the_date, "better": better, "changes": rows})
    elif found and not (accept or keep):
        output.table(date_change.HEADER, changes)
        output.say(f"{found.sentence} Add --accept to change that, or --keep.")
    else:
        hint = "" if found else " To choose another, add the catalogue again with --date-column."
        output.say(f"The papers' date is read from {now.date_in_words}.{hint}")
