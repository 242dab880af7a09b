"""The answer to "which of these prints are on the same paper?"."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from laidline.domain.geometry import Scale
from laidline.domain.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class GroupQuestion:
    """Which prints are to be grouped, and against what."""

    prints: str
    references: str | None = None
    method: str | None = None
    """None means the references' default, or without references the prints'."""
    scale: Scale = field(default_factory=Scale)
    """What the user has said of the prints' scale, for references of another frame."""
    cut: float | None = None
    """A distance that the user has chosen, in the place of any calibrated one."""


class CutSource(StrEnum):
    """What decided how alike two prints must be to share a group."""

    REFERENCES = auto()
    KNOWN_GROUPS = auto()
    SUGGESTION = auto()
    USER = auto()


@dataclass(frozen=True, kw_only=True)
class ClosestReference:
    """The reference that a search lists first for a print, with the verdict of that search."""

    id: str
    sample_key: int
    distance: float
    verdict: Verdict | None
    date: str = ""
    """The reference's date, as its catalogue gives it."""
    period: str = ""
    """For a match, a sentence on the dates of all the references that match."""

    @property
    def standing(self) -> str:
        """The verdict in a few words."""
        words = {"match": "a match", "possible": "a possible match", "none": "not a match"}
        return words.get(self.verdict or "", "no verdict")


@dataclass(frozen=True, kw_only=True)
class Member:
    """One print of a group."""

    id: str
    sample_key: int
    doubt: str = ""
    """Why its place is doubtful, in a few words. It is empty where there is no doubt."""
    moved_by: str = ""
    """The person who put it here. It is empty where the method did."""

    @property
    def decided_by(self) -> str:
        """Who put it in its group. No model is named: not everyone may know of it."""
        return self.moved_by or "(computed)"


@dataclass(frozen=True, kw_only=True)
class Group:
    """Prints that are taken to be on one paper, the most typical first.

    A print that is alone is a group of one.
    """

    number: int
    members: Sequence[Member]
    given_name: str = ""
    named_by: str = ""
    reference: ClosestReference | None = None
    """What a search finds for its most typical print."""

    @property
    def name(self) -> str:
        """The name that a person gave it, or else its number."""
        return self.given_name or f"Group {self.number}"

    @property
    def ids(self) -> list[str]:
        """The ids of its prints."""
        return [member.id for member in self.members]


@dataclass(frozen=True, kw_only=True)
class Grouping:
    """Every print of a collection in its group, the largest groups first."""

    prints: str
    references: str | None
    method: str
    cut: float
    """Groups were joined while their mean distance was under this."""
    cut_source: CutSource
    basis: str
    """Plain sentences on what set the cut, and on how far it can be trusted."""
    groups: Sequence[Group]
    notes: Sequence[str] = ()
    """What else the user should know, such as that a print could not be compared."""
    scale: Scale = field(default_factory=Scale)
    draws_on: Sequence[int] = ()
    """The keys of the references, and of the collections that the model comes from. Only those
    who may see them all may see these groups."""
    revision: int = 0
    """That of the saved groups which these come from, or 0 if they come from none."""

    @property
    def summary(self) -> str:
        """The answer in one sentence."""
        shared = [group for group in self.groups if len(group.members) > 1]
        alone = len(self.groups) - len(shared)
        together = sum(len(group.members) for group in shared)
        if not shared:
            return "No two of these prints are alike enough to be grouped."
        groups = "one group" if len(shared) == 1 else f"{len(shared):,} groups"
        if not alone:
            return f"The {together:,} prints fall into {groups}."
        rest = "one stands" if alone == 1 else f"{alone:,} stand"
        return f"{together:,} prints fall into {groups}, and {rest} alone."
