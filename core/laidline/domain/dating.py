"""What the references say of each year of a paper, and how far to trust it."""

from dataclasses import dataclass
from enum import StrEnum

from laidline.domain.text import counted, in_a_list
from laidline.domain.years import Years

MAY_FLATTER = "No field says which references came in one package, so the rates may flatter."


class Standing(StrEnum):
    """What can be said of a year as the date of a print on the paper, or of a maker."""

    RULED_OUT = "ruled out"
    UNLIKELY = "unlikely"
    FITS = "fits"
    OLD_STOCK = "only as old stock"
    TOO_FEW = "too few references"
    NOTHING_TO_SAY = "nothing to say"


@dataclass(frozen=True)
class Span:
    """Some years in a row that stand alike."""

    first: int
    last: int
    standing: Standing


@dataclass(frozen=True)
class DatedReference:
    """One of the references that look most like the paper."""

    id: str
    years: Years


@dataclass(frozen=True, kw_only=True)
class Anachronism:
    """A property of the paper that no reference of some year or earlier has."""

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
    """Whether that year is ruled out."""

    @property
    def sentence(self) -> str:
        """The counts, and the earliest reference that has the property."""
        first = f"the first of the {self.later_count:,} that do"
        if self.later_count == 1:
            first = "the only one that does"
        text = (
            f"None of {counted(self.early_count, 'reference')} from {self.claimed_last} or earlier "
            f"has {self.observed}; {first} is from {self.first_years.words} "
            f"(reference {self.first_id})."
        )
        if self.telling:
            return text
        return f"{text} That is too little to rule the date out."


@dataclass(frozen=True, kw_only=True)
class DatingTrial:
    """How the test did on the references of one period, each hidden with its package."""

    count: int
    held: float
    """The share of those references whose own date lay in the range that they were given."""
    median_width_years: float
    blind_first: int
    blind_last: int
    """With `blind_first`, the range that one would give any paper, knowing nothing about it."""
    groups: tuple[str, ...] = ()
    """The fields that name the packages."""
    period: Years | None = None
    ruled_out: int = 0
    """How many had their own date ruled out. Release 0.2 saved neither this nor the period."""

    @property
    def sentence(self) -> str:
        """The rates, and how they were measured."""
        which = f"references from {self.period.words}" if self.period else "of the references"
        text = (
            f"Tried on {self.count:,} {which}, such a range held the catalogue's date "
            f"{self.held:.0%} of the time, and was typically {self.median_width_years:.0f} years "
            "wide."
        )
        if self.period:
            text += f" The true date was wrongly ruled out for {self.ruled_out or 'none'} of them."
        return text if self.groups else f"{text} {MAY_FLATTER}"


@dataclass(frozen=True, kw_only=True)
class Dating:
    """The years that fit a paper and those that are ruled out, or why there is no range."""

    basis: tuple[str, ...]
    """What was weighed: `texture`, and the labels of what was observed."""
    first: int | None = None
    last: int | None = None
    neighbours: tuple[DatedReference, ...] = ()
    """The dated references that look most like it, in order."""
    trial: DatingTrial | None = None
    """For the period of the claim if there is one, and else for that of the range."""
    reason: str = ""
    """Why there is no range."""
    timeline: tuple[Span, ...] = ()
    """In order, with no gaps. Of any year outside it, there are too few references."""
    claimed: Years | None = None
    reasons: tuple[Anachronism, ...] = ()
    """What speaks against the claim, or else against the last year that is ruled out."""
    untested: tuple[str, ...] = ()
    """A clause for each observation that was not weighed, which names it and says why."""

    @property
    def has_range(self) -> bool:
        """Whether a range is given."""
        return self.first is not None

    def standing_of(self, year: int) -> Standing:
        """Return what can be said of one year."""
        own = (span.standing for span in self.timeline if span.first <= year <= span.last)
        return next(own, Standing.TOO_FEW)

    @property
    def ruled_out_until(self) -> int | None:
        """The last year that is ruled out, if any is."""
        ruled_out = [span.last for span in self.timeline if span.standing is Standing.RULED_OUT]
        return max(ruled_out, default=None)

    @property
    def sentence(self) -> str:
        """The range and what it rests on, or why there is none."""
        if self.first is None or self.last is None:
            return f"No range of dates is given: {self.reason}."
        text = (
            f"The references most like it in {in_a_list(self.basis)} suggest a paper made between "
            f"{self.first} and {self.last}."
        )
        beyond = {"earlier": self.first - 1, "later": self.last + 1}
        open_ends = [
            end for end, year in beyond.items() if self.standing_of(year) is Standing.TOO_FEW
        ]
        if self.timeline and open_ends:
            text += (
                f" It could be {' or '.join(open_ends)}, where the references are too few to say."
            )
        return text

    @property
    def reliability(self) -> str:
        """How often such an answer was right on this collection, beside knowing nothing."""
        trial = self.trial
        if trial is None:
            return ""
        text = trial.sentence
        if trial.groups:
            text += (
                f" Each was tested without the references of its own {' or '.join(trial.groups)}."
            )
        blind = f"{trial.blind_first} to {trial.blind_last}"
        return f"{text} Knowing nothing about the paper, one would say {blind}."


def untested_sentence(clauses: tuple[str, ...]) -> str:
    """Return the sentence that names what was observed but not weighed, or nothing."""
    return f"Untested: {'; '.join(clauses)}." if clauses else ""
