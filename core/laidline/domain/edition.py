"""Where a collection that is passed between labs comes from."""

from dataclasses import dataclass

from laidline.domain.names import checked_name
from laidline.errors import LaidlineError

MAX_CREDIT = 500
"""The most characters of a credit, and of a licence."""


def _one_line(text: str, what: str) -> str:
    line = " ".join(text.split())
    if len(line) > MAX_CREDIT or not line.isprintable():
        raise LaidlineError(f"The {what} may have at most {MAX_CREDIT} printable characters.")
    return line


@dataclass(frozen=True, kw_only=True)
class Edition:
    """The title, credit and licence that travel with a packed collection."""

    title: str = ""
    credit: str = ""
    licence: str = ""

    @classmethod
    def checked(cls, *, title: str, credit: str, licence: str) -> "Edition":
        """Return an edition of what a person typed. Its title must do as a collection's name."""
        return cls(
            title=checked_name(title, "pack"),
            credit=_one_line(credit, "credit"),
            licence=_one_line(licence, "licence"),
        )

    @property
    def credit_line(self) -> str:
        """The line that pages and reports show with the collection."""
        return " · ".join(part for part in (self.title, self.credit, self.licence) if part)
