"""Findings that are kept together, with the examiner's own words."""

from dataclasses import asdict, dataclass, field
from datetime import datetime

from laidline.domain.finding import Finding
from laidline.domain.grouping import Grouping
from laidline.domain.printable import printable
from laidline.errors import LaidlineError

MAX_PARTICULAR = 250
"""The most characters in each of the particulars, so that all of them fit a report's page one."""
MAX_NOTES = 20_000
MAX_OPINION = 2_000
"""So that it stands on page one."""


def local_time(time: str) -> datetime:
    """Return a stored time, which is ISO 8601, in this machine's time zone."""
    return datetime.fromisoformat(time).astimezone()


@dataclass(frozen=True, kw_only=True)
class Particulars:
    """Who examined what, and why. None of it is evidence, and any of it may be empty."""

    institution: str = ""
    examiner: str = ""
    accession_number: str = ""
    artist: str = ""
    title: str = ""
    """The object's title."""
    question: str = ""
    """The question in the examiner's words. Without it, a report words the one that was tested."""

    def checked(self) -> "Particulars":
        """Return the particulars with each on one line, or refuse one that is too long."""
        lines = {name: " ".join(printable(text).split()) for name, text in asdict(self).items()}
        for name, line in lines.items():
            if len(line) > MAX_PARTICULAR:
                raise LaidlineError(
                    f"The {name.replace('_', ' ')} is over the limit of {MAX_PARTICULAR} "
                    "characters. Put the rest in the notes."
                )
        return Particulars(**lines)


def checked_opinion(opinion: str) -> str:
    """Return an opinion as it is printed, or refuse one that is too long."""
    if len(opinion) > MAX_OPINION:
        raise LaidlineError(
            f"The opinion is over the limit of {MAX_OPINION:,} characters. "
            "Put the rest in the notes."
        )
    return printable(opinion).strip()


@dataclass(frozen=True, kw_only=True)
class Signing:
    """What makes a report final."""

    number: str
    time: str
    replaces: str = ""
    """The number of the earlier report on the same object, if there is one."""


@dataclass(frozen=True, kw_only=True)
class Unsearched:
    """A print of a study on which one collection of references gave no finding."""

    id: str
    references: str
    cause: str


@dataclass(frozen=True, kw_only=True)
class Examination:
    """All that one report says. It holds its own pictures, and so outlives its collections."""

    title: str
    """What the list of saved examinations calls it."""
    findings: list[Finding]
    notes: str = ""
    """The examiner's own words, always kept apart from what was measured."""
    who: str = ""
    """The name on the link that made it."""
    time: str = ""
    """When it was made, in ISO 8601."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for each sheet that could not be searched."""
    remarks: list[str] = field(default_factory=list)
    """What else a study left undone, such as records that have nothing to search with."""
    particulars: Particulars = field(default_factory=Particulars)
    grouping: Grouping | None = None
    """Which of a study's prints are on the same paper."""
    opinion: str = ""
    """The examiner's conclusion, in their own words."""
    signing: Signing | None = None
    """Set only while the files of a final report are written."""
    id_title: str = "id"
    """What the prints' catalogue calls its column of ids."""
    unsearched: list[Unsearched] = field(default_factory=list)

    @property
    def is_of_one_sheet(self) -> bool:
        """Whether it is a single search, and not a study."""
        return len(self.findings) == 1 and not (self.grouping or self.skipped or self.remarks)
