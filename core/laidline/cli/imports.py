"""Commands that add to a collection, and take an import back."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from laidline.cli import options as o
from laidline.cli import output, packs
from laidline.cli.outcomes import report_outcome
from laidline.domain.collection import Columns
from laidline.domain.geometry import StatedScaleChoice
from laidline.errors import NotFoundError

if TYPE_CHECKING:
    from laidline.domain.listing import Listing

app = typer.Typer()

Paths = Annotated[
    list[Path] | None,
    Argument(help="Images, folders, a catalogue or a .laidline file.", callback=o.expand_wildcards),
]
CatalogueFile = Annotated[
    Path | None, Option(metavar="FILE", help="CSV, TSV, txt, xlsx, xls or ods.")
]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The column of ids.")]
DateColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that is to be the papers' date.")
]
Rig = Annotated[str, Option(metavar="NAME", help="The rig that captured these.")]
Link = Annotated[bool, Option("--link", help="Leave the originals where they are.")]
MoveImages = Annotated[
    bool, Option("--move-images", help="Move images to the records that the catalogue names.")
]
Prints = Annotated[
    bool, Option("--prints", help="They are prints under study, whose dates are only claims.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and write nothing.")]


def _say_what_names_twins(listing: "Listing") -> None:
    from laidline.identify import papers
    from laidline.workflows.identify import shared_papers

    summary = shared_papers.summary(listing, papers.together(listing, papers.Bond.PAPER))
    if summary.ties and summary.papers < summary.records:
        output.warn(f"{summary.taken} `laidline twins` lists them, or changes that.")


@app.command()
def add(
    paths: Paths = None,
    *,
    catalogue: CatalogueFile = None,
    id_column: IdColumn = None,
    date_column: DateColumn = None,
    sheet: o.Sheet = None,
    encoding: o.Encoding = None,
    um_per_px: o.UmPerPx = None,
    same_scale: o.SameScale = False,
    stated_scale: o.StatedScale = StatedScaleChoice.ASK,
    rig: Rig = "",
    link: Link = False,
    move_images: MoveImages = False,
    prints: Prints = False,
    dry_run: DryRun = False,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Add images and a catalogue to a collection, which is made if need be."""
    if not paths and not catalogue:
        raise typer.BadParameter("give a folder, an image or --catalogue.")
    if paths and packs.names_a_pack(paths):
        others = [catalogue, id_column, date_column, sheet, um_per_px, same_scale, rig, link]
        has_others = any([*others, encoding, move_images, prints])
        packs.add(paths, collection, workspace, as_json, dry_run=dry_run, other_options=has_others)
        return
    scale = o.scale(um_per_px, same_scale, stated_scale)
    from laidline.tables.formats import encodings
    from laidline.workflows.collections import manage
    from laidline.workflows.collections.adding import request, write

    if encoding:
        encodings.check_name(encoding)
    ctx = o.context(workspace, create=True)
    name = collection or manage.implied(ctx, to_add=True, of_prints=prints or None)
    table = request.table_at(ctx, catalogue) if catalogue else None
    batches = request.from_paths(ctx, paths or [], table)
    options = request.Options(
        columns=Columns(id=id_column, date=date_column),
        sheet=sheet,
        encoding=encoding,
        scale=scale,
        rig=rig,
        link=link,
        move_images=move_images,
        prints=prints,
    )
    with output.progress_bars() as progress:
        if dry_run:
            outcome = write.rehearse(ctx, name, batches, options, progress)
        else:
            outcome = write.add(ctx, name, batches, options, progress)
    if outcome.records and not (dry_run or as_json):
        _say_what_names_twins(ctx.listing(name))
    report_outcome(name, outcome, as_json, dry_run=dry_run)


@app.command("imports")
def list_imports(
    collection: o.CollectionName = None, workspace: o.WorkspaceDir = None, as_json: o.Json = False
) -> None:
    """List the imports that can be undone, newest first."""
    from laidline.workflows.collections import import_undo

    ctx, name = o.opened(workspace, collection)
    rows = [(each.key, each.time, each.who, each.label) for each in import_undo.undoable(ctx, name)]
    header = ("number", "time", "who", "what")
    if as_json:
        output.emit([dict(zip(header, row, strict=True)) for row in rows])
    else:
        output.table(header, rows)


@app.command("undo-import")
def undo_import(
    number: Annotated[int | None, Argument(help="As `imports` lists it. Else the latest.")] = None,
    collection: o.CollectionName = None,
    workspace: o.WorkspaceDir = None,
    as_json: o.Json = False,
) -> None:
    """Take back a whole import. What it added goes to the bin."""
    from laidline.workflows.collections import import_undo

    ctx, name = o.opened(workspace, collection)
    if number is None:
        imports = import_undo.undoable(ctx, name)
        if not imports:
            raise NotFoundError(f'"{name}" has no import that can be undone.')
        number = imports[0].key
    sentence = import_undo.undo(ctx, name, number)
    if as_json:
        output.emit({"undone": number})
    else:
        output.say(sentence)
