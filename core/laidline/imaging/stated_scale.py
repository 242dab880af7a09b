"""The scale that ImageJ and OME-TIFF files state. Dots an inch are for printers, and ignored."""

import math
from xml.etree import ElementTree

import tifffile

from laidline.domain.geometry import StatedScale

SCALE_RANGE_UM = (0.01, 10_000.0)

_UM_PER_UNIT = {
    "nm": 0.001,
    "nanometer": 0.001,
    "nanometre": 0.001,
    "um": 1.0,
    "μm": 1.0,  # case folding turns the micro sign into this Greek letter
    "\\u00b5m": 1.0,  # ImageJ's escapes
    "\\u03bcm": 1.0,
    "micron": 1.0,
    "micrometer": 1.0,
    "micrometre": 1.0,
    "mm": 1000.0,
    "millimeter": 1000.0,
    "millimetre": 1000.0,
}
_SCREEN_DPI = (72, 96)
"""Converters to OME-TIFF turn a camera's placeholder resolution into micrometres."""


def _in_um(length: float, unit: object) -> float:
    """Return a length in µm, or NaN if its unit is none that a microscope is calibrated in."""
    name = str(unit).strip().casefold().removesuffix("s")
    return length * _UM_PER_UNIT.get(name, math.nan)


def _believable(across_um: float, down_um: float, source: str) -> StatedScale | None:
    low, high = SCALE_RANGE_UM
    if not low <= across_um <= high or not math.isclose(across_um, down_um, rel_tol=0.02):
        return None
    if any(math.isclose(25_400 / across_um, dpi, rel_tol=1e-3) for dpi in _SCREEN_DPI):
        return None
    return StatedScale(um_per_px=float(f"{across_um:.6g}"), source=source)


def _of_ome(xml: str, page: tifffile.TiffPage) -> StatedScale | None:
    size = str(page.imagewidth), str(page.imagelength)
    for pixels in ElementTree.fromstring(xml).iterfind(".//{*}Pixels"):
        if (pixels.get("SizeX"), pixels.get("SizeY")) != size:
            continue  # a preview's, or the picture has been resized since
        across = float(pixels.get("PhysicalSizeX", "nan"))
        across_um = _in_um(across, pixels.get("PhysicalSizeXUnit", "µm"))
        down_um = across_um
        if "PhysicalSizeY" in pixels.attrib:
            down = float(pixels.attrib["PhysicalSizeY"])
            down_um = _in_um(down, pixels.get("PhysicalSizeYUnit", "µm"))
        return _believable(across_um, down_um, "OME metadata")
    return None


def _of_imagej(metadata: dict[str, object], page: tifffile.TiffPage) -> StatedScale | None:
    if "XResolution" not in page.tags:
        return None
    unit = metadata.get("unit")
    px_across, px_down = page.resolution
    across_um = _in_um(1 / px_across, unit)
    down_um = _in_um(1 / px_down, metadata.get("yunit", unit))
    return _believable(across_um, down_um, "ImageJ calibration")


def of_tiff(file: tifffile.TiffFile, page: tifffile.TiffPage) -> StatedScale | None:
    """Return the scale that a TIFF states for a page, if it is believable and pixels are square."""
    try:
        if file.ome_metadata:
            return _of_ome(file.ome_metadata, page)
        if file.imagej_metadata:
            return _of_imagej(file.imagej_metadata, page)
    except (ElementTree.ParseError, ValueError, ZeroDivisionError):
        return None  # damaged metadata states nothing, and the picture is still good
    return None
