"""What was done to a picture between its file and the page.

Saved examinations are JSON of these classes. So a step keeps its value.
"""

from dataclasses import dataclass
from enum import StrEnum, auto


class Step(StrEnum):
    """One thing that can be done to a picture."""

    RETONED = auto()
    """Its file declared a tone curve, and that was converted to the curve of sRGB."""
    CROPPED = auto()
    RESAMPLED = auto()
    REPEATED = auto()
    EVENED = auto()
    """A steady change of brightness from one side to the other was taken away."""
    STRETCHED = auto()
    """Its own darkest and lightest tones were set near black and white."""
    TINTED = auto()


@dataclass(frozen=True, kw_only=True)
class Treatment:
    """The steps that a picture is known to have been through, and those that it may have been."""

    done: tuple[Step, ...] = ()
    unrecorded: tuple[Step, ...] = ()

    def then(self, step: Step, when: bool | None = True) -> "Treatment":
        """Return the treatment with one more step, if it was taken. None means nobody knows."""
        if when is False or step in self.done:
            return self
        unrecorded = tuple(each for each in self.unrecorded if each is not step)
        if when is None:
            return Treatment(done=self.done, unrecorded=(*unrecorded, step))
        return Treatment(done=(*self.done, step), unrecorded=unrecorded)
