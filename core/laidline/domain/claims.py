"""What the references say of a claimed date or maker."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClaimResult:
    claim: str
    outcome: str
    """`supported`, `not supported`, `uninformative` or `cannot be assessed`."""
    sentence: str
