"""The command that measures images in physical units."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from laidline.cli import options as o
from laidline.cli import output, remedies
from laidline.domain.geometry import StatedScaleChoice
from laidline.domain.lines import chain_text
from laidline.errors import ImageError

if TYPE_CHECKING:
    from laidline.domain.surface import Surface

app = typer.Typer()

Images = Annotated[
    list[Path], typer.Argument(help="Images of paper. None is kept.", callback=o.expand_wildcards)
]

_COLUMNS = ["file", "roughness", "feature size", "main direction", "rulings", "chain lines"]
_NO_SCALE = (
    "its scale is not known, so sizes are in pixels, and its roughness compares only with that of "
    "images from the same rig. The lines of a whole sheet need a scale. Give it with --um-per-px."
)


def _as_json(file: str, surface: "Surface") -> dict[str, object]:
    feature_mm = None
    if surface.um_per_px and surface.feature_px:
        feature_mm = surface.length(surface.feature_px)
    rulings = [
        {
            "per_cm": surface.per_cm(ruling),
            "degrees": ruling.degrees,
            "strength": ruling.strength,
            "spacing_px": ruling.spacing_px,
        }
        for ruling in surface.rulings
    ]
    return {
        "file": file,
        "roughness": surface.roughness,
        "rulings": rulings,
        "chain_mm": surface.chain_mm,
        "feature_mm": feature_mm,
        "direction_degrees": surface.direction_degrees,
        "um_per_px": surface.um_per_px,
    }


def _as_row(file: str, surface: "Surface") -> list[str]:
    relief = [surface.roughness_text, surface.feature_text, surface.direction_text]
    return [file, *relief, surface.rulings_text, chain_text(surface.chain_mm)]


@app.command()
def measure(
    images: Images,
    um_per_px: o.UmPerPx = None,
    stated_scale: o.StatedScale = StatedScaleChoice.ASK,
    workspace: Annotated[Path | None, typer.Option(metavar="DIR", help="Not used.")] = None,
    as_json: o.Json = False,
) -> None:
    """Measure each image's roughness, feature size, main direction, and laid and chain lines."""
    scale = o.scale(um_per_px, False, stated_scale)
    from laidline.workflows.measuring import photographs, surfaces

    measured: list[tuple[str, Surface]] = []
    for image in images:
        try:
            whole = photographs.of_file(image.name, image, scale)
        except ImageError as error:
            output.warn(f"Refused {image}: {remedies.message(error)}")
            continue
        surface = surfaces.of_whole(whole)
        measured.append((image.name, surface))
        if whole.scale_note:
            output.warn(f"{image.name}: {whole.scale_note}")
        if surface.um_per_px is None:
            output.warn(f"{image.name}: {_NO_SCALE}")
    if as_json:
        output.emit([_as_json(file, surface) for file, surface in measured])
    elif measured:
        output.table(_COLUMNS, [_as_row(file, surface) for file, surface in measured])
    raise typer.Exit(1 if len(measured) < len(images) else 0)
