"""What the user asks of the references about one sheet."""

from dataclasses import dataclass, field

from laidline.domain.filters import Filters


@dataclass(frozen=True)
class Question:
    filters: Filters = field(default_factory=Filters)
    count: int = 12
    turns: bool = True
    claimed_date: str = ""
    claimed_maker: str = ""
