"""Say whether a capture is comparable with a collection's.

Papers differ, so only plain faults stop a verdict. What the default method stands, such as another
tone curve or sharpening, never does. It is only a reason not to say that a paper is absent.
"""

from dataclasses import dataclass

import numpy as np

from laidline.domain.capture import Fault
from laidline.methods.base import Vectors
from laidline.methods.capture import Measures

ENOUGH = 8
"""With fewer images, a collection shows too little of what is usual for it."""

_CLIPPED_NAMED = 0.05
_CLIPPED_BLOCKS = 0.25
_CLIPPED_AT_MID_GREY_BLOCKS = 0.6
"""Auto-contrast and sharpening clip both ends and keep the pattern. A wrong exposure does not."""
_MARKED_BLOCKS = 0.4
_UNEVEN_TIMES = 1.6
_BLURRED_BY = 0.6
_OTHER_FOCUS_BY = 1.2
_OTHER_FINENESS_BY = 1.6
"""Papers that are alike in texture seldom differ by so much in either, and two lenses do."""


@dataclass(frozen=True)
class Difference:
    """A way in which a capture is unlike every reference, as one rig is unlike another."""

    name: str
    text: str
    """One sentence that says what is seen, and what may have caused it."""


def _turned(own: Vectors, turn: int) -> Measures:
    """Return the measures that the capture has after so many quarter turns."""
    measures = Measures.of(own)
    if turn % 2 == 0:
        return measures
    return measures._replace(
        shadows_upright=-measures.shadows_upright, shadows_slanted=-measures.shadows_slanted
    )


def _shadows_along_usual_axis(own: Measures, usual: Measures) -> tuple[float, Vectors] | None:
    """Return how firmly the capture's shadows, and each reference's, follow the usual axis.

    Shadows tell of the light only where nearly all the references agree. Otherwise this is None.
    """
    common = complex(np.median(usual.shadows_upright), np.median(usual.shadows_slanted))
    unturning = np.conj(common) / (abs(common) + 1e-9)
    theirs = (usual.shadows * unturning).real
    if np.quantile(theirs, 0.15) <= 0.1:
        return None
    return float((own.shadows * unturning).real), theirs


def _beyond_every(own: float, usual: Vectors, margin: float) -> bool:
    """Say whether a measure exceeds the references', but for one stray in a hundred.

    An odd paper that is among the references must not be refused for looking like itself.
    """
    return bool(own > np.quantile(usual, 0.99, method="higher") + margin)


def _clipping(own: Measures, usual: Measures | None) -> Fault | None:
    allowed = 2 * np.quantile(usual.clipped, 0.95) if usual else 0
    if own.clipped <= max(_CLIPPED_NAMED, allowed):
        return None
    text = (
        f"{own.clipped:.0%} of the window is pure white or black. Set the exposure so that the "
        "paper is mid-grey, and save without correcting the contrast."
    )
    most = _CLIPPED_AT_MID_GREY_BLOCKS if 0.25 < own.tone < 0.7 else _CLIPPED_BLOCKS
    return Fault("clipping", blocks=bool(own.clipped > most), text=text)


def _picture_content(own: Measures, usual: Measures | None) -> Fault | None:
    # A steeper tone curve raises unevenness and contrast alike. A picture raises the first more.
    over_contrast = own.unevenness / own.contrast
    if usual:
        usual_over_contrast = np.quantile(usual.unevenness / usual.contrast, 0.95)
        uneven = own.unevenness > max(0.03, _UNEVEN_TIMES * np.quantile(usual.unevenness, 0.95))
        uneven &= over_contrast > min(_UNEVEN_TIMES * usual_over_contrast, 1)
    else:
        uneven = own.unevenness > 0.1 and over_contrast > 0.7
    if not uneven:
        return None
    text = "The window seems to hold part of the picture, or a shadow. Use an area of even tone."
    blocks = not usual or _beyond_every(own.unevenness / 1.3, usual.unevenness, margin=0)
    return Fault("picture content", blocks=blocks, text=text)


def _focus(own: Measures, usual: Measures | None) -> Fault | None:
    softest = np.quantile(usual.sharpness, 0.05) if usual else -3.5
    if own.sharpness >= softest - _BLURRED_BY:
        return None
    text = (
        "Fine detail is missing, as when out of focus. Flatten the sheet, and focus on its surface."
    )
    blocks = not usual or _beyond_every(-own.sharpness, -usual.sharpness, margin=0.5)
    return Fault("focus", blocks=blocks, text=text)


