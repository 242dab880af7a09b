"""How an import went."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from laidline.domain.text import counted
from laidline.errors import LaidlineError, Remedy


@dataclass(frozen=True)
class Refusal:
    """A file or a row that was left out: the cause, and what the user can do about it."""

    file: str
    reason: str
    remedy: Remedy | None = None

    @classmethod
    def of(cls, file: str, error: LaidlineError) -> "Refusal":
        """Return the refusal of a file for this error, which may already name the file."""
        return cls(file, error.cause.removeprefix(f"{file}: "), error.remedy)

    @property
    def error(self) -> LaidlineError:
        """The same failure, as an error that names the file."""
        return LaidlineError(self.reason, self.remedy).about(self.file)

    def __iter__(self) -> Iterator[str]:
        """Let a notebook write `for file, reason in outcome.refused`."""
        return iter((self.file, self.reason))


class Note(NamedTuple):
    """Something that the user should know, and what to do if it is not what they meant."""

    text: str
    remedy: Remedy | None = None


@dataclass
class Outcome:
    """The counts of an import, what it left out, and what the user should know."""

    added: int = 0
    """New images, and new versions of old ones."""
    unchanged: int = 0
    records: int = 0
    """Catalogue records that were made or changed."""
    refused: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remedies: dict[str, Remedy] = field(default_factory=dict, repr=False)
    """By note, for those that have one."""

    def tell(self, notes: Iterable[Note]) -> None:
        """Add some notes."""
        for text, remedy in notes:
            self.notes.append(text)
            if remedy:
                self.remedies[text] = remedy

    @property
    def summary(self) -> str:
        """The counts in one sentence."""
        parts = [f"Added {counted(self.added, 'image')}", f"{self.unchanged:,} unchanged"]
        if self.records:
            parts.append(f"{counted(self.records, 'record')} written")
        if self.refused:
            parts.append(f"{len(self.refused):,} refused")
        return ", ".join(parts) + "."
