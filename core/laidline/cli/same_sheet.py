"""The command that lays two captures over each other."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.geometry import Scale, StatedScaleChoice
from laidline.domain.same_sheet import PATTERN_CAUTION, Outcome, Overlay
from laidline.errors import ImageError, LaidlineError, ScaleConflictError

if TYPE_CHECKING:
    from laidline.figures.still.files import FileKind
    from laidline.store.destination import Destination
    from laidline.workflows.measuring.photographs import Whole

app = typer.Typer()

Capture = Annotated[Path, typer.Argument(help="An image. It is not kept.")]
SecondScale = Annotated[
    float | None, typer.Option(metavar="X", help="The second image's scale, if it is another.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the proof as .png, .pdf or .svg.")
]


def _read(path: Path, scale: Scale) -> "Whole":
    from laidline.workflows.measuring import photographs

    try:
        whole = photographs.of_file(path.name, path, scale)
    except (ImageError, ScaleConflictError) as error:
        raise LaidlineError(f"{path}: {remedies.message(error)}") from error
    if whole.scale_note:
        output.warn(f"{path.name}: {whole.scale_note}")
    return whole


def _write_figure(to: "Destination", overlay: Overlay, first: "Whole", second: "Whole") -> None:
    """Where there is no proof, the figure shows the two as they are, so no older one stays."""
    from laidline.figures.overlay import proof_pictures
    from laidline.figures.plates import Picture
    from laidline.figures.still.plates import plate_file

    if overlay.proof:
        pictures = proof_pictures(overlay.proof, first.name, second.name)
    else:
        pictures = [Picture(jpeg=each.picture(), caption=each.name) for each in (first, second)]
    pictures[0] = replace(pictures[0], caption=f"{overlay.headline}.\n{first.name}")
    output.write(to, plate_file(pictures, cast("FileKind", to.suffix[1:])))


def _as_json(overlay: Overlay) -> dict[str, object]:
    placement = overlay.placement
    return {
        "same": overlay.same,
        "copy": overlay.outcome is Outcome.COPY,
        "strength": overlay.strength,
        "shift_px": placement and placement.shift_px,
        "degrees": placement and placement.degrees,
        "zoom": placement and placement.zoom,
        "sentence": overlay.sentence,
    }


@app.command()
def same_sheet(
    first: Capture,
    second: Capture,
    um_per_px: o.UmPerPx = None,
    second_um_per_px: SecondScale = None,
    stated_scale: o.StatedScale = StatedScaleChoice.ASK,
    out: Out = None,
    workspace: Annotated[Path | None, typer.Option(metavar="DIR", help="Not used.")] = None,
    as_json: o.Json = False,
) -> None:
    """Tell whether two captures show the very same place on one sheet."""
    first_scale = o.scale(um_per_px, False, stated_scale)
    second_scale = first_scale
    if second_um_per_px is not None:
        second_scale = o.scale(second_um_per_px, False, stated_scale)
    to = out and output.destination(
        out, suffixes=(".png", ".pdf", ".svg"), workspace=workspace, inputs=(first, second)
    )
    from laidline.workflows.measuring import overlays

    images = _read(first, first_scale), _read(second, second_scale)
    overlay = overlays.lay_over(*images)
    if to:
        _write_figure(to, overlay, *images)
    if as_json:
        output.emit(_as_json(overlay))
    else:
        output.say(overlay.sentence)
    if overlay.outcome is Outcome.SAME:
        output.warn(f"{overlay.placement_text} {PATTERN_CAUTION}")
