"""Tell a file's format by its first bytes, and read each format's header and pixels."""

import os
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyvips
from PIL import BmpImagePlugin, Jpeg2KImagePlugin

from laidline.domain.filenames import EXPORT_AS_TIFF, IS_AN_ARCHIVE
from laidline.errors import ImageError
from laidline.imaging import tiff, tone, vips
from laidline.imaging.picture import Header, Pixels, Source, content_of, opened, white_for_depth

NAMES = "TIFF, PNG, JPEG, HEIC, AVIF, BMP, WebP or JPEG 2000"

_JPEG_2000_CODESTREAM = b"\xff\x4f\xff\x51"
_ARCHIVES = (b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!", b"\x1f\x8b")
_AVIF_BRANDS = (b"avif", b"avis")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


@dataclass(frozen=True)
class Reader:
    """The two steps of reading one format."""

    header: Callable[[Source], Header]
    pixels: Callable[[Source], Pixels]


def _still(source: Source) -> pyvips.Image:
    image = vips.load(source)
    if image.get_n_pages() > 1:
        raise ImageError("the file is an animation. Save each frame as a file of its own.")
    return image.autorot()


def _still_header(source: Source) -> Header:
    image = _still(source)
    curve = tone.of_profile(vips.profile_of(image))
    return Header(width=image.width, height=image.height, curve=curve)


def _still_pixels(source: Source) -> Pixels:
    image = _still(source)
    if image.interpretation == "cmyk":
        return vips.inks(image, vips.profile_of(image))
    return vips.grey_or_rgb(image)


def _png_chunks(source: Source) -> dict[bytes, bytes]:
    """Return the first four bytes of each chunk before a PNG's pixels, by the chunk's name.

    libvips reports no `gAMA`, and Pillow no `cICP`.
    """
    chunks = {}
    with opened(source) as stream:
        stream.seek(8)
        while b"IDAT" not in chunks:
            length, name, start = struct.unpack(">I4s4s", stream.read(12))
            chunks[name] = start
            stream.seek(length, os.SEEK_CUR)
    return chunks


def _is_deep_png(chunks: dict[bytes, bytes]) -> bool:
    """Return whether a PNG says that it has 13 to 15 bits, so that it is never one of 12."""
    return b"sBIT" in chunks and 12 < chunks[b"sBIT"][0] < 16


def _png_pixels(source: Source) -> Pixels:
    """By the standard, fewer bits are stretched to fill 16. Where they are not, it only dims."""
    pixels = _still_pixels(source)
    return _filled(pixels.image) if _is_deep_png(_png_chunks(source)) else pixels


def _png_header(source: Source) -> Header:
    """Read a PNG's tone from the chunk that the standard puts first."""
    chunks = _png_chunks(source)
    header = _still_header(source)
    if b"cICP" in chunks:
        return replace(header, curve=tone.of_transfer_code(chunks[b"cICP"][1]))
    if b"gAMA" in chunks and b"iCCP" not in chunks and b"sRGB" not in chunks:
        return replace(header, curve=tone.of_png_gamma(int.from_bytes(chunks[b"gAMA"]) / 100_000))
    return header


def _bmp_header(source: Source) -> Header:
    with opened(source) as stream:
        # Not `Image.open`, whose own pixel limit is lower than ours.
        width, height = BmpImagePlugin.BmpImageFile(stream).size
    return Header(width=width, height=height)


def _bmp_pixels(source: Source) -> Pixels:
    with opened(source) as stream:
        rgb = np.asarray(BmpImagePlugin.BmpImageFile(stream).convert("RGB"))
    return vips.grey_or_rgb(pyvips.Image.new_from_array(rgb))


def _jpeg_2000_profile(boxes: bytes) -> bytes | None:
    """Return the ICC profile among the boxes that come before a JPEG 2000's codestream."""
    name_at = boxes.find(b"colr\x02")
    if name_at < 0:
        return None
    end = name_at - 4 + int.from_bytes(boxes[name_at - 4 : name_at])
    return boxes[name_at + 7 : end]


def _jpeg_2000_header(source: Source) -> Header:
    content = content_of(source)
    width, height = Jpeg2KImagePlugin.Jpeg2KImageFile(opened(content)).size
    profile = _jpeg_2000_profile(content[: content.index(_JPEG_2000_CODESTREAM)])
    return Header(width=width, height=height, curve=tone.of_profile(profile))


def _jpeg_2000_pixels(source: Source) -> Pixels:
    from imagecodecs import jpeg2k_decode  # Pillow cuts 16-bit colour to 8 bits

    content = content_of(source)
    start = content.index(_JPEG_2000_CODESTREAM)
    profile = _jpeg_2000_profile(content[:start])
    # Given the profile, the decoder would apply it, and garble 16-bit grey in doing so.
    image = pyvips.Image.new_from_array(jpeg2k_decode(content[start:] if profile else content))
    is_cmyk = Jpeg2KImagePlugin.Jpeg2KImageFile(opened(content)).mode == "CMYK"
    if is_cmyk or (profile and profile[16:20] == b"CMYK"):
        return vips.inks(image, profile)
    bits = content[start + 42] + 1  # the depth of the first component
    return vips.grey_or_rgb(image, white_for_depth(bits))


def _heif(source: Source) -> Any:
    """Open the primary picture of a HEIC or AVIF file, which share one container."""
    from pi_heif import open_heif

    return open_heif(content_of(source), convert_hdr_to_8bit=False)


def _heif_header(source: Source) -> Header:
    picture = _heif(source)
    if picture.info.get("icc_profile"):
        curve = tone.of_profile(picture.info["icc_profile"])
    else:
        code = picture.info.get("nclx_profile", {}).get("transfer_characteristics", 0)
        curve = tone.of_transfer_code(code)
    width, height = picture.size
    return Header(width=width, height=height, curve=curve)


def _filled(image: pyvips.Image) -> Pixels:
    """Return the pixels of a decoder that stretches 10 or 12 bits to fill 16."""
    return vips.grey_or_rgb(image, 65535.0 if image.format == "ushort" else None)


def _heic_pixels(source: Source) -> Pixels:
    picture = _heif(source)
    copied = np.array(picture)  # the decoder's own memory is freed with `picture`
    return _filled(pyvips.Image.new_from_array(copied))


def _avif_pixels(source: Source) -> Pixels:
    return _filled(vips.load(source))


def reader_for(source: Source) -> Reader:
    """Return the reader of a file's format, whatever the file's name says."""
    with opened(source) as stream:
        start = stream.read(64)
    if start.startswith((b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+")):
        return Reader(tiff.header, tiff.pixels)
    if start.startswith(b"\x89PNG"):
        return Reader(_png_header, _png_pixels)
    if start.startswith((b"\xff\xd8\xff", b"RIFF")):
        return Reader(_still_header, _still_pixels)
    if start.startswith(b"BM"):
        return Reader(_bmp_header, _bmp_pixels)
    if start.startswith((b"\x00\x00\x00\x0cjP  ", _JPEG_2000_CODESTREAM)):
        return Reader(_jpeg_2000_header, _jpeg_2000_pixels)
    if start[4:8] == b"ftyp":
        brands = start[8 : int.from_bytes(start[:4])]
        if any(brand in brands for brand in _AVIF_BRANDS):
            return Reader(_heif_header, _avif_pixels)
        if any(brand in brands for brand in _HEIC_BRANDS):
            return Reader(_heif_header, _heic_pixels)
    if start.startswith(_ARCHIVES):
        raise ImageError(IS_AN_ARCHIVE)
    raise ImageError(f"the file is not a {NAMES} image, whatever its name says. {EXPORT_AS_TIFF}")
