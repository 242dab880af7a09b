"""The command that groups prints by their paper."""

import math
from pathlib import Path
from typing import Annotated

import typer

from laidline.cli import options, output
from laidline.domain.grouping import Group, Grouping, GroupQuestion

app = typer.Typer()


def _as_json(group: Group) -> dict[str, object]:
    reference = None
    if group.reference:
        reference = {
            "id": group.reference.id,
            "distance": group.reference.distance,
            "verdict": group.reference.verdict,
            "date": group.reference.date,
        }
    return {
        "group": group.number,
        "ids": group.ids,
        "name": group.name,
        "doubtful": {member.id: member.doubt for member in group.members if member.doubt},
        "moved": {member.id: member.moved_by for member in group.members if member.moved_by},
        "reference": reference,
    }


def _print(grouping: Grouping) -> None:
    output.say(grouping.summary)
    for group in grouping.groups:
        output.say(f"{group.name}: {', '.join(group.ids)}")
        if group.reference:
            closest = group.reference
            output.say(f"  Closest reference: {closest.id}, {closest.standing}. {closest.period}")
        for member in group.members:
            if member.moved_by:
                output.say(f"  {member.id}: Put here by {member.moved_by}.")
            elif member.doubt:
                output.say(f"  {member.id}: {member.doubt}")


@app.command()
def groups(
    references: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The collection whose limit for a match is used."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv or .xlsx file, one row a print.")
    ] = None,
    cut: Annotated[
        float | None,
        typer.Option(metavar="X", help="Group afresh up to this distance, with no error rate."),
    ] = None,
    method: options.MethodName = None,
    um_per_px: options.UmPerPx = None,
    same_scale: options.SameScale = False,
    collection: options.CollectionName = None,
    workspace: options.WorkspaceDir = None,
    as_json: options.Json = False,
) -> None:
    """Say which of a collection's prints are on the same paper.

    These are the saved groups, unless a cut, other references or another method is named.
    """
    from laidline.tables.write import csv_bytes, xlsx_bytes
    from laidline.workflows.explore.groups import saved, table

    writers = {".csv": csv_bytes, ".xlsx": xlsx_bytes}
    if cut is not None and not 0 <= cut < math.inf:
        raise typer.BadParameter("--cut must be 0 or more.")
    scale = options.scale(um_per_px, same_scale)
    destination = None
    if out is not None:
        destination = output.destination(out, suffixes=list(writers), workspace=workspace)
    ctx, prints = options.opened(workspace, collection, of_prints=True)
    question = GroupQuestion(
        prints=prints, references=references, method=method, scale=scale, cut=cut
    )
    with output.progress_bars() as progress:
        grouping = saved.as_asked(ctx, question, progress)
    if destination is not None:
        output.write(destination, writers[destination.suffix](table.rows(grouping)))
    for line in (*grouping.notes, grouping.basis):
        output.warn(line)
    if as_json:
        output.emit([_as_json(group) for group in grouping.groups])
    else:
        _print(grouping)
