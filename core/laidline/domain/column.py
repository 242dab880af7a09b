"""One field of a collection, down all its items."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from laidline.domain.arrays import Floats, Mask, Positions
from laidline.domain.numbers import numbers
from laidline.domain.text import folded, unaccented

TAGS = "tags"
NUMERIC_SHARE = 0.8
"""A field is numeric if this share of its filled cells are numbers."""


def tags_in(cell: str) -> list[str]:
    """Return the tags in a cell, which has semicolons between them."""
    return [tag.strip() for tag in cell.split(";") if tag.strip()]


class Column:
    """One field down all items. Spellings that differ only in case or spacing are one value."""

    def __init__(self, cells: Sequence[str], *, holds_tags: bool = False) -> None:
        self._holds_tags = holds_tags
        self.labels = [""]
        """Each value, as it was first spelled."""
        code_of_value = {"": 0}
        code_of_spelling = {}
        for spelling in dict.fromkeys(cells):
            value = folded(spelling)
            if value not in code_of_value:
                code_of_value[value] = len(self.labels)
                self.labels.append(spelling)
            code_of_spelling[spelling] = code_of_value[value]
        self.codes: Positions = np.array([code_of_spelling[cell] for cell in cells], np.intp)
        """Each item's place in `labels`; 0 is blank."""

    @cached_property
    def _parts(self) -> list[list[str]]:
        """What each label is counted and filtered as: its tags, or itself."""
        if self._holds_tags:
            return [tags_in(label) for label in self.labels]
        return [[], *([label] for label in self.labels[1:])]

    @cached_property
    def _searchable(self) -> list[str]:
        return [unaccented(label) for label in self.labels]

    @cached_property
    def numbers(self) -> Floats | None:
        """Each item's number or NaN, if the field is numeric."""
        values = np.array(numbers(self.labels))[self.codes]
        found = np.isfinite(values).sum()
        if found and found >= NUMERIC_SHARE * np.count_nonzero(self.codes):
            return values
        return None

    def counts(self, among: Mask) -> Counter[str]:
        """Return how many of the chosen items have each value."""
        counts: Counter[str] = Counter()
        totals = np.bincount(self.codes[among], minlength=len(self.labels))
        for parts, total in zip(self._parts, totals.tolist(), strict=True):
            for part in parts:
                counts[part] += total
        return counts

    def holds(self, values: Sequence[str]) -> Mask:
        """Return which items have one of these values."""
        wanted = {folded(value) for value in values}
        by_label = [not wanted.isdisjoint(map(folded, parts)) for parts in self._parts]
        return np.array(by_label)[self.codes]

    def containing(self, word: str) -> Mask:
        """Return which items have a word in their cell, whatever the accents and letter case."""
        wanted = unaccented(word)
        return np.array([wanted in label for label in self._searchable])[self.codes]
