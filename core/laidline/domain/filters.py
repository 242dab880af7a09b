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
        parts = [f'text "{self.text}"'] * bool(self.text)
        parts += [f"{name} is {' or '.join(values)}" for name, values in self.values.items()]
        parts += [f"{name} from {low:g} to {high:g}" for name, (low, high) in self.ranges.items()]
        return "; ".join(parts + ["a selection"] * (self.samples is not None))
