"""Commands that pass a collection to another lab, and take one in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output
from laidline.cli.outcomes import report_outcome

app = typer.Typer()

SUFFIX = ".laidline"
_AS_BEFORE = "Else as in the last pack."


@app.command()
def pack(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .laidline file.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Else its name.")] = None,
    credit: Annotated[str | None, typer.Option(metavar="TEXT", help=_AS_BEFORE)] = None,
    licence: Annotated[str | None, typer.Option(metavar="TEXT", help=_AS_BEFORE)] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="May be repeated. Else as in the last pack."),
    ] = None,
    all_fields: Annotated[
        bool, typer.Option("--all-fields", help="Every field that is not hidden.")
    ] = False,
    originals: Annotated[
        bool, typer.Option("--originals", help="Add the whole image files.")
    ] = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Write a collection to one file, which `add` opens in any other workspace."""
    if field and all_fields:
        raise typer.BadParameter("give either --field or --all-fields.")
    to = output.destination(out, suffixes=[SUFFIX], workspace=workspace)
    from laidline.workflows.admin.packs import pack_choices, pack_writer

    ctx, name = o.opened(workspace, collection)
    fields = pack_choices.usual(ctx, ctx.listing(name)).packable if all_fields else field or None
    contents = pack_choices.Contents(
        title=title, credit=credit, licence=licence, fields=fields, originals=originals
    )
    with output.opened(to) as file, output.progress_bars() as progress:
        receipt = pack_writer.write(ctx, name, file, contents, progress)
    pack_writer.remember(ctx, name, receipt)
    for note in receipt.notes:
        output.warn(note)
    if as_json:
        output.emit(
            {
                "file": str(out),
                "added": receipt.images,
                "unchanged": 0,
                "records": receipt.records,
                "refused": [],
                "notes": receipt.notes,
                "originals": receipt.originals,
                "fields": receipt.fields,
            }
        )
    else:
        output.say(f"{receipt.summary} Fields: {', '.join(receipt.fields) or 'none'}.")


def names_a_pack(paths: Sequence[Path] | None) -> bool:
    """Return whether any of the paths that `add` was given is a pack."""
    return any(path.suffix.lower() == SUFFIX and not path.is_dir() for path in paths or ())


def add(
    paths: Sequence[Path] | None,
    collection: str | None,
    workspace: Path | None,
    as_json: bool,
    *,
    dry_run: bool,
    other_options: bool,
) -> None:
    """Do what `laidline add FILE.laidline` asks."""
    if not paths or len(paths) > 1 or other_options:
        raise typer.BadParameter("add a .laidline file by itself: it has its own settings.")
    from laidline.workflows.admin.packs import pack_reader
    from laidline.workflows.collections.adding import request, write

    ctx = o.context(workspace, create=True)
    file = paths[0].expanduser()
    if dry_run:
        name, arrival = pack_reader.read(ctx, file, file.name, collection)
        outcome = write.rehearse(ctx, name, [request.Batch(edition=arrival)], request.Options())
    else:
        with output.progress_bars() as progress:
            name, outcome = pack_reader.add(ctx, file, collection, progress)
    report_outcome(name, outcome, as_json, dry_run=dry_run)