def _marks(own: Measures) -> Fault | None:
    if own.marked == 0:
        return None
    text = (
        f"A mark, a label or a scale bar covers {max(own.marked, 0.01):.0%} of the window, and "
        "the everyday search leaves it out. A clear area is better."
    )
    return Fault("marks", blocks=bool(own.marked > _MARKED_BLOCKS), text=text)


def _light_direction(own: Measures, usual: Measures | None) -> Fault | None:
    shadows = _shadows_along_usual_axis(own, usual) if usual else None
    if shadows is None:
        return None
    ours, theirs = shadows
    if ours >= min(float(np.quantile(theirs, 0.05)) - 0.1, 0.0):
        return None
    text = (
        "The light seems to come from another side than in the references. Light the sheet as "
        "they were lit."
    )
    return Fault("light direction", blocks=True, text=text)


def faults(own: Vectors, usual: Vectors, turn: int = 0) -> list[Fault]:
    """Return what is wrong with a capture, the gravest first.

    `own` is its row of capture measures, and `usual` holds the collection's rows. `turn` is the
    number of quarter turns at which it is compared.
    """
    measures = _turned(own, turn)
    references = Measures.of(usual) if len(usual) >= ENOUGH else None
    found = [
        _clipping(measures, references),
        # Broad tones alone would look like blur.
        _picture_content(measures, references) or _focus(measures, references),
        _marks(measures),
        _light_direction(measures, references),
    ]
    return [fault for fault in found if fault]


def _light_differences(own: Measures, usual: Measures) -> list[Difference]:
    shadows = _shadows_along_usual_axis(own, usual)
    if shadows is None:
        return []
    ours, theirs = shadows
    if ours >= theirs.min() - 0.05:
        return []
    if abs(own.shadows) > theirs.min():
        text = "Its shadows run another way than in any reference, as when the lamp stands aside."
        return [Difference("light direction", text)]
    text = "Its shadows are weaker than in any reference, as when the lamp stands higher."
    return [Difference("light height", text)]


def differences(own: Vectors, usual: Vectors, turn: int = 0) -> list[Difference]:
    """Return the ways in which a capture lies clearly beyond every reference, as rigs differ.

    The arguments are those of `faults`. A very unusual paper can differ in the same ways.
    """
    if len(usual) < ENOUGH:
        return []
    ours = _turned(own, turn)
    theirs = Measures.of(usual)
    found = _light_differences(ours, theirs)

    def note(name: str, text: str) -> None:
        found.append(Difference(name, text))

    if ours.sharpness < theirs.sharpness.min() - 0.2:
        note("sharpness", "It is softer than any reference, as with another focus or lens.")
    elif ours.fineness > theirs.fineness.max() + 0.25:
        note("sharpness", "It is crisper than any reference, as when a camera sharpens.")
    if ours.graininess > theirs.graininess.max() + 0.25:
        note("noise", "It is grainier than any reference, as with a noisy camera or dim light.")
    if ours.blockiness > np.quantile(theirs.blockiness, 0.9) + 0.15:
        note("compression", "It shows the blocks of a strongly compressed JPEG.")
    if ours.tone < theirs.tone.min() / 1.3:
        note("tone", "It is darker than any reference, as when saved linear or exposed less.")
    elif ours.tone > theirs.tone.max() * 1.2:
        note("tone", "It is lighter than any reference, as with another tone curve or exposure.")
    if ours.span > 0.99 and np.median(theirs.span) < 0.95:
        note("contrast", "It runs from pure black to pure white, as after auto-contrast.")
    elif ours.contrast > theirs.contrast.max() * 1.2:
        note("contrast", "It has more contrast than any reference, as when the lamp stands lower.")
    elif ours.contrast < theirs.contrast.min() / 1.2:
        note("contrast", "It has less contrast than any reference, as when the lamp stands higher.")
    return found


def beside_closest(own: Vectors, closest: Vectors) -> list[Difference]:
    """Return how a capture is unlike that of its closest paper, as if by another rig or focus."""
    ours = Measures.of(own)
    theirs = Measures.of(closest)
    gap = max(
        (ours.sharpness - theirs.sharpness) / _OTHER_FOCUS_BY,
        # Where the camera's noise fills the finest octaves, blur makes no cliff.
        (ours.fineness - theirs.fineness) / _OTHER_FINENESS_BY,
        key=abs,
    )
    if abs(gap) < 1:
        return []
    word = "softer" if gap < 0 else "crisper"
    text = f"It is much {word} than its closest paper, as with another focus or rig."
    return [Difference("sharpness", text)]
