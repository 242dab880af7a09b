"""The groups of a collection's prints, as an editor left them."""

from dataclasses import dataclass

from laidline.domain.geometry import Scale


@dataclass(frozen=True, kw_only=True)
class SavedGroup:
    """One group. Some of its prints may since have been deleted."""

    number: int
    members: dict[str, str]
    """By each record's key, the person who put it here, or nothing where the method did."""
    name: str = ""
    named_by: str = ""


@dataclass(frozen=True, kw_only=True)
class GroupSettings:
    """What was chosen on the Groups page."""

    references: int | None
    """The key of a collection."""
    method: str
    scale: Scale
    cut: float | None
    """It is None unless a person chose it."""


@dataclass(frozen=True, kw_only=True)
class SavedGroups:
    """Every print's group after one change. Nothing alters it but the next change."""

    revision: int = 0
    groups: tuple[SavedGroup, ...]
    settings: GroupSettings | None = None
    """None where an earlier release kept only the moves and names, and so only their prints."""
    draws_on: tuple[int, ...] = ()
    """The keys of the references, and of the collections that the model comes from."""
    what: str
    """The change in words."""
    who: str
