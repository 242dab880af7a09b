"""The range of years that the nearest dated references support, and how far to trust it."""

from dataclasses import dataclass

from laidline.domain.text import in_a_list
from laidline.domain.years import Years


@dataclass(frozen=True)
class DatedReference:
    """One of the references that a range rests on."""

    id: str
    years: Years


@dataclass(frozen=True, kw_only=True)
class DatingTrial:
    """How dating did on the collection's own references, each hidden with its group."""

    count: int
    tail: float
    """The share of the neighbours' weight that lies beyond each end of a range."""
    held: float
    """The share of those references whose own date lay in the range that they were given."""
    median_width_years: float
    mean_error_years: float
    blind_first: int
    blind_last: int
    """With `blind_first`, the range that one would give any paper, knowing nothing about it."""
    blind_error_years: float
    beats_knowing_nothing: bool
    groups: tuple[str, ...] = ()
    """The fields whose groups were hidden whole."""


@dataclass(frozen=True, kw_only=True)
class Dating:
    """A range of years for a paper, or the reason why there is none."""

    basis: tuple[str, ...]
    """What was compared: `texture`, and the labels of measurements."""
    first: int | None = None
    last: int | None = None
    neighbours: tuple[DatedReference, ...] = ()
    """The nearest dated references, nearest first."""
    trial: DatingTrial | None = None
    reason: str = ""
    """Why there is no range."""

    @property
    def has_range(self) -> bool:
        """Whether a range is given."""
        return self.first is not None

    @property
    def sentence(self) -> str:
        """The range and what it rests on, or why there is none."""
        if not self.has_range:
            return f"No range of dates is given: {self.reason}."
        return (
            f"The references nearest in {in_a_list(self.basis)} suggest a paper made between "
            f"{self.first} and {self.last}."
        )

    @property
    def reliability(self) -> str:
        """How often such a range held on this collection, beside knowing nothing."""
        trial = self.trial
        if trial is None:
            return ""
        text = (
            f"Tried on {trial.count:,} of the references, such a range held the catalogue's date "
            f"{trial.held:.0%} of the time, and was typically {trial.median_width_years:.0f} years "
            f"wide. Knowing nothing about the paper, one would say {trial.blind_first} to "
            f"{trial.blind_last} ({trial.blind_last - trial.blind_first} years)."
        )
        return f"{text} {held_out_sentence(trial.groups)}"


def held_out_sentence(groups: tuple[str, ...]) -> str:
    """Return the sentence that says what was hidden in a trial, given the fields of groups."""
    if groups:
        return f"Each was tested without the references of its own {' or '.join(groups)}."
    return "No field says which references came in one package, so the rate may flatter."
