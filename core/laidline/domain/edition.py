"""Where a collection that is passed between labs comes from."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Edition:
    """The title, credit and licence that travel with a packed collection."""

    title: str = ""
    credit: str = ""
    licence: str = ""

    @property
    def credit_line(self) -> str:
        """The line that pages and reports show with the collection."""
        return " · ".join(part for part in (self.title, self.credit, self.licence) if part)
