"""The pictures that let a person check an overlay by eye."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from laidline.domain.arrays import Grey, Mask
from laidline.domain.same_sheet import Proof
from laidline.surface.grey import light_of, resized
from laidline.surface.overlap_search import Pose, laid_over, rescaled, shifted

_LONGEST_SIDE_PX = 1200
_AGREES = np.array([230, 159, 0], np.float32)
_DIFFERS = np.array([130, 40, 170], np.float32)
"""Orange and purple, which colour-blind readers tell apart."""
_OUTSIDE = 235


def _levelled(grey: Grey, is_shared: Mask) -> Grey:
    """Return 0 to 255, in even light and at one contrast, so that a blink shows only changes."""
    filled = np.where(is_shared, grey, grey[is_shared].mean())
    relief = filled - light_of(filled)
    spread = np.quantile(np.abs(relief[is_shared][::5]), 0.98) + 1e-9
    return np.asarray(np.clip(128 + 105 * relief / spread, 0, 255), np.float32)


def _tinted(grey: Grey, agreement: Grey) -> NDArray[np.float32]:
    """Return (rows, columns, 3). The tint turns to purple below half the usual agreement."""
    is_judged = resized(np.isfinite(agreement).astype(np.float32), grey.shape) > 0.5
    local = resized(np.nan_to_num(agreement, nan=1), grey.shape)
    differing = np.clip((0.55 - local) / 0.25, 0, 1)[..., None]
    tint = _AGREES + differing * (_DIFFERS - _AGREES)
    opacity = (0.35 + 0.35 * differing) * is_judged[..., None]
    return np.asarray(grey[..., None] * (1 - opacity) + tint * opacity, np.float32)


def _jpeg(picture: NDArray[np.float32], is_shared: Mask) -> bytes:
    pixels = picture.astype(np.uint8)
    pixels[~is_shared] = _OUTSIDE
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=90)
    return file.getvalue()


def proof_of(
    first: Grey, second: Grey, pose: Pose, agreement: Grey, um_per_px: float | None
) -> Proof:
    """Return the paper that both captures show. `agreement` covers the first, at any size."""
    to_first = rescaled(agreement.shape, first.shape)
    covered = laid_over(np.ones_like(second), pose @ to_first, agreement.shape)
    ((rows, columns),) = ndimage.find_objects((covered > 0).view(np.uint8))
    agreement = agreement[rows, columns]
    width_px, height_px = np.diag(to_first)[:2] * agreement.shape[::-1]
    factor = min(_LONGEST_SIDE_PX / max(width_px, height_px), 2)
    shape = round(height_px * factor), round(width_px * factor)
    to_first = to_first @ shifted(columns.start, rows.start) @ rescaled(shape, agreement.shape)

    is_shared = laid_over(np.ones_like(second), pose @ to_first, shape) > 0
    own, other = (
        _levelled(laid_over(grey, each, shape, sharp=True), is_shared)
        for grey, each in ((first, to_first), (second, pose @ to_first))
    )
    return Proof(
        first=_jpeg(own, is_shared),
        second=_jpeg(other, is_shared),
        agreement=_jpeg(_tinted(own, agreement), is_shared),
        width_mm=um_per_px and float(width_px) * um_per_px / 1000,
    )
