"""What is measured of a paper's surface, and how two surfaces compare in plain words.

Saved examinations are JSON of these classes. So a field keeps its name, and a new one has a
default. Angles are in degrees anticlockwise from the horizontal, from 0 to 180.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

Agreement: TypeAlias = Literal["alike", "differs", ""]
Segment: TypeAlias = tuple[float, float, float, float]
"""Across and down of one end, then of the other, from the top left: in pixels, or as shares."""

ALIKE_ROUGHNESS = 1.25
ALIKE_FEATURE_SIZE = 1.2
ALIKE_RULING = 1.06
"""Two figures are called alike up to these ratios. They describe, and decide no verdict."""
ALIKE_DEGREES = 15
NONE_FOUND = "none found"

_MARK_LENGTH = 0.3
_MOST_MARKS = 16


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """A family of evenly spaced lines: laid lines, or the pattern of a felt or a roller."""

    spacing_px: float
    degrees: float
    """The direction in which the lines run."""
    strength: float
    """How much the lines vary the brightness, in the units of roughness."""
    offset_px: float
    """From the middle of the image to a dark line, a quarter turn anticlockwise of `degrees`."""
    spacing_range_px: tuple[float, float] | None = None
    """The spacing over the middle 80% of a sheet. None where too little of it is shown."""

    def enlarged(self, times: int) -> "Ruling":
        """Return a ruling that was found in a reduced image, in the pixels of the unreduced one."""
        spread = self.spacing_range_px
        return replace(
            self,
            spacing_px=self.spacing_px * times,
            offset_px=self.offset_px * times,
            spacing_range_px=spread and (spread[0] * times, spread[1] * times),
        )

    def marks(self, window_px: int) -> list[Segment]:
        """Return short strokes along the dark lines near the middle, for the eye to carry on."""
        angle = math.radians(self.degrees)
        along = math.cos(angle) * _MARK_LENGTH / 2, -math.sin(angle) * _MARK_LENGTH / 2
        marks = []
        for number in range(-_MOST_MARKS // 2, _MOST_MARKS // 2 + 1):
            distance = (self.offset_px + number * self.spacing_px) / window_px
            if abs(distance) < 0.48:
                x = 0.5 - distance * math.sin(angle)
                y = 0.5 - distance * math.cos(angle)
                marks.append((x - along[0], y - along[1], x + along[0], y + along[1]))
        return marks


@dataclass(frozen=True, kw_only=True)
class Surface:
    """The measures of one image. Lengths are in its pixels, and `um_per_px` gives their scale."""

    um_per_px: float | None
    roughness: float
    """The standard deviation of the brightness, as a share of the local mean."""
    feature_px: float | None
    """The typical distance from one crest of the relief to the next."""
    direction_degrees: float | None
    """The direction in which features and their shadows run. None if there is no main one."""
    rulings: list[Ruling]
    """The strongest first."""
    sizes_px: list[float]
    relief: list[float]
    """How much features of each of those sizes vary the brightness, in the units of roughness."""
    chain_mm: list[float] | None = None
    """The intervals between chain lines, in order. None unless two were found."""

    @property
    def unit(self) -> str:
        """The unit in which lengths are shown."""
        return "mm" if self.um_per_px else "pixels"

    def length(self, px: float) -> float:
        """Return a length in `unit`."""
        return px * self.um_per_px / 1000 if self.um_per_px else px

    def per_cm(self, ruling: Ruling) -> float | None:
        """Return a ruling's lines a centimetre, or None if the scale is not known."""
        return 10 / self.length(ruling.spacing_px) if self.um_per_px else None

    def ruling_marks(self, window_px: int) -> list[Segment]:
        """Return the strokes that show the strongest ruling on the window, if it has one."""
        return self.rulings[0].marks(window_px) if self.rulings else []

    @property
    def roughness_text(self) -> str:
        """The roughness as it is shown."""
        return f"{self.roughness:.3f}" if self.roughness >= 0.01 else f"{self.roughness:.4f}"

    @property
    def feature_text(self) -> str:
        """The typical feature size as it is shown."""
        if self.feature_px is None:
            return "not resolved"
        digits = 2 if self.um_per_px else 0
        return f"{self.length(self.feature_px):.{digits}f} {self.unit}"

    @property
    def direction_text(self) -> str:
        """The main direction as it is shown."""
        return "none" if self.direction_degrees is None else _angle_text(self.direction_degrees)

    @property
    def rulings_text(self) -> str:
        """The rulings as they are shown."""
        texts: list[str] = []
        for ruling in self.rulings:
            per_cm = self.per_cm(ruling)
            spacing = f"{per_cm:.1f}" if per_cm else f"every {ruling.spacing_px:.1f}"
            if not texts:
                spacing += " lines a cm" if per_cm else " pixels"
            texts.append(f"{spacing} at {_angle_text(ruling.degrees)}")
        return ", ".join(texts) or NONE_FOUND


