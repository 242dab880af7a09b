"""Choose the field that holds known groups."""

from typing import Any

from laidline.domain.listing import Listing
from laidline.workflows.explore import experts
from laidline.workflows.measuring import known_groups
from laidline_dashboard.widgets.explore.choices import one_or_none


def group_field(
    listing: Listing, label: str = "Known groups", *, optional: bool = False, **more: Any
) -> str | None:
    """Draw the choice of a field that people filled in, and in which some records agree.

    Unless it is `optional`, it starts on the field that is plainly a grouping, if there is one.
    """
    fields = known_groups.candidate_fields(listing)
    implied = [] if optional else experts.implied_fields(listing)
    if not fields and not optional:
        return None
    return one_or_none(
        label,
        "group",
        fields,
        implied[0] if implied else None,
        label_of=listing.label,
        nothing="None",
        help="A field whose equal values mean the same paper.",
        **more,
    )
