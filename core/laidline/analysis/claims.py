"""Whether convincing matches support a claimed date or maker more than any reference would."""

from collections.abc import Sequence

from scipy.special import bdtrc

from laidline.domain.claims import NOT_ASSESSED, NOT_SUPPORTED, SUPPORTED, UNDECIDED, ClaimResult

BY_CHANCE = 0.2
"""Evidence that references drawn at random would give this often says nothing."""


def weigh(
    claim: str, matches: Sequence[bool | None], references: Sequence[bool | None]
) -> ClaimResult:
    """Set the share of matches that agree with a claim beside the share of all references.

    Each entry is one distinct paper: whether it agrees with the claim, or None if that is unknown.
    """
    known_matches = [agrees for agrees in matches if agrees is not None]
    known_references = [agrees for agrees in references if agrees is not None]
    if not matches:
        return ClaimResult(claim, NOT_ASSESSED, "There is no convincing match of texture.")
    if not known_matches or not known_references:
        return ClaimResult(claim, NOT_ASSESSED, "The matches do not record it.")

    agreeing = sum(known_matches)
    usual_share = sum(known_references) / len(known_references)
    shares = (
        f"{agreeing} of {len(known_matches)} matching papers agree "
        f"({agreeing / len(known_matches):.0%}), beside {usual_share:.0%} of all the references."
    )
    if usual_share == 0:
        return ClaimResult(claim, NOT_ASSESSED, f"No reference at all would support it. {shares}")
    if agreeing == 0:
        caution = "Texture alone cannot disprove it, since one surface was sold for decades."
        return ClaimResult(claim, NOT_SUPPORTED, f"{shares} {caution}")
    if bdtrc(agreeing - 1, len(known_matches), usual_share) >= BY_CHANCE:
        caution = "Papers picked at random would often do as well."
        return ClaimResult(claim, UNDECIDED, f"{shares} {caution}")
    return ClaimResult(claim, SUPPORTED, f"{shares} The texture is consistent with it.")
