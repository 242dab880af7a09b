"""Decide which record each image belongs to. What is ambiguous is named and left unjoined."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from laidline.domain.filenames import FileIndex, view_of
from laidline.domain.records import Claim
from laidline.domain.text import folded


@dataclass(frozen=True)
class Wanted:
    """A row in search of its images: by its file cell if it has one, else by its id."""

    id: str
    claim: Claim

    @property
    def cell(self) -> str:
        return self.claim.file or self.id


@dataclass(frozen=True)
class Joins:
    rows: dict[str, Wanted] = field(default_factory=dict)
    """By file name."""
    problems: list[str] = field(default_factory=list)

    def view(self, file: str) -> str:
        return folded(self.rows[file].claim.view) or view_of(file)


def listed(numbers: Iterable[int]) -> str:
    """`rows 2, 5 and 9`."""
    *others, last = map(str, sorted(set(numbers)))
    more = f"{', '.join(others[:8])}{', …' if len(others) > 8 else ''}"
    return f"rows {more} and {last}" if others else f"row {last}"


def join(wanted: Sequence[Wanted], files: Iterable[str]) -> Joins:
    index, joins = FileIndex(files), Joins()
    bids: dict[str, list[tuple[tuple[int, ...], Wanted]]] = defaultdict(list)
    for row in wanted:
        for found in index.find(row.cell, is_id=not row.claim.file):
            stated_view = folded(row.claim.view)
            if found.looseness[0] and stated_view and view_of(found.files[0]) != stated_view:
                continue
            if len(found.files) > 1:
                joins.problems.append(
                    f'row {row.claim.row}: "{row.cell}" could be {" or ".join(found.files[:4])}, '
                    "so it was joined to neither. Give the folder and suffix in a file column."
                )
            else:
                bids[found.files[0]].append(((not row.claim.file, *found.looseness), row))
    for file, offers in bids.items():
        closest = min(looseness for looseness, _ in offers)
        best = [row for looseness, row in offers if looseness == closest]
        if len({row.id or row.claim.row for row in best}) == 1:
            joins.rows[file] = best[0]
        else:
            joins.problems.append(
                f"{listed(row.claim.row for row in best)} each name {file}, so it was joined to "
                "none of them. Keep it in one row."
            )
    return joins
