"""Heatmaps side by side, after Figures 5 and 6 of Lackey, Grootveld and Klein.

They are plain data, which the page and `still/matrices.py` both draw.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from laidline.domain.arrays import Floats
from laidline.figures.style import GREEN, PURPLE

BLANK = "#e3dcc8"
"""The colour of a pair that has no value, which is neither black nor white."""
MOST_NAMES = 30
"""So many names can be read along one edge, on a phone too."""
_GREYS = ("#000000", "#ffffff")
_DIVERGING = (GREEN, "#ffffff", PURPLE)
_FAR_PERCENTILE = 98
"""A few far pairs do not set the end of the colours."""


@dataclass(frozen=True)
class Stretch:
    """Some neighbouring rows and their name. Row 0 reaches from 0 to 1."""

    start: float
    end: float
    name: str

    @property
    def middle(self) -> float:
        """Where the name stands."""
        return (self.start + self.end) / 2


@dataclass(frozen=True, kw_only=True)
class Key:
    """What the colours of one matrix mean."""

    meaning: str
    ends: tuple[float, float]
    """The values of the first and the last colour."""
    words: Sequence[str]
    """They stand at even steps from the first colour to the last."""
    colours: Sequence[str] = _GREYS
    has_numbers: bool = True
    """Whether a cell's value means anything to a reader. If not, the nearest words stand for it."""


@dataclass(frozen=True, eq=False)
class Pane:
    """One square matrix, in the numbers of its key."""

    title: str
    values: Floats
    key: Key
    tree: Floats | None = None
    """(joins, 4, 2): the brackets of the tree that stands over it, as row and height."""

    @property
    def has_blanks(self) -> bool:
        """Whether any cell has no value."""
        return bool(np.isnan(self.values).any())

    def pixels(self) -> NDArray[np.uint8]:
        """Return (rows, columns, 3): the colour of each cell."""
        stops = np.array([ImageColor.getrgb(colour) for colour in self.key.colours])
        first, last = self.key.ends
        shares = (self.values - first) / (last - first)
        places = np.linspace(0, 1, len(stops))
        found = np.stack([np.interp(shares, places, channel) for channel in stops.T], -1)
        found[np.isnan(self.values)] = ImageColor.getrgb(BLANK)
        return np.asarray(found.round(), np.uint8)


def _number(value: float) -> str:
    return f"{float(f'{value + 0:.3g}'):g}"


def _known(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    return known if len(known) else np.zeros(1)


def _graded_key(meaning: str, alike: float, unlike: float, beyond: str = "") -> Key:
    middle = _number((alike + unlike) / 2)
    words = [f"{_number(alike)} alike", middle, f"{_number(unlike)}{beyond} unlike"]
    return Key(meaning=meaning, ends=(alike, unlike), words=words)


def computed_pane(title: str, distances: Floats, tree: Floats | None) -> Pane:
    """Return the pane of a method's distances."""
    known = _known(distances)
    low = float(known.min())
    ends = (np.percentile(known, _FAR_PERCENTILE), known.max(), low + 1)
    high = next(float(end) for end in ends if end > low)
    key = _graded_key("Distance", low, high, "+" if known.max() > high else "")
    return Pane(title, distances, key, tree)


def catalogue_pane(title: str, unlikeness: Floats, labels: Sequence[str]) -> Pane:
    """Return the pane of some fields, the closest relation first."""
    words = [*(f"same {label}" for label in labels), "different"]
    key = Key(meaning="In the catalogue", ends=(0, 1), words=words, has_numbers=False)
    return Pane(title, unlikeness, key)


def judged_pane(title: str, unlikeness: Floats, meaning: str, alike: float, unlike: float) -> Pane:
    """Return the pane of judgements from 0 to 1, on the judges' scale from `alike` to `unlike`."""
    known = _known(unlikeness)
    shown = np.array([known.min(), known.max()] if np.ptp(known) else [0, 1])
    key = _graded_key(meaning, *(alike + shown * (unlike - alike)).tolist())
    return Pane(title, alike + unlikeness * (unlike - alike), key)


def difference_pane(difference: Floats, span: float | None) -> Pane:
    """Return the pane of disputes. `span` is the length of the judges' scale, if they have one."""
    values = difference * (span or 1)
    reach = float(np.abs(_known(values)).max()) or span or 1.0
    by = f" by {_number(reach)}" if span else ""
    key = Key(
        meaning="The method has the pair",
        ends=(-reach, reach),
        words=[f"too close{by}", "agreed", f"too far apart{by}"],
        colours=_DIVERGING,
        has_numbers=span is not None,
    )
    return Pane("Disputed", values, key)
