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

    @property
    def is_of_one_sheet(self) -> bool:
        """Whether it is a single search, and not a study."""
        return len(self.findings) == 1 and not (self.grouping or self.skipped or self.remarks)
