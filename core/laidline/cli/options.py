"""The options that commands share."""

import sys
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from laidline.cli import output, remedies
from laidline.domain.geometry import Scale, StatedScaleChoice
from laidline.errors import Remedy

if TYPE_CHECKING:
    from laidline.workflows.context import Context

WorkspaceDir = Annotated[
    Path | None,
    Option("--workspace", metavar="DIR", help="Else LAIDLINE_WORKSPACE, else the default one."),
]
CollectionName = Annotated[
    str | None, Option("--collection", "-c", metavar="NAME", help="Needed if there are several.")
]
MethodName = Annotated[
    str | None, Option("--method", "-m", metavar="NAME", help="Else the collection's default.")
]
MethodNames = Annotated[
    list[str] | None, Option("--method", "-m", metavar="NAME", help="May be repeated.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON value.")]
UmPerPx = Annotated[float | None, Option(metavar="X", help="The images' scale, in µm a pixel.")]
SameScale = Annotated[
    bool,
    Option("--same-scale", help="The images have the collection's scale, whatever their size."),
]
StatedScale = Annotated[
    StatedScaleChoice,
    Option("--stated-scale", help="Whether a file's own scale holds where another contradicts it."),
]
GroupBy = Annotated[str, Option(metavar="FIELD", help="The field that holds the known groups.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook with several.")]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Of a text file that is not Unicode, such as mac-roman."),
]


def expand_wildcards(paths: list[Path] | None) -> list[Path] | None:
    """Return the files that * and ? stand for. Shells on Windows leave that to each program."""
    if not paths or sys.platform != "win32":
        return paths
    expanded: list[Path] = []
    for path in paths:
        pattern = str(path).replace("[", "[[]")  # a bracket is part of the name
        found = glob(pattern, recursive=True)  # noqa: PTH207  Path.glob takes no absolute pattern
        expanded += sorted(map(Path, found)) or [path]
    return expanded


def scale(
    um_per_px: float | None, same: bool, stated: StatedScaleChoice = StatedScaleChoice.ASK
) -> Scale:
    """Return what --um-per-px and --same-scale say, which must not contradict each other."""
    if um_per_px is not None and same:
        raise BadParameter("give --um-per-px or --same-scale, not both.")
    if um_per_px is not None and not 0 < um_per_px < float("inf"):
        raise BadParameter("--um-per-px must be above 0.")
    return Scale(um_per_px, same, stated)


def _finish_upgrade(ctx: "Context") -> None:
    """Cut again the samples that an earlier release cut, and say what came of it."""
    from laidline.store import outdated

    if not outdated.samples(ctx.workspace):
        return
    from laidline.workflows.measuring import old_cuts

    with output.progress_bars() as progress:
        notes = old_cuts.catch_up(ctx, progress, retry=True)
    for line in notes + old_cuts.unread_warning(ctx):
        output.warn(line)


def context(workspace: Path | None, *, create: bool = False) -> "Context":
    """Open the workspace as its owner. Only a command that adds something may `create` it."""
    from laidline.store.workspace import Workspace
    from laidline.workflows.context import Context

    ctx = Context(Workspace(workspace, create=create))
    _finish_upgrade(ctx)
    return ctx


def is_first_start(workspace: Path | None) -> bool:
    """Return whether the workspace has yet to be made, as opposed to having a mistyped name."""
    from laidline.store import location

    root = location.root_of(workspace)
    if location.holds_workspace(root):
        return False
    return workspace is None or (root.is_dir() and not any(root.iterdir()))


def opened(
    workspace: Path | None, collection: str | None, *, of_prints: bool | None = None
) -> tuple["Context", str]:
    """Open the workspace, and return it with the name of the collection that is meant."""
    from laidline.workflows.collections import date_change, manage

    ctx = context(workspace)
    name = ctx.collection(collection or manage.implied(ctx, of_prints=of_prints)).name
    for each, proposal in date_change.proposals(ctx).items():
        output.warn(remedies.worded(f"{each}: {proposal.sentence}", Remedy.REVIEW_DATES))
    return ctx, name
