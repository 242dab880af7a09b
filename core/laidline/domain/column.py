"""One field of a collection, down all its items."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from laidline.domain.numbers import numbers
from laidline.domain.positions import Mask, Positions
from laidline.domain.text import folded

TAGS = "tags"


def tags_in(cell: str) -> list[str]:
    return [tag.strip() for tag in cell.split(";") if tag.strip()]


class Column:
    """One field down all items. Spellings that differ only in case or spacing are one value."""

    def __init__(self, cells: Sequence[str], *, holds_tags: bool = False) -> None:
        code_of: dict[str, int] = {"": 0}
        spelling_code: dict[str, int] = {}
        self.labels = [""]
        for spelling in dict.fromkeys(cells):
            spelling_code[spelling] = code_of.setdefault(folded(spelling), len(code_of))
            if len(code_of) > len(self.labels):
                self.labels.append(spelling)
        self.codes: Positions = np.array([spelling_code[cell] for cell in cells], np.intp)
        """Each item's place in `labels`; 0 is blank."""
        self._parts = [tags_in(x) if holds_tags else [x] if x else [] for x in self.labels]

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """Each item's number, if four in five of the filled cells are numbers."""
        values = np.array(numbers(self.labels))[self.codes]
        found = np.isfinite(values).sum()
        return values if found and found >= 0.8 * np.count_nonzero(self.codes) else None

    def counts(self, among: Mask) -> Counter[str]:
        counts: Counter[str] = Counter()
        totals = np.bincount(self.codes[among], minlength=len(self.labels))
        for parts, total in zip(self._parts, totals.tolist(), strict=True):
            for part in parts:
                counts[part] += total
        return counts

    def holds(self, values: Sequence[str]) -> Mask:
        wanted = set(map(folded, values))
        return np.array([any(folded(p) in wanted for p in parts) for parts in self._parts])[
            self.codes
        ]

    def containing(self, word: str) -> Mask:
        return np.array([word in label.casefold() for label in self.labels])[self.codes]
