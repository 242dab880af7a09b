"""Commands that fill a collection and read it back."""

from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.collection import Columns

app = typer.Typer()


@app.command()
def add(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Images, folders or a catalogue.")
    ] = None,
    catalogue: Annotated[
        Path | None, typer.Option(metavar="FILE", help="CSV, TSV or xlsx.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column of ids.")
    ] = None,
    sheet: o.Sheet = None,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    rig: Annotated[str, typer.Option(metavar="NAME", help="The rig that captured these.")] = "",
    link: Annotated[
        bool, typer.Option("--link", help="Leave the originals where they are.")
    ] = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Add images and a catalogue to a collection, which is made if need be."""
    if not paths and not catalogue:
        raise typer.BadParameter("give a folder, an image or --catalogue.")
    scale = o.scale(um_per_px, same_scale)
    from laidline.workflows.collections import manage
    from laidline.workflows.collections.adding import request, write

    ctx = o.context(workspace)
    name = collection or manage.implied(ctx, to_add=True)
    table = request.table_at(ctx, catalogue) if catalogue else None
    batches = request.from_paths(ctx, paths or [], table)
    with output.progress_bars() as progress:
        options = request.Options(Columns(id=id_column), sheet, scale, rig, link)
        outcome = write.add(ctx, name, batches, options, progress)
    refused = [
        {"file": each.file, "reason": remedies.worded(each.reason, each.remedy)}
        for each in outcome.refused
    ]
    for note in outcome.notes:
        output.warn(note)
    for each in refused:
        output.warn(f"Refused {each['file']}: {each['reason']}")
    if as_json:
        output.emit({**vars(outcome), "refused": refused})
    else:
        output.say(f"{name}: {outcome.summary}")
    raise typer.Exit(1 if outcome.refused else 0)


@app.command("list")
def list_samples(
    collection: o.CollectionName = None, workspace: o.WorkspaceDir = None, as_json: o.Json = False
) -> None:
    """List a collection's samples, and its records without an image."""
    if collection is None and not o.context(workspace).collections():
        return output.emit([]) if as_json else output.warn("This workspace is empty.")
    ctx, name = o.opened(workspace, collection)
    listing = ctx.listing(name)
    if as_json:
        rows = [
            {"id": r.id, "file": s and s.file, "view": s and s.view, "fields": r.fields}
            for r, s in listing.items
        ]
        return output.emit(rows)
    names = ["id", "file", *listing.fields[:6]]
    return output.table(names, ([listing.cell(item, n) for n in names] for item in listing.items))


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
    if path is None or path.suffix.lower() not in (".csv", ".xlsx", ".parquet"):
        raise typer.BadParameter("give --out a file that ends in .csv, .xlsx or .parquet.")
    from laidline.tables.write import csv_bytes, xlsx_bytes
    from laidline.workflows.collections import export
    from laidline.workflows.measuring import spaces

    ctx, name = o.opened(workspace, collection)
    if path.suffix.lower() == ".parquet":
        with output.progress_bars() as progress:
            content = export.vectors_parquet(spaces.space(ctx, name, method, progress))
    else:
        encode = csv_bytes if path.suffix.lower() == ".csv" else xlsx_bytes
        content = encode(export.catalogue_rows(ctx.listing(name)))
    output.write_file(path, content)
    if as_json:
        output.emit({"file": str(path)})


@app.command()
def demo(workspace: o.WorkspaceDir = None, as_json: o.Json = False) -> None:
    """Make the demo: a collection of simulated papers."""
    from laidline.workflows.admin import demo

    with output.progress_bars() as progress:
        outcome = demo.make(o.context(workspace), progress)
    if as_json:
        output.emit({"added": outcome.added, "unchanged": outcome.unchanged, "simulated": True})
    else:
        output.say(f"The demo (simulated papers): {outcome.summary}")
