"""What the references say of a claimed date or maker."""

from dataclasses import dataclass

from laidline.domain.dating import held_out_sentence
from laidline.domain.text import counted
from laidline.domain.years import Years

SUPPORTED = "supported"
NOT_SUPPORTED = "not supported"
UNDECIDED = "uninformative"
NOT_ASSESSED = "cannot be assessed"
_PLAIN_WORDS = {UNDECIDED: "neither supported nor ruled out"}


@dataclass(frozen=True, kw_only=True)
class Anachronism:
    """A property of the query that no reference of the claimed date or earlier has."""

    field: str
    label: str = ""
    observed: str
    """The property in words that follow "has", such as `fluorescence as high as 3.2`."""
    claimed_last: int
    early_count: int
    """How many references could date from `claimed_last` or earlier, and record the property."""
    later_count: int
    """How many later references do have it."""
    first_id: str
    first_years: Years
    telling: bool
    """False if it is so rare, or so near the early references, that it may be chance."""

    @property
    def sentence(self) -> str:
        """The counts, and the earliest reference that has the property."""
        first = f"the first of the {self.later_count:,} that do"
        if self.later_count == 1:
            first = "the only one that does"
        text = (
            f"None of {counted(self.early_count, 'reference')} from {self.claimed_last} or earlier "
            f"has {self.observed}; {first} is from {self.first_years.words} ({self.first_id})."
        )
        if self.telling:
            return text
        return f"{text} It is too rare, or too near the early references, to count."


@dataclass(frozen=True, kw_only=True)
class WrongFlags:
    """How often the references' own dates were taken for anachronisms, by the same properties."""

    flagged: int
    count: int
    groups: tuple[str, ...] = ()
    """The fields whose groups were hidden whole."""

    @property
    def sentence(self) -> str:
        """The rate, and how it was measured."""
        return (
            f"Tried on {self.count:,} of the references, this test wrongly flagged "
            f"{counted(self.flagged, 'true date')} ({self.flagged / self.count:.1%}). "
            f"{held_out_sentence(self.groups)}"
        )


@dataclass(frozen=True)
class ClaimResult:
    """One claim, and what speaks for and against it."""

    claim: str
    outcome: str
    """One of the four codes above. People are shown `headline`."""
    sentence: str
    """All the evidence, with the anachronisms and their rate of wrong flags."""
    anachronisms: tuple[Anachronism, ...] = ()
    wrong_flags: WrongFlags | None = None

    @property
    def headline(self) -> str:
        """The claim and its outcome in plain words, with no full stop."""
        if any(each.telling for each in self.anachronisms):
            return f"{self.claim}: {self.outcome}, the paper looks later"
        return f"{self.claim}: {_PLAIN_WORDS.get(self.outcome, self.outcome)}"
