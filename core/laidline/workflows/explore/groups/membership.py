"""Which print is in which group, after the cut and after each change that a person made."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from laidline.analysis import trees
from laidline.domain.grouping import Change
from laidline.domain.text import folded
from laidline.workflows.explore.groups.tree import PrintTree


class Membership:
    """The groups by number, from 1 for the largest. A change never renumbers another group."""

    def __init__(self, tree: PrintTree) -> None:
        prints = tree.prints
        self._print_of = {
            sample.key: number
            for number, id in enumerate(prints.pictured_ids)
            for sample in prints.samples_of[id]
        }
        labels = trees.cut(tree.distances.tree, tree.cut.height).tolist()
        by_size = [label for label, _ in Counter(labels).most_common()]
        number_of = {label: number for number, label in enumerate(by_size, 1)}
        self.numbers = np.array([number_of[label] for label in labels], np.intp)
        """The group of each print, in the order of `listing.pictured_ids`."""
        self._last_number = len(by_size)
        self.moved_by: dict[int, str] = {}
        """The person who put a print where it is, by the print's place."""
        self.namings: dict[int, Change] = {}
        """The change that gave a group its name, by the group's number."""

    def _group_of_most(self, sample_keys: Sequence[int]) -> int | None:
        places = [self._print_of[key] for key in sample_keys if key in self._print_of]
        commonest = Counter(self.numbers[places].tolist()).most_common(1)
        return commonest[0][0] if commonest else None

    def _move(self, place: int, group: int | None, who: str) -> None:
        is_alone = (self.numbers == self.numbers[place]).sum() == 1
        if group is not None:
            self.numbers[place] = group
        elif not is_alone:
            self._last_number += 1
            self.numbers[place] = self._last_number
        self.moved_by[place] = who

    def _name(self, group: int, change: Change) -> None:
        """Give a group a name, which no other group then has. An empty name takes it away."""
        self.namings = {
            number: earlier
            for number, earlier in self.namings.items()
            if number != group and folded(earlier.name) != folded(change.name)
        }
        if change.name:
            self.namings[group] = change

    def apply(self, change: Change) -> None:
        """Make a change again, as far as its prints are still in the collection."""
        group = self._group_of_most(change.members)
        if change.moved is None:
            if group is not None:
                self._name(group, change)
        elif change.moved in self._print_of:
            self._move(self._print_of[change.moved], group, change.who)
