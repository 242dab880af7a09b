"""Findings that are kept together, with the examiner's own words."""

from dataclasses import dataclass, field

from laidline.domain.finding import Finding


@dataclass(frozen=True)
class Examination:
    title: str
    findings: list[Finding]
    notes: str = ""
    """The examiner's own words, always kept apart from what was measured."""
    who: str = ""
    time: str = ""
    skipped: list[str] = field(default_factory=list)
