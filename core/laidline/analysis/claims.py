"""Whether convincing matches support a claimed date or maker more than any reference would."""

from collections.abc import Sequence

from scipy.special import bdtrc

from laidline.domain.claims import ClaimResult
from laidline.domain.years import Years

BY_CHANCE = 0.2
"""Support that references drawn at random would give this often says nothing."""


def overlaps(a: Years, b: Years) -> bool:
    return (a.first or 0) <= (b.last or 9999) and (b.first or 0) <= (a.last or 9999)


def weigh(
    claim: str, matches: Sequence[bool | None], references: Sequence[bool | None]
) -> ClaimResult:
    """One entry a distinct paper: whether it agrees with the claim, or None if that is unknown."""
    known, every = [m for m in matches if m is not None], [r for r in references if r is not None]
    if not known:
        why = "the matches do not record it" if matches else "there is no convincing match"
        return ClaimResult(claim, "cannot be assessed", f"{why.capitalize()}.")
    agree, base = sum(known), sum(every) / len(every)
    shares = (
        f"{agree} of {len(known)} matching papers agree ({agree / len(known):.0%}), beside "
        f"{base:.0%} of all the references."
    )
    if base == 0:
        return ClaimResult(
            claim,
            "cannot be assessed",
            f"No reference at all would support it. {shares}",
        )
    if agree == 0:
        return ClaimResult(
            claim,
            "not supported",
            f"{shares} That does not disprove it: one surface was sold for decades.",
        )
    if bdtrc(agree - 1, len(known), base) >= BY_CHANCE:
        return ClaimResult(
            claim, "uninformative", f"{shares} Papers picked at random would often do as well."
        )
    return ClaimResult(claim, "supported", f"{shares} The texture is consistent with it.")
