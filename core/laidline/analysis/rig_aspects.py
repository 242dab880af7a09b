"""Judge what several captures of one sheet show of a rig, one aspect at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

LEAST_EVENNESS = 0.7
LEAST_DETAIL = 0.6
DARKEST_TONE = 0.25
LIGHTEST_TONE = 0.85
MOST_CLIPPED = 0.02
MOST_DEGREES = 20
MOST_MAGNIFICATION = 1.12

_LIGHT_AXES = (
    "the top or the bottom",
    "the top left or the bottom right",
    "the left or the right",
    "the top right or the bottom left",
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What one capture shows of the rig."""

    name: str
    evenness: float
    """The light in the frame's dimmest part, as a share of that in its brightest."""
    detail: float
    """Its fine detail, as a share of the sharpest capture's."""
    tone: float
    clipped: float
    light_degrees: float | None
    """The axis of its shadows, from upright toward the top left. None if they are too weak."""
    magnification: float
    """How large its texture looks, beside that of the most typical capture."""
    um_per_px: float | None
    faults: frozenset[str]
    """The names of what would keep it from getting a verdict in this collection."""


@dataclass(frozen=True, kw_only=True)
class Aspect:
    """One thing that was checked, over all the captures."""

    name: str
    seen: str
    is_good: bool | None
    """None where these captures cannot tell."""
    advice: str
    """What to change if it is not good, as the end of a sentence."""


def _having(readings: Sequence[Reading], *faults: str) -> list[str]:
    return [reading.name for reading in readings if reading.faults.intersection(faults)]


def _exposure(readings: Sequence[Reading]) -> Aspect:
    darkest = min(reading.tone for reading in readings)
    lightest = max(reading.tone for reading in readings)
    clipped = max(reading.clipped for reading in readings)
    tones = dict.fromkeys([f"{darkest:.0%}", f"{lightest:.0%}"])
    seen = f"The paper is {' to '.join(tones)} of white."
    advice = ""
    if clipped > MOST_CLIPPED:
        seen += f" Up to {clipped:.0%} of a window is pure white or black."
        advice = "turn off any contrast correction, and set the exposure so the paper is mid-grey"
    if darkest < DARKEST_TONE:
        advice = "lengthen the exposure until the paper is mid-grey"
    if lightest > LIGHTEST_TONE:
        advice = "shorten the exposure until the paper is mid-grey"
    return Aspect(name="Exposure", seen=seen, is_good=not advice, advice=advice)


def _evenness(readings: Sequence[Reading]) -> Aspect:
    least = min(reading.evenness for reading in readings)
    seen = f"The dimmest part of a frame has {least:.0%} of the light of the brightest."
    advice = ""
    covered = _having(readings, "picture content", "marks")
    if covered:
        seen += f" A shadow, a mark or part of a picture lies in {', '.join(covered)}."
        advice = "capture a clear area of even tone, with no shadow on it"
    if least < LEAST_EVENNESS:
        advice = "move the lamp further away or widen its beam, so that it lights the frame evenly"
    return Aspect(name="Evenness of light", seen=seen, is_good=not advice, advice=advice)


def _focus(readings: Sequence[Reading]) -> Aspect:
    softest = min(readings, key=lambda reading: reading.detail)
    seen = f"The softest, {softest.name}, has {softest.detail:.0%} of the sharpest's fine detail."
    blurred = _having(readings, "focus")
    if blurred:
        seen += f" Softer than any reference: {', '.join(blurred)}."
    return Aspect(
        name="Focus",
        seen=seen,
        is_good=softest.detail >= LEAST_DETAIL and not blurred,
        advice="hold the sheet flat, and focus on its surface before every capture",
    )


def _light_direction(readings: Sequence[Reading]) -> Aspect:
    name = "Direction of light"
    if _having(readings, "light direction"):
        seen = "The shadows run across those of the references."
        advice = "put the lamp on the side where it stood for the references"
        return Aspect(name=name, seen=seen, is_good=False, advice=advice)
    degrees = np.array([each.light_degrees for each in readings if each.light_degrees is not None])
    if len(degrees) < 2:
        seen = "This sheet casts too little shadow to tell. A rougher one, or a lower lamp, would."
        return Aspect(name=name, seen=seen, is_good=None, advice="")
    # An axis is the same after half a turn.
    apart = np.abs((degrees[:, None] - degrees + 90) % 180 - 90)
    typical = degrees[apart.sum(axis=1).argmin()]
    axis = _LIGHT_AXES[round(typical / 45) % len(_LIGHT_AXES)]
    return Aspect(
        name=name,
        seen=f"The light seems to come from {axis}, and varies by {apart.max():.0f}°.",
        is_good=bool(apart.max() <= MOST_DEGREES),
        advice="fix the lamp in one place, and lay the sheet the same way every time",
    )


def _scale(readings: Sequence[Reading]) -> Aspect:
    oddest = max(readings, key=lambda reading: abs(np.log(reading.magnification)))
    is_good = 1 / MOST_MAGNIFICATION <= oddest.magnification <= MOST_MAGNIFICATION
    seen = "No capture looks more magnified than another."
    if not is_good:
        seen = f"{oddest.name} seems to have {oddest.magnification:.1f} times the magnification."
    scales = sorted({reading.um_per_px for reading in readings if reading.um_per_px})
    if scales:
        seen += f" They are read at {' and '.join(f'{scale:g}' for scale in scales)} µm a pixel."
    advice = "lock the zoom and the camera's height, so that the magnification stays the same"
    return Aspect(name="Scale", seen=seen, is_good=is_good, advice=advice)


def aspects_of(readings: Sequence[Reading]) -> list[Aspect]:
    """Return the aspects in the order in which to mend them, since one can mimic a later one."""
    judges = (_exposure, _evenness, _light_direction, _scale, _focus)
    return [judge(readings) for judge in judges]
