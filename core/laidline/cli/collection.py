"""Commands that read a collection back, and the one that makes the demo."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output

if TYPE_CHECKING:
    from laidline.domain.listing import Item, Listing

app = typer.Typer()

FIELDS_IN_A_TABLE = 6


def _json_row(listing: "Listing", item: "Item") -> dict[str, object]:
    record, sample = item
    years = listing.years_of(record)
    return {
        "id": record.id,
        "file": sample.file if sample else None,
        "view": sample.view if sample else None,
        "fields": record.fields,
        "years": [years.first, years.last] if years else None,
    }


@app.command("list")
def list_samples(
    collection: o.CollectionName = None, workspace: o.WorkspaceDir = None, as_json: o.Json = False
) -> None:
    """List a collection's samples, and its records without an image."""
    if collection is None and (
        o.is_first_start(workspace) or not o.context(workspace).collections()
    ):
        if as_json:
            output.emit([])
        else:
            output.warn("This workspace is empty.")
        return
    ctx, name = o.opened(workspace, collection)
    listing = ctx.listing(name)
    if as_json:
        output.emit([_json_row(listing, item) for item in listing.items])
        return
    names = ["id", "file", *listing.visible_fields[:FIELDS_IN_A_TABLE]]
    rows = ([listing.cell(item, name) for name in names] for item in listing.items)
    output.table([listing.label(name) for name in names], rows)


@app.command()
def export(
    out: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Or --out.")] = None,
    out_option: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="FILE", help=".csv or .xlsx: the catalogue. .parquet: vectors."
        ),
    ] = None,
    method: o.MethodName = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write a collection's catalogue or its vectors."""
    path = out_option or out
    if path is None:
        raise typer.BadParameter("give --out a file that ends in .csv, .xlsx or .parquet.")
    to = output.destination(path, suffixes=[".csv", ".xlsx", ".parquet"], workspace=workspace)
    from laidline.tables.write import csv_bytes, xlsx_bytes
    from laidline.workflows.collections import export
    from laidline.workflows.measuring import spaces

    ctx, name = o.opened(workspace, collection)
    if to.suffix == ".parquet":
        with output.progress_bars() as progress:
            content = export.vectors_parquet(spaces.space(ctx, name, method, progress))
    else:
        encode = csv_bytes if to.suffix == ".csv" else xlsx_bytes
        content = encode(export.whole_catalogue(ctx, ctx.listing(name)))
    output.write(to, content)
    if as_json:
        output.emit({"file": str(path)})


@app.command()
def demo(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Make the demo: a collection of simulated papers."""
    from laidline.workflows.admin import demo

    with output.progress_bars() as progress:
        outcome = demo.make(o.context(workspace, create=True), progress)
    if as_json:
        output.emit({"added": outcome.added, "unchanged": outcome.unchanged, "simulated": True})
    else:
        output.say(f"The demo (simulated papers): {outcome.summary}")
