"""What the user asks of the references about one sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from laidline.domain.filters import Filters


@dataclass(frozen=True, kw_only=True)
class Question:
    """Everything about a search but its images and its references."""

    filters: Filters = field(default_factory=Filters)
    count: int = 12
    """How many of the closest papers to list."""
    turns: bool = True
    """Whether the image's quarter turns are tried too."""
    same_place: bool = True
    """Whether the closest references are tried as the very same place, which takes a while."""
    tests_maker: bool = True
    """Whether a claimed maker is put to the test, which takes seconds for each new maker."""
    claimed_date: str = ""
    claimed_maker: str = ""
    """Each is what is being tried. Where it is blank, a stored print's own claim is tested."""
    measured: Mapping[str, str] = field(default_factory=dict)
    """What was measured on the sheet, as typed, by field. It overrides what its record says."""
