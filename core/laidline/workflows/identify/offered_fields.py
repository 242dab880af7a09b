"""What a collection's references can be searched by, in the order in which it is worth giving."""

from dataclasses import dataclass

from laidline.cache import derived
from laidline.dating.best_traits import most_telling
from laidline.domain.listing import Listing
from laidline.identify import papers
from laidline.workflows.identify import evidence
from laidline.workflows.measuring import properties

FEW = 5


@dataclass(frozen=True, kw_only=True)
class OfferedFields:
    """Every field that describes the paper: those that date it best, then other measurements."""

    every: list[str]
    first: list[str]
    """The few that are shown unasked."""
    telling: list[str]
    """Those that were found to say something of the date."""


@derived
def offered_fields(listing: Listing) -> OfferedFields:
    """Put the fields in order, by what they say of the dates of the references themselves."""
    fields = list(properties.kinds(listing))
    witnesses = evidence.witnesses_of(listing, papers.together(listing, papers.Bond.PAPER))
    traits = evidence.traits_of(listing, fields)
    telling = [fields[place] for place in most_telling(witnesses, traits, FEW)]
    measured = properties.measured_fields(listing)
    leading = list(dict.fromkeys([*telling, *measured]))
    every = list(dict.fromkeys([*leading, *fields]))
    # Where all, or all the measurements, fit in one row, nothing is gained by hiding some.
    rows = (every, leading, telling, measured[:FEW])
    first = next((row for row in rows if 0 < len(row) <= FEW + 1), fields[:FEW])
    return OfferedFields(every=every, first=first, telling=telling)
