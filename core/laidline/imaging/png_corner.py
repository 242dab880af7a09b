"""Cut a PNG down to its top left corner before it is decoded, which halves the time of a window.

A PNG stores each pixel as its difference from those above it and to its left. So the rows below a
window and the columns to its right can be dropped as soon as the file is inflated.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from imagecodecs import DeflateError, deflate_crc32, deflate_decode, deflate_encode

_SIGNATURE_BYTES = 8
_BANDS_BY_COLOUR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
_MOST_INFLATED_BYTES = 100_000_000


class _Chunk(NamedTuple):
    name: bytes
    data: bytes

    @property
    def checksum(self) -> bytes:
        return int(deflate_crc32(self.data, deflate_crc32(self.name))).to_bytes(4)

    def parts(self) -> tuple[bytes, ...]:
        return len(self.data).to_bytes(4), self.name, self.data, self.checksum


def _chunks(content: bytes) -> Iterator[_Chunk]:
    """Yield the chunks up to the closing one, or up to the first that is damaged."""
    start = _SIGNATURE_BYTES
    while start + 12 <= len(content):
        length, name = struct.unpack_from(">I4s", content, start)
        end = start + 8 + length
        chunk = _Chunk(name, content[start + 8 : end])
        if chunk.checksum != content[end : end + 4]:
            return
        yield chunk
        if name == b"IEND":
            return
        start = end + 4


def corner(content: bytes, width: int, height: int) -> bytes | None:
    """Return a PNG of the first `width` × `height` pixels, or None if all must be decoded.

    All are needed to turn the picture upright, to find the white of 16 bits, and to name damage.
    """
    whole_width, whole_height, depth, colour_type, interlaced = struct.unpack_from(
        ">IIBBxxB", content, _SIGNATURE_BYTES + 8
    )
    bands = _BANDS_BY_COLOUR_TYPE[colour_type]
    size = whole_height * (1 + whole_width * bands)  # a row begins with the name of its filter
    if depth != 8 or interlaced or size > _MOST_INFLATED_BYTES:
        return None
    header, *chunks = _chunks(content)
    names = {chunk.name for chunk in chunks}
    if b"IEND" not in names or b"eXIf" in names:
        return None
    deflated = b"".join(chunk.data for chunk in chunks if chunk.name == b"IDAT")
    try:
        inflated = np.frombuffer(deflate_decode(deflated, out=size), np.uint8)
    except DeflateError:
        return None
    if len(inflated) != size:
        return None

    rows = inflated.reshape(whole_height, -1)[:height, : 1 + width * bands]
    smaller = [
        _Chunk(b"IHDR", struct.pack(">II", width, height) + header.data[8:]),
        *(chunk for chunk in chunks if chunk.name in (b"PLTE", b"tRNS")),
        _Chunk(b"IDAT", bytes(deflate_encode(rows.tobytes(), level=0))),
        _Chunk(b"IEND", b""),
    ]
    parts = [part for chunk in smaller for part in chunk.parts()]
    return b"".join([content[:_SIGNATURE_BYTES], *parts])
