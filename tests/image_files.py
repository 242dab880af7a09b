"""One small picture, and ways to save it as cameras, microscopes and editors do."""

import io
import struct
import zlib

import numpy as np
import tifffile
from PIL import Image

from laidline.domain.geometry import Box, Frame
from laidline.imaging import window
from laidline.imaging.decode import Photograph
from support import encoded, paper

GREY = paper(2, shape=(160, 224))
RGB = np.dstack([GREY] * 3)
DEEP = GREY.astype(np.uint16) * 256 + paper(3, shape=GREY.shape)
"""Detail in the low byte, which a reader that cuts to 8 bits would lose."""
DEEP_RGB = np.dstack([DEEP] * 3)


def tiff(*pages, bigtiff=False, byteorder=None, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(file, bigtiff=bigtiff, byteorder=byteorder) as writer:
        for page in pages:
            writer.write(page, **options)
    return file.getvalue()


def converted(mode, kind, **options):
    file = io.BytesIO()
    Image.fromarray(GREY).convert(mode).save(file, kind, **options)
    return file.getvalue()


def turned(kind, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(np.rot90(GREY).copy(), kind, exif=exif, **options)


def whole(data):
    photograph = Photograph(data)
    return photograph.grey(0, 0, photograph.width, photograph.height)


def cut(data):
    photograph = Photograph(data)
    window.check_size(photograph.width, photograph.height)
    return window.cut(photograph, Box(0, 0, 128), Frame(224, 160, 128, 1))


def light_of(srgb):
    """Linear light from 0 to 1, by the formula of IEC 61966-2-1."""
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def linear_16(grey):
    return np.round(light_of(grey / 255) * 65535).astype(np.uint16)


def png_with(pixels, **chunks):
    """A PNG with more chunks straight after its header."""
    data = encoded(pixels)
    for name, body in chunks.items():
        named = name.encode() + body
        chunk = struct.pack(">I", len(body)) + named + struct.pack(">I", zlib.crc32(named))
        data = data[:33] + chunk + data[33:]
    return data


def linear_png(grey):
    return png_with(linear_16(grey), gAMA=struct.pack(">I", 100_000))


def preview_first(pixels, shrink=2, **options):
    """A TIFF whose first page is a preview, with the full picture in a SubIFD."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(pixels[::shrink, ::shrink], subfiletype=1, subifds=1, metadata=None, **options)
        writer.write(pixels, subfiletype=0, metadata=None)
    return file.getvalue()


def imagej(pixels, length, unit="um"):
    """A TIFF as ImageJ saves it when a pixel is `length` units wide."""
    file = io.BytesIO()
    resolution = (1 / length, 1 / length)
    tifffile.imwrite(file, pixels, imagej=True, resolution=resolution, metadata={"unit": unit})
    return file.getvalue()


def ome(pixels, **metadata):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, ome=True, metadata=metadata)
    return file.getvalue()
