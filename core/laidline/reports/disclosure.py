"""A picture that knows what was done to it, and the words in which a report says so."""

from dataclasses import dataclass

from laidline.domain.treatment import Step, Treatment
from laidline.figures.plates import Picture

_WORDS = {
    Step.RETONED: "tone curve changed",
    Step.CROPPED: "cropped",
    Step.RESAMPLED: "resampled",
    Step.REPEATED: "repeated to fill the square",
    Step.EVENED: "lighting evened",
    Step.STRETCHED: "contrast stretched",
    Step.TINTED: "tinted where left out",
}
EXPLANATION = (
    "Under each picture stands what was done to it. Every picture is shown in grey and compressed "
    "as a JPEG. Its contrast is stretched for the eye, each picture on its own, so the pictures do "
    "not show which paper is lighter or rougher. Evening the lighting takes away a steady change "
    "of brightness from side to side. A tone curve is changed, to that of sRGB, only where the "
    "file declares another."
)


def _in_words(steps: tuple[Step, ...]) -> list[str]:
    return [_WORDS[step] for step in Step if step in steps]


@dataclass(frozen=True, kw_only=True)
class DisclosedPicture(Picture):
    """The only kind of photograph that a report takes, so that none goes without its disclosure."""

    treatment: Treatment
    """What was done to make `jpeg`. The turn and the marks follow from the other fields."""

    @property
    def disclosure(self) -> str:
        """All that was done to the picture as it is printed. It is empty if there is no image."""
        if not self.jpeg:
            return ""
        treatment = self.treatment.then(Step.RESAMPLED, self.enlargement > 1)
        done = ["In grey", *_in_words(treatment.done)]
        if self.turn:
            done.append(f"turned {90 * self.turn}° anticlockwise")
        marks = {"outlines": self.squares, "strokes": self.lines, "scale bar": self.width_mm}
        done += [f"{name} added" for name, mark in marks.items() if mark]
        sentence = f"{', '.join(done)}."
        if treatment.unrecorded:
            sentence += f" Not known whether {' or '.join(_in_words(treatment.unrecorded))}."
        return sentence
