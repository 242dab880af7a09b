import io
import struct
import zlib

import imagecodecs
import numpy as np
import pytest
import pyvips
from PIL import Image

from image_files import DEEP, DEEP_RGB, GREY, RGB, converted, cut, png_with, tiff, turned, whole
from laidline.errors import ImageError
from laidline.imaging import display
from laidline.imaging.decode import MAX_BYTES, Photograph
from support import encoded, paper

RAMP = np.tile(np.arange(256, dtype=np.uint16) * 257, (3, 1))
EIGHT_BIT = {
    "png": encoded(GREY),
    "png colour": encoded(RGB),
    "png alpha": converted("RGBA", "PNG"),
    "png grey alpha": converted("LA", "PNG"),
    "png palette": converted("P", "PNG"),
    "png turned": turned("PNG"),
    "bmp": encoded(GREY, "BMP"),
    "bmp colour": encoded(RGB, "BMP"),
    "webp": encoded(RGB, "WEBP", lossless=True),
    "jp2": encoded(GREY, "JPEG2000"),
    "j2k colour": encoded(RGB, "JPEG2000", no_jp2=True),
    "tiff turned": turned("TIFF"),
    "tiff cmyk": converted("CMYK", "TIFF"),
    "tiff palette": tiff(255 - GREY, photometric="palette", colormap=RAMP[:, ::-1]),
    "tiff white is zero": tiff(255 - GREY, photometric="miniswhite"),
    "tiff unused alpha": tiff(np.dstack([RGB, 0 * GREY]), photometric="rgb", extrasamples=[2]),
    "tiff tiled": tiff(RGB, tile=(64, 64)),
    "tiff planar": tiff(RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate"),
    "bigtiff": tiff(GREY, bigtiff=True),
    "tiff preview last": tiff(GREY, GREY[::4, ::4]),
    "tiff preview first": tiff(GREY[::4, ::4], GREY),
    "tiff float 0 to 255": tiff(GREY.astype(np.float32)),
    **{f"tiff {c}": tiff(GREY, compression=c) for c in ("lzw", "zlib", "packbits", "zstd", "lzma")},
}
SIXTEEN_BIT = {
    "png": encoded(DEEP),
    "png colour": imagecodecs.png_encode(DEEP_RGB),
    "jp2 colour": imagecodecs.jpeg2k_encode(DEEP_RGB, reversible=True),
    "tiff": tiff(DEEP),
    "tiff big-endian": tiff(DEEP, byteorder=">"),
    "tiff colour lzw": tiff(DEEP_RGB, compression="lzw", predictor=True),
    "tiff planar": tiff(DEEP_RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate"),
    "tiff planar tiled": tiff(
        DEEP_RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", tile=(64, 64)
    ),
    "tiff white is zero": tiff(65535 - DEEP, photometric="miniswhite"),
    "tiff cmyk": tiff(np.dstack([0 * DEEP_RGB, 65535 - DEEP]), photometric="separated"),
    "tiff float": tiff((DEEP / 65535).astype(np.float32)),
    "tiff float colour": tiff((DEEP_RGB / 65535).astype(np.float32), photometric="rgb"),
    "tiff float white is zero": tiff(
        (1 - DEEP / 65535).astype(np.float32), photometric="miniswhite"
    ),
    "tiff double": tiff(DEEP / 65535),
}


@pytest.mark.parametrize("kind", EIGHT_BIT)
def test_eight_bit_files_give_the_same_picture(kind):
    assert np.abs(whole(EIGHT_BIT[kind]) - GREY / 255).max() < 1e-4
    assert (cut(EIGHT_BIT[kind]) == GREY[:128, :128].astype(int) * 257).all()


@pytest.mark.parametrize("kind", SIXTEEN_BIT)
def test_deep_files_keep_every_bit(kind):
    assert (cut(SIXTEEN_BIT[kind]) == DEEP[:128, :128]).all()


@pytest.mark.parametrize("bits", [10, 12])
@pytest.mark.parametrize("packed", [False, True])
def test_fewer_bits_held_in_sixteen_fill_the_range(bits, packed):
    data = tiff(DEEP >> (16 - bits), bitspersample=bits if packed else None)
    assert np.abs(whole(data) - DEEP / 65535).max() < 2e-3


@pytest.mark.parametrize(
    "data",
    [
        turned("JPEG", quality=98),
        converted("CMYK", "JPEG", quality=98),
        tiff(RGB, compression="jpeg"),
    ],
    ids=["turned", "cmyk", "in a tiff"],
)
def test_jpegs_give_nearly_the_same_picture(data):
    assert np.abs(whole(data) - GREY / 255).mean() < 0.01


def test_colour_becomes_grey_by_luma():
    pixels = np.dstack([GREY, 0 * GREY, 0 * GREY + 100])
    assert np.abs(whole(encoded(pixels)) * 255 - (0.299 * GREY + 11.4)).max() < 1e-3


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 20_000, 20_000, 8, 0, 0, 0, 0)
    data = encoded(GREY)
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


REFUSED = {
    "empty": (b"", "empty"),
    "text": (b"not an image at all", "not a TIFF"),
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300"/>', "not a TIFF"),
    "small": (encoded(GREY[:100]), "too small: 224×100"),
    "blank": (encoded(0 * GREY + 7), "blank"),
    "pages": (tiff(GREY, GREY), "holds 2 pages"),
    "huge": (huge_png(), "250 megapixels"),
    "nan": (tiff(np.where(GREY > 130, np.nan, 0.5).astype(np.float32)), "not numbers"),
    "negative": (tiff(GREY.astype(np.float32) - GREY.mean()), "negative"),
    "masked": (encoded(np.dstack([RGB, (GREY > 130) * np.uint8(255)])), "transparent"),
    **{
        f"cut {kind}": (data[: len(data) * 19 // 20], "damaged or cut short")
        for kind in ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "JPEG2000")
        for data in [encoded(GREY, kind)]
    },
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_the_cause(kind):
    with pytest.raises(ImageError, match=REFUSED[kind][1]):
        cut(REFUSED[kind][0])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.tif").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ImageError, match="500 MB"):
        Photograph(tmp_path / "big.tif")


def test_a_name_with_brackets_is_only_a_name(tmp_path):
    (path := tmp_path / "é [186-].png[page=2]").write_bytes(encoded(GREY))
    assert whole(path).shape == GREY.shape


def test_relief_of_less_than_one_grey_level_is_kept_and_shown():
    faint = tiff((0.5 + (GREY / 255 - 0.5) / 200).astype(np.float32))
    assert len(np.unique(cut(faint))) > 50
    dark = np.asarray(Image.open(io.BytesIO(display.thumbnail(cut(encoded(GREY // 8))))))
    assert np.ptp(dark) > 200


NOISY = np.random.default_rng(0).integers(1, 256, (*GREY.shape, 4), np.uint8)
PNGS = {
    **{kind: data for kind, data in EIGHT_BIT.items() if kind.startswith("png")},
    **{
        f"{bands} bands, filter {name}": pyvips.Image.new_from_array(
            NOISY[..., :bands]
        ).pngsave_buffer(filter=name)
        for bands in (1, 2, 3, 4)
        for name in ("none", "sub", "up", "avg", "paeth")
    },
    "16 bits": encoded(DEEP >> 4),
    "4 bits": pyvips.Image.new_from_array(GREY).pngsave_buffer(bitdepth=4),
    "interlaced": pyvips.Image.new_from_array(GREY).pngsave_buffer(interlace=True),
    "with a curve": png_with(GREY, gAMA=struct.pack(">I", 100_000)),
    "bytes after its end": encoded(GREY) + b"more",
}


@pytest.mark.parametrize("kind", PNGS)
def test_a_window_of_a_png_equals_that_part_of_the_whole(kind):
    height, width = GREY.shape
    for left, top in ((0, 0), (31, 17), (width - 128, height - 128)):
        expected = whole(PNGS[kind])[top : top + 128, left : left + 128]
        assert np.allclose(Photograph(PNGS[kind]).measured(left, top, 128), expected, 0, 1e-6)


def test_a_png_with_a_byte_changed_anywhere_is_refused_or_read_as_it_was():
    rng = np.random.default_rng(0)
    data = encoded(RGB)
    expected = cut(data)
    refused = 0
    for at in [*range(60), *rng.integers(60, len(data), 60), *range(-20, 0)]:
        damaged = bytearray(data)
        damaged[at] ^= rng.integers(1, 256)
        try:
            assert np.array_equal(cut(bytes(damaged)), expected)
        except ImageError:
            refused += 1
    assert refused >= 100


def test_a_transparent_colour_in_a_pngs_window_is_refused():
    with pytest.raises(ImageError, match="transparent"):
        cut(encoded(GREY, transparency=int(GREY[5, 5])))


def test_damage_below_the_window_is_still_refused():
    data = encoded(np.vstack([GREY, paper(3, shape=(400, 224))]))
    for damaged in (data[:-2000], data[:-2000] + bytes(500) + data[-1500:]):
        with pytest.raises(ImageError, match="damaged or cut short"):
            cut(damaged)
