"""What narrows a collection down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Filters:
    """An item must pass every part. A range on the date field is in years."""

    text: str = ""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    samples: frozenset[int] | None = None
    """Only the samples with these keys."""

    def __str__(self) -> str:
        parts = []
        if self.text:
            parts.append(f'text "{self.text}"')
        for name, values in self.values.items():
            parts.append(f"{name} is {' or '.join(values)}")
        for name, (low, high) in self.ranges.items():
            parts.append(f"{name} from {low:g} to {high:g}")
        if self.samples is not None:
            parts.append("a selection")
        return "; ".join(parts)
