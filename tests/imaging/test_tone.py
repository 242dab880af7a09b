import struct

import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imagecodecs import cms_profile

from image_files import (
    GREY,
    RGB,
    cut,
    light_of,
    linear_16,
    linear_png,
    png_with,
    preview_first,
    tiff,
    whole,
)
from laidline.errors import ImageError
from laidline.imaging.decode import Photograph
from support import encoded

LEVELS = np.tile(np.arange(256, dtype=np.uint8), (128, 1))
"""Every level of sRGB, the darkest too."""
LIGHT = light_of(LEVELS / 255)
LINEAR = linear_16(LEVELS)
LINEAR_GREY = cms_profile("gray", gamma=1.0)
LINEAR_RGB = cms_profile(
    "rgb",
    whitepoint=[0.3127, 0.329, 1],
    primaries=[0.64, 0.33, 1, 0.3, 0.6, 1, 0.15, 0.06, 1],
    gamma=1.0,
)


def with_exponent(exponent):
    return np.round(LIGHT ** (1 / exponent) * 65535).astype(np.uint16)


def thrice(grey):
    return np.dstack([grey] * 3)


def jp2_with_profile(pixels, profile):
    data = imagecodecs.jpeg2k_encode(pixels, reversible=True)
    header_at = data.index(b"jp2h") - 4
    colour_at = data.index(b"colr") - 4
    box = struct.pack(">I4s3B", 11 + len(profile), b"colr", 2, 0, 0) + profile
    length = int.from_bytes(data[header_at : header_at + 4]) + len(box) - 15
    start = data[:header_at] + struct.pack(">I", length) + data[header_at + 4 : colour_at]
    return start + box + data[colour_at + 15 :]


DECLARED = {
    "png gAMA": linear_png(LEVELS),
    "png gAMA 1/1.8": png_with(with_exponent(1.8), gAMA=struct.pack(">I", 55_556)),
    "png cICP": png_with(LINEAR, cICP=bytes([1, 8, 0, 1])),
    "png profile": encoded(LINEAR, icc_profile=LINEAR_GREY),
    "tiff grey": tiff(LINEAR, iccprofile=LINEAR_GREY),
    "tiff grey 2.2": tiff(with_exponent(2.2), iccprofile=cms_profile("gray", gamma=2.2)),
    "tiff colour": tiff(thrice(LINEAR), iccprofile=LINEAR_RGB),
    "tiff Adobe RGB": tiff(thrice(with_exponent(2.2)), iccprofile=cms_profile("adobergb")),
    "tiff grey that kept a colour profile": tiff(LINEAR, iccprofile=LINEAR_RGB),
    "tiff float": tiff(LIGHT.astype(np.float32), iccprofile=LINEAR_GREY),
    "tiff white is zero": tiff(65535 - LINEAR, photometric="miniswhite", iccprofile=LINEAR_GREY),
    "tiff profile on the preview": preview_first(LINEAR, iccprofile=LINEAR_GREY),
    "jp2 grey": jp2_with_profile(LINEAR, LINEAR_GREY),
    "jp2 colour": jp2_with_profile(thrice(LINEAR), LINEAR_RGB),
}


@pytest.mark.parametrize("kind", DECLARED)
def test_a_declared_curve_gives_every_level_of_srgb(kind):
    assert np.abs(whole(DECLARED[kind]) * 255 - LEVELS).max() < 0.2


def test_a_dark_linear_file_stays_dark():
    assert np.abs(cut(linear_png(GREY // 4)) / 257 - GREY[:128, :128] // 4).max() < 0.1


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "AVIF"])
def test_lossy_files_follow_their_profile_too(kind):
    stored = np.round(light_of(RGB / 255) * 255).astype(np.uint8)
    data = encoded(stored, kind, quality=100, icc_profile=LINEAR_RGB)
    assert np.abs(whole(data) * 255 - GREY).mean() < 1.5


def test_an_avif_follows_its_transfer_code():
    def avif(code):
        deep = thrice(linear_16(GREY) >> 4)
        return imagecodecs.avif_encode(deep, level=100, bitspersample=12, transfer=code, speed=10)

    assert np.abs(whole(avif(8)) * 255 - GREY).max() < 0.5
    with pytest.raises(ImageError, match="high dynamic range"):
        Photograph(avif(16))


SRGB = {
    "profile": encoded(RGB, icc_profile=cms_profile("srgb")),
    "tiff profile": tiff(RGB, iccprofile=cms_profile("srgb")),
    "gAMA 1/2.2": png_with(RGB, gAMA=struct.pack(">I", 45_455)),
    "sRGB before gAMA": png_with(RGB, gAMA=struct.pack(">I", 100_000), sRGB=b"\0"),
    "gAMA 0": png_with(RGB, gAMA=bytes(4)),
    "damaged profile": tiff(RGB, iccprofile=LINEAR_RGB[:150]),
}


@pytest.mark.parametrize("kind", SRGB)
def test_an_srgb_file_gives_exactly_what_an_untagged_one_does(kind):
    assert (cut(SRGB[kind]) == cut(encoded(RGB))).all()


def test_a_curve_hides_no_bad_values():
    values = np.where(GREY > 130, np.nan, 0.5).astype(np.float32)
    with pytest.raises(ImageError, match="not numbers"):
        cut(tiff(values, iccprofile=LINEAR_GREY))


@given(st.integers(50_000, 100_000))
def test_any_gamma_is_undone(gamma):
    stored = np.round(LIGHT[:1] ** (gamma / 100_000) * 65535).astype(np.uint16)
    data = png_with(stored, gAMA=struct.pack(">I", gamma))
    assert np.abs(whole(data) * 255 - LEVELS[:1]).max() < 0.2
