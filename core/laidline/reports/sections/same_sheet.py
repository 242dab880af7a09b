"""The proof that a query shows the very same place as a reference."""

from laidline.domain.finding import Finding
from laidline.domain.same_sheet import MAP_CAPTION, PATTERN_CAUTION, SamePlace
from laidline.domain.treatment import Step, Treatment
from laidline.figures.overlay import proof_pictures
from laidline.reports.disclosure import DisclosedPicture
from laidline.reports.document import Block, Plate, Text, shortened, titled

_ALIGNED = Treatment(done=(Step.CROPPED, Step.RESAMPLED, Step.EVENED, Step.STRETCHED))


def _treatments(finding: Finding, found: SamePlace) -> list[Treatment]:
    """Return what was done to the query, to the reference, and to the query under its map."""
    own = _ALIGNED.then(Step.RETONED, finding.captures[found.capture].retoned)
    return [own, _ALIGNED.then(Step.RETONED, None), own]


def proof(finding: Finding) -> list[Block]:
    """Return the two captures, aligned, with the map of where they agree."""
    found = finding.same_place
    if found is None or found.overlay.proof is None:
        return []
    overlay = found.overlay
    plain = proof_pictures(found.overlay.proof, shortened(found.name), shortened(found.reference))
    plate = Plate(
        name="The two captures, laid over each other",
        pictures=[
            DisclosedPicture(**vars(picture), treatment=treatment)
            for picture, treatment in zip(plain, _treatments(finding, found), strict=True)
        ],
        across=3,
        caption=f"{overlay.placement_text} The third is the first, tinted. {MAP_CAPTION}",
    )
    text = Text(f"{found.sentence} {overlay.explanation} {PATTERN_CAUTION}")
    return titled("The very same sheet", [text, plate])