@dataclass(frozen=True, kw_only=True)
class ReliefRange:
    """The relief of the middle 80% of a collection's images, at each of a surface's sizes."""

    low: list[float]
    high: list[float]
    images: int
    """How many images it was taken from."""


@dataclass(frozen=True, kw_only=True)
class MeasureRow:
    """One measure of two papers, as it is shown."""

    label: str
    first: str
    second: str
    agreement: Agreement
    """Empty where the two cannot be compared."""


@dataclass(frozen=True, kw_only=True)
class SurfaceComparison:
    """Two windows of one size and scale, measured alike."""

    first_name: str
    second_name: str
    first: Surface
    second: Surface
    window_px: int
    usual: ReliefRange | None
    """That of the second paper's collection. None if it has too few images."""
    turn: int = 0
    """The quarter turns anticlockwise at which the first was compared. Its angles are as shown."""

    @property
    def rows(self) -> list[MeasureRow]:
        """The measures side by side."""
        first, second = self.first, self.second
        return [
            MeasureRow(
                label="Roughness",
                first=first.roughness_text,
                second=second.roughness_text,
                agreement=_by_ratio(first.roughness, second.roughness, ALIKE_ROUGHNESS),
            ),
            MeasureRow(
                label="Feature size",
                first=first.feature_text,
                second=second.feature_text,
                agreement=_by_ratio(first.feature_px, second.feature_px, ALIKE_FEATURE_SIZE),
            ),
            MeasureRow(
                label="Main direction",
                first=first.direction_text,
                second=second.direction_text,
                agreement=self._directions_agree(),
            ),
            MeasureRow(
                label="Ruling",
                first=first.rulings_text,
                second=second.rulings_text,
                agreement=self._rulings_agree(),
            ),
        ]

    def _directions_agree(self) -> Agreement:
        first, second = self.first.direction_degrees, self.second.direction_degrees
        if first is None or second is None:
            return ""
        apart = abs((first + 90 * self.turn - second + 90) % 180 - 90)
        return "alike" if apart <= ALIKE_DEGREES else "differs"

    def _rulings_agree(self) -> Agreement:
        """Their angles are left out, since they follow how each sheet was cut and laid down."""
        if not self.first.rulings and not self.second.rulings:
            return ""
        for first in self.first.rulings:
            for second in self.second.rulings:
                if _by_ratio(first.spacing_px, second.spacing_px, ALIKE_RULING) == "alike":
                    return "alike"
        return "differs"

    @property
    def sentence(self) -> str:
        """What is alike and what differs, in plain words."""
        alike = [row.label.lower() for row in self.rows if row.agreement == "alike"]
        differing = [row.label.lower() for row in self.rows if row.agreement == "differs"]
        sentences = []
        if alike:
            sentences.append(f"The two surfaces are alike in {_listed(alike)}.")
        if differing:
            subject = "They" if alike else "The two surfaces"
            sentences.append(f"{subject} differ in {_listed(differing)}.")
        if not self.first.rulings and not self.second.rulings:
            sentences.append("Neither shows a ruling.")
        return " ".join(sentences)

    @property
    def caption(self) -> str:
        """How to read the chart of relief against feature size."""
        caption = "Papers of one surface give curves of one shape."
        if self.usual:
            caption += f" The band holds the middle 80% of {self.usual.images} references."
        if not self.first.um_per_px:
            caption += " The scale is not known, so sizes are in pixels."
        return caption


def _angle_text(degrees: float) -> str:
    return f"{round(degrees) % 180}°"


def _by_ratio(first: float | None, second: float | None, most: float) -> Agreement:
    if not first or not second:
        return ""
    return "alike" if max(first / second, second / first) <= most else "differs"


def _listed(words: list[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
