"""Bring values whose tone curve a file declares to the tone curve of sRGB.

Only the curve is applied. A profile's primaries shift a paper's tint, which grey does not keep.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from laidline.cache import derived
from laidline.errors import ImageError

ToneCurve: TypeAlias = NDArray[np.float32]
"""The sRGB value, from 0 to 1, of each of 65,536 evenly spaced stored values."""

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
"""The share of red, green and blue in grey (Rec. 601)."""

_STEPS = 65536
_AS_GOOD_AS_SRGB = 1.5 / 255
"""Compact sRGB profiles, such as those of phones, stray from the standard by about one level."""
_PROFILE_SPACES = {b"GRAY": ("gray", 1), b"RGB ": ("rgb", 3)}
_TRANSFER_EXPONENTS = {4: 2.2, 5: 2.8, 8: 1.0}
_HIGH_DYNAMIC_RANGE = (16, 18)


def _ramp() -> NDArray[np.float32]:
    return np.linspace(0, 1, _STEPS, dtype=np.float32)


@derived
def of_profile(profile: bytes | None) -> ToneCurve | None:
    """Return the curve of an ICC profile for grey or RGB, or None if it is that of sRGB.

    A profile that cannot be used gives None too, since every viewer shows such a file as sRGB.
    """
    if not profile or profile[16:20] not in _PROFILE_SPACES:
        return None
    from imagecodecs import CMS, CmsError, cms_profile, cms_transform

    space, bands = _PROFILE_SPACES[profile[16:20]]
    greys = np.dstack([_ramp()] * bands).squeeze()[None]
    try:
        # In floating point, since the tables that Little CMS makes for integers lose the shadows.
        srgb = cms_transform(
            greys,
            profile,
            cms_profile("srgb"),
            colorspace=space,
            outcolorspace="rgb",
            intent=CMS.INTENT.RELATIVE_COLORIMETRIC,
            flags=CMS.FLAGS.BLACKPOINTCOMPENSATION,
        )
    except CmsError:
        return None
    curve: ToneCurve = np.clip(srgb[0] @ LUMA, 0, 1)
    if np.abs(curve - _ramp()).max() < _AS_GOOD_AS_SRGB:
        return None
    return curve


@derived
def of_exponent(exponent: float) -> ToneCurve:
    """Return the curve of values that give linear light when raised to `exponent`."""
    light = _ramp().astype(np.float64) ** exponent
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return srgb.astype(np.float32)


def of_png_gamma(gamma: float) -> ToneCurve | None:
    """Return the curve of a PNG's `gAMA` value. Editors write 1/2.2 there to mean sRGB."""
    if gamma <= 0 or abs(gamma - 1 / 2.2) < 0.005:
        return None
    return of_exponent(1 / gamma)


def of_transfer_code(code: int) -> ToneCurve | None:
    """Return the curve of a transfer code of ITU-T H.273, as HEIC, AVIF and PNG carry it.

    The curves of ordinary video give None, since viewers show them as sRGB.
    """
    if code in _HIGH_DYNAMIC_RANGE:
        raise ImageError("the file has high dynamic range. Export it as an sRGB TIFF or PNG.")
    if code in _TRANSFER_EXPONENTS:
        return of_exponent(_TRANSFER_EXPONENTS[code])
    return None


def to_srgb(values: NDArray[np.float32], curve: ToneCurve) -> NDArray[np.float32]:
    """Return stored values from 0 to 1, of any shape, as sRGB values from 0 to 1."""
    steps = np.clip(values * (_STEPS - 1) + 0.5, 0, _STEPS - 1).astype(np.uint16)
    return np.asarray(curve[steps])
