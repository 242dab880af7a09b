"""The proof of an overlay, as the pictures of a figure."""

from laidline.domain.same_sheet import Proof
from laidline.figures.plates import Picture


def proof_pictures(proof: Proof, first_name: str, second_name: str) -> list[Picture]:
    """Return the two captures, aligned, and the map of where they agree."""
    return [
        Picture(jpeg=proof.first, caption=first_name, width_mm=proof.width_mm),
        Picture(jpeg=proof.second, caption=f"{second_name}, laid over it"),
        Picture(jpeg=proof.agreement, caption="Orange: they agree.\nPurple: they do not."),
    ]
