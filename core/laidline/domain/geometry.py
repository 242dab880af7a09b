"""Where a window lies in an image, and at what scale."""

from dataclasses import dataclass
from enum import StrEnum, auto


@dataclass(frozen=True)
class Frame:
    """A collection's geometry: its rig's image size, its window, and its scale if known."""

    width: int
    height: int
    window_px: int
    reduction: int
    um_per_px: float | None = None

    def has_size(self, width: int, height: int) -> bool:
        """Return whether an image has the rig's size, either way up."""
        return sorted((width, height)) == sorted((self.width, self.height))


@dataclass(frozen=True, kw_only=True)
class StatedScale:
    """The scale that an image file states."""

    um_per_px: float
    source: str
    """Where in the file it stands, in words, such as "ImageJ calibration"."""


class StatedScaleChoice(StrEnum):
    """What to do with a file's own scale where something else contradicts it."""

    ASK = auto()
    USE = auto()
    IGNORE = auto()


@dataclass(frozen=True)
class Scale:
    """What the user has said about an image's scale. The default is nothing."""

    um_per_px: float | None = None
    same: bool = False
    stated: StatedScaleChoice = StatedScaleChoice.ASK


@dataclass(frozen=True)
class Box:
    """Where a window lies, in the pixels of the upright image."""

    left: int
    top: int
    side: int

    @property
    def centre(self) -> tuple[float, float]:
        """The middle of the window, across and down."""
        return self.left + self.side / 2, self.top + self.side / 2
