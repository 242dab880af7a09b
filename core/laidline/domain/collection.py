"""A collection's name and settings."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

from laidline.domain.edition import Edition
from laidline.domain.fields import FieldSetting
from laidline.domain.geometry import Frame

DATE_ROLES = ("date", "first_year", "last_year")
"""The roles that give the date between them. They change together."""


@dataclass(frozen=True)
class Columns:
    """Which catalogue column has which role. None means not stated, and empty means none."""

    id: str | None = None
    file: str | None = None
    view: str | None = None
    date: str | None = None
    """The date in words. Where there is no such column, it is the same as `first_year`."""
    approximate: str | None = None
    first_year: str | None = None
    last_year: str | None = None
    """With `first_year`, it serves where the words give no date."""

    @property
    def words(self) -> str:
        """The column of the date in words, or nothing."""
        return self.date if self.date and self.date != self.first_year else ""

    @property
    def of_the_date(self) -> tuple[str, ...]:
        """The columns that give the date."""
        return tuple(filter(None, (self.words, self.first_year, self.last_year)))

    @property
    def years_in_words(self) -> str:
        """The columns of the first and the last year, as a sentence names them."""
        return " and ".join(f'"{title}"' for title in (self.first_year, self.last_year) if title)

    @property
    def date_in_words(self) -> str:
        """The columns that give the date, as a sentence names them."""
        if self.words and self.first_year:
            return f'"{self.words}", or else {self.years_in_words}'
        return f'"{self.words}"' if self.words else self.years_in_words or "no column"

    def dated_by(self, other: "Columns") -> "Columns":
        """Return these roles with the other's date. A last year counts only with a first."""
        first = other.first_year or ""
        last = (other.last_year or "") if first else ""
        return replace(self, date=other.date or first, first_year=first, last_year=last)

    def among(self, fields: Container[str]) -> "Columns":
        """Return the roles if only these fields are left. What remains must not give a wrong date.

        A first year is wrong without its last, and both are wrong without the words.
        """
        if all(name in fields for name in self.of_the_date):
            return self
        return self.dated_by(Columns(date=self.words if self.words in fields else ""))


@dataclass(frozen=True)
class Collection:
    """A collection's settings. `revision` rises with every change to them or to its contents."""

    key: int
    name: str
    frame: Frame | None = None
    default_method: str = "relief"
    simulated: bool = False
    columns: Columns = field(default_factory=Columns)
    fields: tuple[str, ...] = ()
    computed: tuple[str, ...] = ()
    """Fields that an algorithm filled. They never count as known groups."""
    level: str | None = None
    """The field that groups repeated captures, once the collection is calibrated."""
    twins_by: tuple[str, ...] | None = None
    """The fields in which records of one paper agree, if the user has chosen them."""
    field_settings: Mapping[str, FieldSetting] = field(default_factory=dict)
    """What the user has said about some of the fields, by name."""
    edition: Edition | None = None
    """Set for a collection that was packed, or that came in a pack."""
    carried: tuple[str, ...] = ()
    """The fingerprints of the methods for which its pack brought vectors of whole frames."""
    scale_source: str = ""
    """Where the scale came from, in words, if it was read from the images."""
    of_prints: bool = False
    """Whether it holds objects under study, whose dates and makers are claims and no evidence."""
    revision: int = 0
