"""What was measured on a paper, and how that compares with a reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from laidline.domain.text import in_a_list

Kind: TypeAlias = Literal["number", "colour", "category"]
Outcome: TypeAlias = Literal["agrees", "differs", "plainly differs", "not recorded"]


def with_unit(text: str, unit: str) -> str:
    """Return a value as it is shown, such as `0.25 mm`."""
    return f"{text} {unit}".strip() if text else ""


def number_text(value: float) -> str:
    """Return a number with enough digits for any instrument, and none from rounding errors."""
    return f"{value:.6g}"


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """One property of the query, in the terms of a field of the references."""

    field: str
    label: str
    kind: Kind
    text: str
    """A number in the field's unit, a colour as `#f0e9d6`, or a category."""
    unit: str = ""
    warning: str = ""
    """A sentence, if the value lies outside those of all the references."""
    unit_in_doubt: bool = False
    """Whether it seems to be in another unit or on another scale, so that nothing rests on it."""

    @property
    def shown(self) -> str:
        """The value with its unit."""
        return with_unit(self.text, self.unit)


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """One property of the query beside that of one reference. Values carry their units."""

    field: str
    label: str
    query: str
    reference: str
    outcome: Outcome

    @property
    def words(self) -> str:
        """The reference's value and how it compares, such as `0.31 mm, differs`."""
        return f"{self.reference}, {self.outcome}" if self.reference else self.outcome


@dataclass(frozen=True)
class Spoke:
    """One measurement in a glyph."""

    label: str
    percentile: float | None
    """From 0 to 100 among the collection's records, or None if it was not measured."""


@dataclass(frozen=True)
class Glyph:
    """A paper's measurements at a glance. All glyphs of a collection have the same spokes."""

    spokes: tuple[Spoke, ...]
    colour: str = ""
    """The paper's own colour as `#f0e9d6`, if that was measured."""


def _labels(agreements: Sequence[Agreement], *outcomes: Outcome) -> list[str]:
    return [each.label for each in agreements if each.outcome in outcomes]


def agreement_summary(agreements: Sequence[Agreement]) -> str:
    """Return a few words on one reference, such as `2 of 3 agree; gloss not recorded`."""
    missing = _labels(agreements, "not recorded")
    compared = len(agreements) - len(missing)
    parts = []
    if compared:
        parts.append(f"{len(_labels(agreements, 'agrees'))} of {compared} agree")
    if missing:
        parts.append(f"{in_a_list(missing)} not recorded")
    return "; ".join(parts)


def other_paper_sentence(id: str, agreements: Sequence[Agreement]) -> str:
    """Return what to add to a match of texture whose measurements plainly differ, or nothing."""
    differences = [
        f"{each.label} ({each.reference}, against {each.query})"
        for each in agreements
        if each.outcome == "plainly differs"
    ]
    if not differences:
        return ""
    return (
        f"{id} plainly differs in {in_a_list(differences)}, "
        "so it is the same surface on another paper."
    )
