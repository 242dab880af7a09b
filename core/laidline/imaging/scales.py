"""Settle an image's scale from its collection, what the user gave, and what its file states."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

from laidline.domain.geometry import Frame, Scale, StatedScale, StatedScaleChoice
from laidline.errors import LaidlineError, Remedy, ScaleConflictError, UnknownScaleError
from laidline.imaging.stated_scale import SCALE_RANGE_UM

AGREEMENT = 0.02
"""Two scales that differ by less than this share are one scale, rounded or calibrated again."""

Rig: TypeAlias = tuple[str, int, int, float | None]
"""A rig's name, its images' width and height, and its µm a pixel if not the collection's."""


class SizedImage(Protocol):
    """What settling a scale needs to know of an image. A `Photograph` is one."""

    @property
    def width(self) -> int:
        """The width in pixels."""

    @property
    def height(self) -> int:
        """The height in pixels."""

    @property
    def stated_scale(self) -> StatedScale | None:
        """The scale that the file states, if any."""


@dataclass(frozen=True, kw_only=True)
class SettledScale:
    """The scale at which an image is read."""

    own_um_per_px: float | None
    """The image's scale where it is not the collection's, so that the image is resampled."""
    note: str = ""
    """A sentence on what became of the scale that the file states. Empty if it states none."""


def check_scale(um_per_px: float | None) -> None:
    """Refuse a scale that no microscope has."""
    low, high = SCALE_RANGE_UM
    if um_per_px is not None and not low <= um_per_px <= high:
        raise LaidlineError(f"A scale must lie between {low:g} and {high:g} µm a pixel.")


def agree(a_um_per_px: float, b_um_per_px: float) -> bool:
    """Return whether two scales are the same for all practical purposes."""
    return math.isclose(a_um_per_px, b_um_per_px, rel_tol=AGREEMENT)


def _own_scale(frame: Frame, image: SizedImage, given: Scale) -> float | None:
    """Return the image's µm a pixel where that is not the collection's. It is never a guess."""
    if given.um_per_px is not None and frame.um_per_px is not None:
        if math.isclose(given.um_per_px, frame.um_per_px, rel_tol=1e-3):
            return None
        return given.um_per_px
    if given.same or frame.has_size(image.width, image.height):
        return None
    sizes = (
        f"the image is {image.width}×{image.height} pixels and the collection's are "
        f"{frame.width}×{frame.height}"
    )
    if given.um_per_px is not None:
        raise UnknownScaleError(
            f"{sizes}. The collection's own scale is not known, so the image cannot be resampled "
            "to it.",
            Remedy.SET_COLLECTION_SCALE,
        )
    raise UnknownScaleError(f"{sizes}, so its scale is not known.", Remedy.STATE_SCALE)


def _scales_of_that_size(frame: Frame, image: SizedImage, rigs: Iterable[Rig]) -> list[float]:
    """Return the known scales of the collection's rigs that give images of this one's size."""
    if frame.um_per_px is None:
        return []
    size = sorted((image.width, image.height))
    scales = {
        own or frame.um_per_px for _, width, height, own in rigs if sorted((width, height)) == size
    }
    if frame.has_size(image.width, image.height):
        scales.add(frame.um_per_px)
    return sorted(scales)


def _contradiction(
    stated_um: float, given: Scale, frame: Frame, rig_scales: list[float]
) -> str | None:
    """Return what contradicts a stated scale, in words. The user's word outranks the rig's."""
    if given.um_per_px is not None:
        expected = [given.um_per_px]
        words = f"{given.um_per_px:g} was given"
    elif given.same and frame.um_per_px is not None:
        expected = [frame.um_per_px]
        words = f"it was said to have the collection's scale, {frame.um_per_px:g}"
    elif rig_scales:
        expected = rig_scales
        listed = " or ".join(f"{scale:g}" for scale in rig_scales)
        words = f"the collection's images of this size have {listed}"
    else:
        return None
    if any(agree(stated_um, scale) for scale in expected):
        return None
    return words


def settle(frame: Frame, image: SizedImage, given: Scale, rigs: Iterable[Rig] = ()) -> SettledScale:
    """Return the scale at which an image joins or searches a collection.

    Raises `ScaleConflictError` if the file's own scale contradicts what the user gave or the rig
    of that size, until `given.stated` says which holds. Raises `UnknownScaleError` if nothing
    tells the scale.
    """
    check_scale(given.um_per_px)
    stated = image.stated_scale
    if stated is None:
        return SettledScale(own_um_per_px=_own_scale(frame, image, given))
    statement = f"{stated.um_per_px:g} µm a pixel in its {stated.source}"
    if given.stated is StatedScaleChoice.IGNORE:
        note = f"The file states {statement}, which was set aside."
        return SettledScale(own_um_per_px=_own_scale(frame, image, given), note=note)

    rig_scales = _scales_of_that_size(frame, image, rigs)
    contradiction = _contradiction(stated.um_per_px, given, frame, rig_scales)
    if contradiction and given.stated is StatedScaleChoice.ASK:
        cause = f"the file states {statement}, but {contradiction}."
        raise ScaleConflictError(cause, Remedy.SETTLE_SCALE)

    # A scale that agrees with a known one is that one, or every calibration would make a new rig.
    known = [given.um_per_px, *rig_scales, frame.um_per_px]
    agreeing = [scale for scale in known if scale is not None and agree(scale, stated.um_per_px)]
    um_per_px = agreeing[0] if agreeing else stated.um_per_px
    own = _own_scale(frame, image, replace(given, um_per_px=um_per_px))
    return SettledScale(own_um_per_px=own, note=f"The file states {statement}.")


def commonest_stated(
    frame: Frame, images: Iterable[SizedImage], given: Scale
) -> StatedScale | None:
    """Return the scale that a collection without one takes from the images that it is given.

    It is the commonest that images of the frame's size state. It is None where they state none,
    or where the user's own scale comes first.
    """
    if given.stated is StatedScaleChoice.IGNORE:
        return None
    if given.um_per_px is not None and given.stated is StatedScaleChoice.ASK:
        return None
    counts = Counter(
        image.stated_scale
        for image in images
        if image.stated_scale and (given.same or frame.has_size(image.width, image.height))
    )
    return counts.most_common(1)[0][0] if counts else None


def alone(image: SizedImage, given: Scale) -> SettledScale:
    """Return the scale of an image that belongs to no collection, with None if it is not known."""
    frame = Frame(image.width, image.height, window_px=0, reduction=1)
    note = settle(frame, image, given).note
    stated = commonest_stated(frame, [image], given)
    return SettledScale(own_um_per_px=stated.um_per_px if stated else given.um_per_px, note=note)
