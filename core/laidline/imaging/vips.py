"""Decoding by libvips, which is held to the formats of photographs."""

import os
from pathlib import Path

import pyvips

from laidline.imaging.picture import Pixels, Source

# libvips also opens SVG and PDF, and remembers a file by its name after the file has changed.
pyvips.operation_block_set("VipsForeignLoad", True)
for _loader in ("Png", "Jpeg", "Webp", "Tiff", "Heif"):
    pyvips.operation_block_set(f"VipsForeignLoad{_loader}", False)
pyvips.cache_set_max(0)
pyvips.concurrency_set(1)  # callers bring their own threads, and a decoder has only one

_PROFILE = "icc-profile-data"


def load(source: Source, **options: int) -> pyvips.Image:
    """Open a file. Its pixels are decoded when they are first used."""
    # Without `fail_on`, the missing end of a cut file would be silently black.
    if isinstance(source, Path):
        file = pyvips.Source.new_from_file(os.fsencode(source))
        return pyvips.Image.new_from_source(file, "", fail_on="error", **options)
    return pyvips.Image.new_from_buffer(source, "", fail_on="error", **options)


def profile_of(image: pyvips.Image) -> bytes | None:
    """Return the ICC profile that an opened file carries, if any."""
    return bytes(image.get(_PROFILE)) if image.get_typeof(_PROFILE) else None


def grey_or_rgb(image: pyvips.Image, white: float | None = None) -> Pixels:
    """Return the pixels of a format in which a second or a fourth band is always transparency."""
    return Pixels(image=image, colours=3 if image.bands >= 3 else 1, white=white)


def inks(image: pyvips.Image, profile: bytes | None) -> Pixels:
    """Return the pixels of a CMYK picture, as sRGB where a profile says how its inks print."""
    if not profile:
        return Pixels(image=image, colours=4)
    tagged = image.copy(interpretation="cmyk")
    tagged.set_type(pyvips.GValue.blob_type, _PROFILE, profile)
    return Pixels(image=tagged.icc_transform("srgb", embedded=True, depth=16), colours=3)
