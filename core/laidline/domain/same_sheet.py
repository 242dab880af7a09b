"""Whether two captures show the very same place on one sheet, and the proof of it.

Saved examinations are JSON of these classes. So a field keeps its name, and a new one has a
default.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

SAME_PLACE = "the same place on the same sheet"
MAP_CAPTION = (
    "Orange is where the fine detail agrees. Purple is where it does not: a retouched or damaged "
    "spot, dust, or a part that is out of focus."
)
PATTERN_CAUTION = (
    "An embossed grain or a printed picture can repeat on another sheet, so check by eye that "
    "single fibres and flaws agree."
)


class Outcome(StrEnum):
    """What came of laying two captures over each other."""

    SAME = auto()
    COPY = auto()
    DOUBTFUL = auto()
    """Something lines up, but as a pattern that other sheets have too might."""
    NOT_ALIGNED = auto()


_NOT_ANOTHER_SHEET = "This does not mean another sheet: it may be another place on the sheet."
_HEADLINES = {
    Outcome.SAME: SAME_PLACE.capitalize(),
    Outcome.COPY: "A copy, which proves nothing",
    Outcome.DOUBTFUL: "No proof either way",
    Outcome.NOT_ALIGNED: "No proof either way",
}
_EXPLANATIONS = {
    Outcome.SAME: (
        "Laid over each other, the two captures agree in their fine detail, which lies at random "
        "in every sheet."
    ),
    Outcome.COPY: (
        "One capture was given twice, or the sheet was not moved between the two. Compare two "
        "separate captures."
    ),
    Outcome.DOUBTFUL: (
        "Something lines up, but only faintly, in part, or when one capture is stretched. A "
        f"printed, woven or embossed pattern does that too. {_NOT_ANOTHER_SHEET}"
    ),
    Outcome.NOT_ALIGNED: (
        f"The two captures could not be laid over each other. {_NOT_ANOTHER_SHEET}"
    ),
}


@dataclass(frozen=True, kw_only=True)
class Placement:
    """How the paper lies in the second capture, beside the first."""

    shift_px: tuple[float, float]
    """From the middle of the second to where the first one's middle lies in it: right and down."""
    degrees: float
    """Anticlockwise, from -180 to 180."""
    zoom: float
    """The second one's pixels for each pixel of the first."""
    shared: float
    """The share of the smaller capture that both show."""


@dataclass(frozen=True, kw_only=True)
class Proof:
    """Three JPEGs of the paper that both captures show, in the frame of the first."""

    first: bytes
    second: bytes
    agreement: bytes
    """The first, tinted orange where the two agree and purple where they do not."""
    width_mm: float | None


@dataclass(frozen=True, kw_only=True)
class Overlay:
    """Two captures, laid over each other if they can be."""

    outcome: Outcome
    strength: float
    """How many times better than by chance they agree, in standard deviations."""
    placement: Placement | None = None
    """None unless they are the same."""
    proof: Proof | None = None
    """None unless they are the same, and it was asked for."""

    @property
    def same(self) -> bool:
        """Whether they show one place, as a copy does too."""
        return self.outcome in (Outcome.SAME, Outcome.COPY)

    @property
    def headline(self) -> str:
        """The outcome in a few words."""
        return _HEADLINES[self.outcome]

    @property
    def explanation(self) -> str:
        """What the outcome rests on, and what it does not mean."""
        return _EXPLANATIONS[self.outcome]

    @property
    def sentence(self) -> str:
        """The outcome and its explanation together."""
        return f"{self.headline}. {self.explanation}"

    @property
    def placement_text(self) -> str:
        """What was done to lay the second capture over the first. Empty if it could not be."""
        if self.placement is None:
            return ""
        degrees = round(self.placement.degrees, 1)
        way = "clockwise" if degrees > 0 else "anticlockwise"
        turn = f"turned {abs(degrees):g}° {way}" if degrees else "not turned"
        return (
            f"They share {self.placement.shared:.0%} of the smaller frame. To fit, the second was "
            f"{turn}, and scaled to {1 / self.placement.zoom:.0%}."
        )


@dataclass(frozen=True, kw_only=True)
class SamePlace:
    """A reference that shows the very same place as one of a query's captures."""

    capture: int
    """Which of the query's captures it is."""
    name: str
    reference: str
    sample_key: int
    overlay: Overlay

    @property
    def sentence(self) -> str:
        """What was found, in plain words."""
        if self.overlay.outcome is Outcome.COPY:
            return f"{self.name} is a copy of the image of {self.reference}, which proves nothing."
        return f"{self.name} and {self.reference} show {SAME_PLACE}."

    @property
    def values(self) -> dict[str, object]:
        """What was found, as a command gives it."""
        is_copy = self.overlay.outcome is Outcome.COPY
        return {"id": self.reference, "copy": is_copy, "sentence": self.sentence}
