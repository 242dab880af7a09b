"""Find the field that says which records show one paper, without asking the user."""

from laidline.domain.listing import Listing
from laidline.domain.text import words
from laidline.workflows.measuring import known_groups


def group_field(listing: Listing) -> str | None:
    """Return the field that the collection is calibrated by, or one that is named like "sheet"."""
    if listing.collection.level in listing.fields:
        return listing.collection.level
    fields = known_groups.candidate_fields(listing)
    return next((name for name in fields if words(name) in known_groups.LEVELS), None)
