"""Choose the field that holds known groups."""

from typing import Any

from laidline.domain.listing import Listing
from laidline.workflows.measuring import known_groups
from laidline_dashboard.widgets.common import url

NONE = "None"


def group_field(
    listing: Listing, label: str = "Known groups", *, optional: bool = False, **more: Any
) -> str | None:
    """Only fields that people filled in, and in which some records agree."""
    options = [NONE] * optional + known_groups.candidate_fields(listing)
    if not options:
        return None
    chosen = url.select(
        label, "group", options, help="A field whose equal values mean the same paper.", **more
    )
    return None if optional and chosen == NONE else chosen
