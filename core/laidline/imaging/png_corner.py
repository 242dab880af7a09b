"""Decode only the top left corner of a PNG, which halves the time that it takes to cut a window.

A PNG stores each pixel as its difference from those above it and to its left. So the rows below a
window and the columns to its right can be dropped as soon as the file is inflated.
"""

import struct
from collections import defaultdict

import numpy as np
from imagecodecs import DeflateError, deflate_crc32, deflate_decode, deflate_encode, png_decode
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BANDS_BY_COLOUR_TYPE = {0: 1, 2: 3, 4: 2, 6: 4}
_CHUNKS_THAT_CHANGE_THE_PICTURE = {b"eXIf", b"tRNS"}
_MOST_INFLATED_BYTES = 100_000_000


def _chunks(content: bytes) -> dict[bytes, list[bytes]]:
    """Return the chunks' data by name, up to the closing one or to the first that is damaged."""
    chunks = defaultdict(list)
    start = len(_SIGNATURE)
    while start + 12 <= len(content) and b"IEND" not in chunks:
        length, name = struct.unpack_from(">I4s", content, start)
        end = start + 8 + length
        if deflate_crc32(content[start + 4 : end]).to_bytes(4) != content[end : end + 4]:
            break
        chunks[name].append(content[start + 8 : end])
        start = end + 4
    return chunks


def _png_of(chunks: dict[bytes, bytes]) -> bytes:
    parts = [_SIGNATURE]
    for name, data in chunks.items():
        checksum = deflate_crc32(data, deflate_crc32(name))
        parts += [len(data).to_bytes(4), name, data, checksum.to_bytes(4)]
    return b"".join(parts)


def corner(content: bytes, width: int, height: int) -> NDArray[np.uint8] | None:
    """Return the first `width` × `height` pixels, or None if the whole file must be decoded.

    That is so to turn the picture upright, to find the white of 16 bits, to look up a palette or
    a transparent colour, and to name damage.
    """
    whole_width, whole_height, depth, colour_type, interlaced = struct.unpack_from(
        ">IIBBxxB", content, len(_SIGNATURE) + 8
    )
    bands = _BANDS_BY_COLOUR_TYPE.get(colour_type, 0)
    size = whole_height * (1 + whole_width * bands)  # a row begins with the number of its filter
    if depth != 8 or not bands or interlaced or size > _MOST_INFLATED_BYTES:
        return None
    chunks = _chunks(content)
    if b"IEND" not in chunks or chunks.keys() & _CHUNKS_THAT_CHANGE_THE_PICTURE:
        return None
    try:
        inflated = np.frombuffer(deflate_decode(b"".join(chunks[b"IDAT"]), out=size), np.uint8)
    except DeflateError:
        return None
    if len(inflated) != size:
        return None

    rows = inflated.reshape(whole_height, -1)[:height, : 1 + width * bands]
    smaller = {
        b"IHDR": struct.pack(">IIBBxxx", width, height, depth, colour_type),
        b"IDAT": bytes(deflate_encode(rows.tobytes(), level=0)),
        b"IEND": b"",
    }
    return png_decode(_png_of(smaller))
