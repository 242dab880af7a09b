"""The laid and chain lines of a sheet. Places are in the pixels of its image, from the top left.

What a user keeps is JSON of these classes. So a field keeps its name, and a new one has a default.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from laidline.domain.surface import NONE_FOUND, Ruling, Segment
from laidline.domain.text import counted


@dataclass(frozen=True, kw_only=True)
class Lines:
    """The rulings of an image, of which the first is taken for its laid lines."""

    um_per_px: float
    rulings: list[Ruling]
    laid_strokes: list[Segment]
    """Short strokes on the dark laid lines, here and there over the sheet."""
    chain_lines: list[Segment]
    """Parallel, and in order from the left, or from the top if they lie more across than down."""

    def enlarged(self, times: int, left: float = 0, top: float = 0) -> "Lines":
        """Return what was found in a reduced part of an image, in the pixels of that image."""

        def moved(segments: list[Segment]) -> list[Segment]:
            return [
                (left + x1 * times, top + y1 * times, left + x2 * times, top + y2 * times)
                for x1, y1, x2, y2 in segments
            ]

        return Lines(
            um_per_px=self.um_per_px / times,
            rulings=[ruling.enlarged(times) for ruling in self.rulings],
            laid_strokes=moved(self.laid_strokes),
            chain_lines=moved(self.chain_lines),
        )

    def with_chain_lines(self, chain_lines: list[Segment]) -> "Lines":
        """Return the same with other chain lines, which are put in order."""
        in_order = sorted(chain_lines, key=lambda line: _place(line, chain_lines[0]))
        return replace(self, chain_lines=in_order)

    def chain_line_like(self, width: int, height: int) -> Segment:
        """Return what a new chain line is parallel to: the others, or one across the laid lines."""
        if self.chain_lines:
            return self.chain_lines[0]
        angle = math.radians(self.rulings[0].degrees if self.rulings else 0)
        half = math.hypot(math.sin(angle) * width, math.cos(angle) * height) / 2
        across, down = math.sin(angle) * half, math.cos(angle) * half
        return width / 2 - across, height / 2 - down, width / 2 + across, height / 2 + down

    @property
    def laid_per_cm(self) -> float | None:
        """The laid lines a centimetre."""
        return self._per_cm(self.rulings[0].spacing_px) if self.rulings else None

    @property
    def laid_range_per_cm(self) -> tuple[float, float] | None:
        """The fewest and the most laid lines a centimetre, over the middle 80% of the sheet."""
        if not self.rulings or self.rulings[0].spacing_range_px is None:
            return None
        narrowest, widest = self.rulings[0].spacing_range_px
        return self._per_cm(widest), self._per_cm(narrowest)

    @property
    def chain_mm(self) -> list[float]:
        """The intervals between the chain lines, in order."""
        places = [_place(line, self.chain_lines[0]) for line in self.chain_lines]
        return [(after - before) * self.um_per_px / 1000 for before, after in pairwise(places)]

    @property
    def laid_text(self) -> str:
        """The laid lines as they are shown."""
        if self.laid_per_cm is None:
            return NONE_FOUND
        text = f"{self.laid_per_cm:.1f} a cm"
        if self.laid_range_per_cm:
            fewest, most = self.laid_range_per_cm
            text += f" ({fewest:.1f} to {most:.1f} over the sheet)"
        return text

    def _per_cm(self, spacing_px: float) -> float:
        return 10_000 / (spacing_px * self.um_per_px)


@dataclass(frozen=True, kw_only=True)
class Markings:
    """What a person has said about one image. It holds whenever that is measured again."""

    area: Segment | None = None
    """Two opposite corners of the part to measure. None leaves it to be found."""
    um_per_px: float | None = None
    """None leaves the image at the scale that its file or its collection gives it."""
    chain_lines: list[Segment] | None = None
    """All of them, once any has been moved, added or removed."""


@dataclass(frozen=True, kw_only=True)
class KeptLines:
    """The lines of one image, as they are kept with its record."""

    lines: Lines
    markings: Markings

    @property
    def values(self) -> dict[str, object]:
        """The figures as they are exported."""
        per_cm = self.lines.laid_per_cm
        fewest, most = self.lines.laid_range_per_cm or (None, None)
        return {
            "laid_per_cm": per_cm and round(per_cm, 2),
            "laid_fewest_per_cm": fewest and round(fewest, 2),
            "laid_most_per_cm": most and round(most, 2),
            "chain_mm": [round(mm, 1) for mm in self.lines.chain_mm] or None,
            "corrected": self.markings.chain_lines is not None,
            "um_per_px": round(self.lines.um_per_px, 3),
        }


@dataclass(frozen=True, kw_only=True)
class Likeness:
    """How near one sheet's lines are to another's."""

    distance: float
    """In tolerances. The lower, the more alike."""
    intervals: int
    """How many chain intervals were laid along each other."""
    chain_apart_mm: float | None
    """Their mean difference."""
    is_reversed: bool
    """They fit best with the other sheet turned over."""

    @property
    def chain_text(self) -> str:
        """How the chain lines fit, as it is shown."""
        if self.chain_apart_mm is None:
            return "not compared"
        way = ", reversed" if self.is_reversed else ""
        return f"{self.chain_apart_mm:.1f} mm over {counted(self.intervals, 'interval')}{way}"


def as_rows(sheets: Sequence[Mapping[str, object]]) -> list[list[object]]:
    """Return exported values as a header and a row each, with a run of intervals in one cell."""

    def cell(value: object) -> object:
        if isinstance(value, list):
            return " ".join(map(str, value))
        return "" if value is None else value

    header: list[object] = list(sheets[0]) if sheets else ["id", "file"]
    return [header, *([cell(value) for value in sheet.values()] for sheet in sheets)]


def chain_text(chain_mm: list[float] | None) -> str:
    """Return the intervals between chain lines as they are shown."""
    return ", ".join(f"{mm:.1f}" for mm in chain_mm) + " mm" if chain_mm else NONE_FOUND


def _place(line: Segment, like: Segment) -> float:
    """Return how far a line's middle lies along the normal of another, rightwards or downwards."""
    across, down = like[3] - like[1], like[0] - like[2]
    length = math.copysign(math.hypot(across, down), max(across, down, key=abs))
    return (across * (line[0] + line[2]) + down * (line[1] + line[3])) / (2 * length)
