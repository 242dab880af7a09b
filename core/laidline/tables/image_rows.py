"""Decide which row each image belongs to. What is ambiguous is named and left unjoined."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from laidline.domain.filenames import FileIndex, Looseness, view_of
from laidline.domain.records import Claim
from laidline.domain.text import folded

LISTED_ROWS = 8


@dataclass(frozen=True)
class Seeker:
    """A row in search of its images: by its file cell if it has one, else by its id."""

    id: str
    claim: Claim

    @property
    def cell(self) -> str:
        """The text by which its images are looked up."""
        return self.claim.file or self.id


@dataclass(frozen=True)
class Joins:
    """The row that each file belongs to, and what could not be decided."""

    rows: dict[str, Seeker] = field(default_factory=dict)
    """By file name."""
    problems: list[str] = field(default_factory=list)

    def view(self, file: str) -> str:
        """Return a joined file's view: the one that its row states, else the one in its name."""
        return folded(self.rows[file].claim.view) or view_of(file)


class _Bid(NamedTuple):
    rank: tuple[bool, Looseness]
    """The least wins, and a file cell always beats an id."""
    row: Seeker


def listed(numbers: Iterable[int]) -> str:
    """Return row numbers in words, as in `rows 2, 5 and 9`."""
    *others, last = map(str, sorted(set(numbers)))
    if not others:
        return f"row {last}"
    if len(others) > LISTED_ROWS:
        others = [*others[:LISTED_ROWS], "…"]
    return f"rows {', '.join(others)} and {last}"


def join(seekers: Sequence[Seeker], files: Iterable[str]) -> Joins:
    """Give each file to the row that names it most exactly."""
    index = FileIndex(files)
    joins = Joins()
    bids: dict[str, list[_Bid]] = defaultdict(list)
    for row in seekers:
        by_id = not row.claim.file
        stated_view = folded(row.claim.view)
        for found in index.find(row.cell, is_id=by_id):
            is_other_view = stated_view and view_of(found.files[0]) != stated_view
            if found.looseness.adds_a_view and is_other_view:
                continue
            if len(found.files) > 1:
                joins.problems.append(
                    f'row {row.claim.row}: "{row.cell}" could be {" or ".join(found.files[:4])}, '
                    "so it was joined to neither. Give the folder and suffix in a file column."
                )
            else:
                bids[found.files[0]].append(_Bid((by_id, found.looseness), row))
    for file, offers in bids.items():
        least = min(offer.rank for offer in offers)
        best = [offer.row for offer in offers if offer.rank == least]
        if len({row.id or row.claim.row for row in best}) == 1:
            joins.rows[file] = best[0]
        else:
            joins.problems.append(
                f"{listed(row.claim.row for row in best)} each name {file}, so it was joined to "
                "none of them. Keep it in one row."
            )
    return joins
