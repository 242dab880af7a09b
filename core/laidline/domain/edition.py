"""Where a collection that is passed between labs comes from."""

from dataclasses import dataclass

from laidline.domain.names import checked_name
from laidline.errors import LaidlineError

MAX_CREDIT = 500
"""The most characters of a credit, and of a licence."""
MAX_CREDITS = 20 * MAX_CREDIT
"""The most of all the credits together, once a collection has passed through several labs."""


def _joined(earlier: str, later: str) -> str:
    """Return two credits or licences as one, without saying either twice."""
    if not later or f"; {later}; " in f"; {earlier}; ":
        return earlier
    return later if not earlier or later.startswith(f"{earlier}; ") else f"{earlier}; {later}"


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

    def after(self, earlier: "Edition") -> "Edition":
        """Return this edition with the credit and licence of the one that it builds on in front."""
        credit, licence = (
            _joined(earlier.credit, self.credit),
            _joined(earlier.licence, self.licence),
        )
        if max(len(credit), len(licence)) > MAX_CREDITS:
            raise LaidlineError(f"All the credits together may have {MAX_CREDITS:,} characters.")
        return Edition(title=self.title, credit=credit, licence=licence)

    @property
    def credit_line(self) -> str:
        """The line that pages and reports show with the collection."""
        return " · ".join(part for part in (self.title, self.credit, self.licence) if part)


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What was chosen for a collection's last pack. The default is for one never packed."""

    edition: Edition | None = None
    """This lab's own part, without the credit and licence that the collection came with."""
    sent: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    """Every field that a pack has ever left out."""
