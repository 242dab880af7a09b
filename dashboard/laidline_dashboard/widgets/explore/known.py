"""Choose the field that holds known groups."""

from laidline.domain.listing import Listing
from laidline.workflows.measuring import known_groups
from laidline_dashboard.widgets.explore.choices import one_or_none


def group_field(
    listing: Listing, default: str | None = None, label: str = "Known groups"
) -> str | None:
    """Draw the choice of a field that people filled in, and in which some records agree."""
    fields = known_groups.candidate_fields(listing)
    if not fields:
        return None
    return one_or_none(
        label,
        "group",
        fields,
        default,
        label_of=listing.label,
        nothing="None",
        help="A field whose equal values mean the same paper.",
    )
