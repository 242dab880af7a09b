import io
import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile

from image_files import (
    DEEP,
    GREY,
    RGB,
    converted,
    cut,
    ome,
    png_with,
    preview_first,
    tiff,
    turned,
    whole,
)
from laidline.errors import ImageError
from support import encoded

SELECTION = (GREY > 130) * np.uint8(255)
OPAQUE = np.full_like(GREY, 255)


def pages(*marked):
    """A TIFF of (pixels, NewSubfileType) pairs."""
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for pixels, kind in marked:
            writer.write(pixels, subfiletype=kind, metadata=None)
    return file.getvalue()


def pyramid():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(GREY, subifds=2, tile=(64, 64))
        for shrink in (2, 4):
            writer.write(GREY[::shrink, ::shrink], subfiletype=1, tile=(64, 64))
    return file.getvalue()


def with_extras(first, extras, kinds, photometric="minisblack"):
    channels = np.dstack([first, *extras])
    return tiff(channels, photometric=photometric, planarconfig="contig", extrasamples=kinds)


def ycbcr_subsampled(grey, orientation=1):
    """Blocks of four lumas and two neutral chromas, in one strip, as libtiff writes by default."""
    rows, columns = grey.shape
    lumas = grey.reshape(rows // 2, 2, columns // 2, 2).transpose(0, 2, 1, 3).reshape(-1, 4)
    strip = np.hstack([lumas, np.full((len(lumas), 2), 128, np.uint8)]).tobytes()
    tags = {256: columns, 257: rows, 258: 8, 259: 1, 262: 6, 273: 8, 274: orientation, 277: 3}
    tags |= {278: rows, 279: len(strip)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(strip)) + strip + directory


def with_strip_bytes(wrong, **options):
    file = io.BytesIO(tiff(GREY, **options))
    with tifffile.TiffFile(file) as opened:
        tag = opened.pages.first.tags["StripByteCounts"]
        tag.overwrite([wrong(count) for count in tag.value], dtype="I" if tag.count == 1 else None)
    return file.getvalue()


def with_strip_height(stated, **options):
    file = io.BytesIO(tiff(GREY, **options))
    with tifffile.TiffFile(file) as opened:
        opened.pages.first.tags["RowsPerStrip"].overwrite(stated)
    return file.getvalue()


def stack(planes, axes, **kind):
    file = io.BytesIO()
    tifffile.imwrite(file, planes, photometric="minisblack", metadata={"axes": axes}, **kind)
    return file.getvalue()


def at_most(value):
    return [(281, "H", 1, value, True)]


SAME_PICTURE = {
    "full picture in a SubIFD": preview_first(GREY),
    "large preview last": pages((GREY, 0), (GREY[:150, :200], 1)),
    "large preview first": pages((GREY[:150, :200], 1), (GREY, 0)),
    "preview of the full size": pages((SELECTION, 1), (GREY, 0)),
    "mask page": pages((GREY, 0), (SELECTION > 0, 4)),
    "the only page is marked reduced": pages((GREY, 1)),
    "pyramid": pyramid(),
    "a strip said to be too long": with_strip_bytes(lambda count: 4 * count),
    "a strip said to be too short": with_strip_bytes(lambda count: count // 3),
    "a strip said to be empty": with_strip_bytes(lambda count: 0),
    "a last strip said to be full": with_strip_bytes(lambda count: 224 * 48, rowsperstrip=48),
    "a deflated strip too long": with_strip_bytes(lambda count: 224 * 160, compression="zlib"),
    "an lzw strip too long": with_strip_bytes(lambda count: 4 * count, compression="lzw"),
    "deflated strips empty": with_strip_bytes(lambda count: 0, compression="zlib", rowsperstrip=48),
    "strips said to be too few": with_strip_height(32, rowsperstrip=16),
    "one strip said to be many": with_strip_height(8, compression="lzw"),
    "a saved selection": with_extras(GREY, [SELECTION], [0]),
    "two saved selections": with_extras(GREY, [SELECTION, 255 - SELECTION], [0, 0]),
    "colour with three selections": with_extras(RGB, [SELECTION] * 3, [0, 0, 0], "rgb"),
    "a selection after real transparency": with_extras(GREY, [OPAQUE, SELECTION], [2, 0]),
    "ycbcr": converted("YCbCr", "TIFF"),
    "ycbcr lzw": converted("YCbCr", "TIFF", compression="tiff_lzw"),
    "ycbcr subsampled": ycbcr_subsampled(GREY),
    "ycbcr subsampled and turned": ycbcr_subsampled(np.rot90(GREY), orientation=6),
    "cmyk jpeg 2000": converted("CMYK", "JPEG2000"),
    "avif": imagecodecs.avif_encode(RGB, level=100, speed=10),
    "avif grey": imagecodecs.avif_encode(GREY, level=100, speed=10),
}


@pytest.mark.parametrize("kind", SAME_PICTURE)
def test_the_picture_is_found_wherever_and_however_it_lies(kind):
    assert np.abs(whole(SAME_PICTURE[kind]) * 255 - GREY).max() < 0.01
    assert (cut(SAME_PICTURE[kind]) == cut(encoded(GREY))).all()


@pytest.mark.parametrize("kind", [{"imagej": True}, {"ome": True}, {}])
def test_three_planes_are_one_colour_picture_unless_they_are_depths_of_focus(kind):
    planes = np.stack([DEEP, DEEP // 2, DEEP[::-1]])
    assert (whole(stack(planes, "CYX", **kind)) == whole(tiff(np.dstack(planes)))).all()
    with pytest.raises(ImageError, match="holds 3 pages"):
        whole(stack(planes, "ZYX", **kind))


@pytest.mark.parametrize("copy", [RGB, GREY, RGB[:120, :168]], ids=["rgb", "grey", "smaller"])
def test_the_deep_page_is_taken_before_or_after_its_copy_for_display(copy):
    for order in ([copy, DEEP], [DEEP, copy]):
        assert (whole(tiff(*order, metadata=None)) == whole(tiff(DEEP))).all()
    with pytest.raises(ImageError, match="holds 3 pages"):
        whole(tiff(copy, DEEP, DEEP // 2, metadata=None))


@pytest.mark.parametrize("compression", [None, "zlib", "lzw", "packbits", "zstd", "jpeg"])
@pytest.mark.parametrize("lost", [40, 2000])
def test_a_tiff_that_lacks_pixels_is_still_refused(compression, lost):
    with pytest.raises(ImageError, match="cut short"):
        whole(tiff(GREY, compression=compression)[:-lost])


def test_ycbcr_in_the_range_of_video_is_stretched():
    luma = np.round(16 + GREY * (219 / 255)).astype(np.uint8)
    data = tiff(np.dstack([luma, *[OPAQUE // 2] * 2]), photometric="ycbcr", subsampling=(1, 1))
    full = struct.pack("<4I", 0, 1, 255, 1)
    video = data.replace(full, struct.pack("<4I", 16, 1, 235, 1))
    assert np.abs(whole(video) * 255 - GREY).max() < 0.6


def test_an_avif_is_turned_upright():
    assert np.abs(whole(turned("AVIF", quality=100, speed=10)) * 255 - GREY).mean() < 1


def test_a_cut_avif_is_refused():
    with pytest.raises(ImageError, match="damaged or cut short"):
        cut(SAME_PICTURE["avif"][:-500])


def test_a_channel_that_is_declared_as_transparency_still_is():
    with pytest.raises(ImageError, match="transparent"):
        cut(with_extras(GREY, [OPAQUE, SELECTION], [0, 2]))


def test_two_full_pictures_are_refused_whatever_previews_they_have():
    with pytest.raises(ImageError, match="holds 2 pages"):
        cut(pages((GREY, 0), (GREY[::2, ::2], 1), (255 - GREY, 0)))


@pytest.mark.parametrize("bits", [10, 12, 14])
def test_white_is_zero_with_fewer_bits_than_its_container(bits):
    white = 2**bits - 1
    stored = white - (DEEP >> (16 - bits))
    files = [
        tiff(stored, photometric="miniswhite", extratags=at_most(white)),
        tiff(stored, photometric="miniswhite", bitspersample=bits),
    ]
    if bits < 14:  # undeclared, 14 bits cannot be told from a bright picture in 16
        files.append(tiff(stored, photometric="miniswhite"))
    for data in files:
        assert np.abs(whole(data) - DEEP / 65535).max() < 2e-3


DIM = np.minimum(DEEP >> 3, 4095)
"""14 bits, at a quarter of the light, with much of it at the very top of 12 bits."""
DIM_FILES = {
    "packed": tiff(DIM, bitspersample=14),
    "MaxSampleValue": tiff(DIM, extratags=at_most(16383)),
    "OME": ome(DIM, SignificantBits=14),
    "JPEG 2000": imagecodecs.jpeg2k_encode(DIM, reversible=True, bitspersample=14),
}


@pytest.mark.parametrize("kind", DIM_FILES)
def test_a_dim_14_bit_image_is_dim_and_not_clipped(kind):
    assert np.abs(whole(DIM_FILES[kind]) - DIM / 16383).max() < 1e-6


@pytest.mark.parametrize("largest", [65535, 255, int(DEEP.max() >> 4)])
def test_a_largest_value_that_is_no_true_depth_changes_nothing(largest):
    assert (cut(tiff(DEEP >> 4, extratags=at_most(largest))) == cut(tiff(DEEP >> 4))).all()


@pytest.mark.parametrize("name", ["turned.heic", "linear-10-bit.heic"])
def test_a_heic_gives_the_waves_that_were_saved_in_it(name):
    """The two files are kept, because the only HEIC encoders are under the GPL."""
    down, across = np.indices((128, 160))
    waves = 0.45 + 0.2 * np.sin(across / 9) * np.cos(down / 14) + across / 1000
    data = Path(__file__).with_name(name).read_bytes()
    assert np.abs(whole(data) - waves).max() < 0.01
    with pytest.raises(ImageError, match="damaged or cut short"):
        whole(data[: len(data) // 2])


def test_a_png_that_says_it_has_14_bits_is_never_taken_for_12():
    assert np.abs(whole(png_with(DIM, sBIT=b"\x0e")) - DIM / 65535).max() < 1e-6
    assert np.abs(whole(png_with(DEEP, sBIT=b"\x0e")) - DEEP / 65535).max() < 1e-6
