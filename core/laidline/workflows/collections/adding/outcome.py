"""How an import went."""

from dataclasses import dataclass, field

from laidline.domain.text import counted
from laidline.workflows.collections.adding.request import Refusal


@dataclass
class Outcome:
    added: int = 0
    """New images, and new versions of old ones."""
    unchanged: int = 0
    records: int = 0
    """Catalogue records that were made or changed."""
    refused: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [f"Added {counted(self.added, 'image')}", f"{self.unchanged:,} unchanged"]
        parts += [f"{counted(self.records, 'record')} written"] * bool(self.records)
        return ", ".join(parts + [f"{len(self.refused):,} refused"] * bool(self.refused)) + "."
