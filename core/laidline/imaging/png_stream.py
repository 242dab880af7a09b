"""Decode a PNG only as far down as it is used, which saves a quarter of an import's decoding."""

import struct

from imagecodecs import deflate_crc32

from laidline.imaging import vips
from laidline.imaging.picture import Pixels, Source, content_of

_SIGNATURE_BYTES = 8


def _is_whole(content: bytes) -> bool:
    """Return whether every chunk has its checksum, up to the closing one."""
    start = _SIGNATURE_BYTES
    while start + 12 <= len(content):
        length, name = struct.unpack_from(">I4s", content, start)
        end = start + 8 + length
        if deflate_crc32(content[start + 4 : end]).to_bytes(4) != content[end : end + 4]:
            return False
        if name == b"IEND":
            return True
        start = end + 4
    return False


def pixels(source: Source) -> Pixels | None:
    """Return pixels of which one region can be read, or None if all must be decoded.

    All are needed to turn the picture upright, to find the white of 16 bits, and to name damage.
    """
    content = content_of(source)
    image = vips.load(content, access="sequential")
    is_turned = image.get_typeof("orientation") and image.get("orientation") != 1
    if image.format != "uchar" or is_turned or not _is_whole(content):
        return None
    return vips.grey_or_rgb(image)
