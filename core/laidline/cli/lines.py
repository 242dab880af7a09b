"""The command that lists a collection's laid and chain lines."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.domain.lines import as_rows
from laidline.errors import LaidlineError, NotFoundError

if TYPE_CHECKING:
    from laidline.workflows.measuring.kept_lines import Sheet

app = typer.Typer()

Like = Annotated[
    str | None, typer.Option(metavar="ID", help="Rank the others by their likeness to this record.")
]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the list as .csv.")]


def _laid_sheet_of(sheets: "list[Sheet]", id: str) -> "Sheet":
    own = [sheet for sheet in sheets if sheet.sample.record == id and sheet.kept.lines.rulings]
    if not own:
        raise NotFoundError(f'No record "{id}" has an image in which laid lines were found.')
    return max(own, key=lambda sheet: len(sheet.kept.lines.chain_lines))


@app.command()
def lines(
    like: Like = None,
    out: Out = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """List each image's laid and chain lines. Those not yet kept are measured and kept."""
    to = out and output.destination(out, suffixes=(".csv",), workspace=workspace)
    from laidline.tables.write import csv_bytes
    from laidline.workflows.measuring import kept_lines

    ctx, name = o.opened(workspace, collection)
    listing = ctx.listing(name)
    with output.progress_bars() as progress:
        refusals = kept_lines.measure_all(ctx, listing, progress)
    for refusal in refusals:
        output.warn(refusal)
    sheets = kept_lines.sheets(ctx, listing)
    if not sheets:
        raise LaidlineError(f'"{name}" has no image of known scale that could be measured.')
    if like is not None:
        own = _laid_sheet_of(sheets, like)
        sheets = kept_lines.ranked(ctx, listing, own.kept.lines, but=own.sample)
    values = [sheet.values for sheet in sheets]
    header, *rows = as_rows(values)
    if to:
        output.write(to, csv_bytes([header, *rows]))
    if as_json:
        output.emit(values)
    elif not to:
        output.table(list(map(str, header)), rows)
