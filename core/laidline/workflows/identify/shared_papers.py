"""Describe the paper that several references share, and say or change how twins are found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from laidline.cache import derived
from laidline.domain.actors import Role
from laidline.domain.arrays import Positions
from laidline.domain.finding import Paper
from laidline.domain.listing import Listing
from laidline.domain.record_dates import years_in
from laidline.domain.records import Record
from laidline.domain.text import counted, first_few, in_a_list, stated
from laidline.domain.years import CIRCA_YEARS, Years
from laidline.identify import papers
from laidline.identify.papers import Bond
from laidline.store import collections, history
from laidline.workflows.context import Context
from laidline.workflows.measuring import known_groups
from laidline.workflows.measuring.properties import records_in_order

HEADER = ("References", "Paper", "Years", "Ids")
COMMON_FROM = 3
"""A surface that came in so many packages says little about where one sheet came from."""


def _quoted(names: Sequence[str]) -> str:
    return in_a_list([f'"{name}"' for name in names])


def _name(listing: Listing, records: Sequence[Record]) -> str:
    """Return the maker, brand and surface that most of the records have, and count any others."""
    fields = papers.name_fields(listing.visible_fields)
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for record in records:
        cells = (record.fields.get(field, "") for field in fields)
        if name := " ".join(cell for cell in cells if stated(cell)):
            spellings.setdefault(stated(name), name)
            counts[stated(name)] += 1
    if not counts:
        return ""
    name = spellings[counts.most_common(1)[0][0]]
    return f"{name} and {counted(len(counts) - 1, 'other name')}" if len(counts) > 1 else name


def _period(listing: Listing, records: Sequence[Record]) -> str:
    """Return the first and last year that the catalogue names, without the width of a "circa"."""
    ends = []
    for years in filter(None, (years_in(each.fields, listing.shown_columns) for each in records)):
        margin = CIRCA_YEARS if years.approximate else 0
        ends += [years.first + margin] if years.first else []
        ends += [years.last - margin] if years.last else []
    return Years(min(ends), max(ends)).words if ends else ""


@derived
def _paper_of(listing: Listing, members: Positions) -> Paper:
    in_order = records_in_order(listing)
    records = [in_order[at] for at in members]
    packages = np.unique(papers.together(listing, Bond.PACKAGE)[members])
    return Paper(
        count=len(members),
        name=_name(listing, records),
        period=_period(listing, records),
        is_common=len(packages) >= COMMON_FROM,
    )


def described(listing: Listing, members: Positions) -> Paper | None:
    """Return the paper of the records at these places, or None if there is only one of them."""
    return _paper_of(listing, members) if len(members) > 1 else None


def every(
    listing: Listing, numbers: Positions, most: int | None = None
) -> list[tuple[Paper, list[str]]]:
    """Return each paper that has twins, with its records' ids. The largest comes first."""
    order = np.argsort(numbers, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)
    records = records_in_order(listing)
    return [
        (paper, [records[at].id for at in members])
        for members in sorted(groups, key=len, reverse=True)[:most]
        if (paper := described(listing, members))
    ]


def rows(shared: Sequence[tuple[Paper, list[str]]]) -> list[list[str]]:
    """Return a table of papers, under `HEADER`."""
    return [[f"{paper.count:,}", paper.name, paper.period, first_few(ids)] for paper, ids in shared]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """How a collection's records fall into papers."""

    ties: list[list[str]]
    """The fields that were taken, by their labels. Each list joins the records that agree in it."""
    is_chosen: bool
    records: int
    by_catalogue: int
    papers: int
    """The number of papers by the catalogue alone, and once the images have joined more."""

    @property
    def taken(self) -> str:
        """Which fields were taken, in plain words."""
        if not self.ties:
            return "No field of the catalogue is taken to name twins."
        ways = ", or ".join(map(_quoted, self.ties))
        return f"Records are taken for one paper where they have the same {ways}."

    @property
    def sentence(self) -> str:
        """What was taken and what came of it, in plain words."""
        found = f"The {counted(self.records, 'record')} show {counted(self.papers, 'paper')}."
        if self.by_catalogue > self.papers:
            joins = self.by_catalogue - self.papers
            found += f" Without the twins that only the images show, it would be {joins:,} more."
        return f"{self.taken} {found}"


def summary(listing: Listing, numbers: Positions) -> Summary:
    """Return how twins were found in a collection, given the paper of each of its records."""

    def label(name: str) -> str:
        return "a hidden field" if listing.setting(name).hidden else listing.label(name)

    return Summary(
        ties=[list(map(label, tie)) for tie in papers.ties_of(listing, Bond.PAPER)],
        is_chosen=listing.collection.twins_by is not None,
        records=len(numbers),
        by_catalogue=len(np.unique(papers.together(listing, Bond.PAPER))),
        papers=len(np.unique(numbers)),
    )


def choose(ctx: Context, collection: str, fields: Sequence[str] | None) -> None:
    """Say in which fields the records of one paper agree. With None, go by the fields' names."""
    ctx.require(Role.EDITOR, "choose how twins are found")
    listing = ctx.listing(collection)
    names = None
    what = "Left the twins to the names of the fields"
    if fields is not None:
        names = tuple(dict.fromkeys(known_groups.entered_field(listing, name) for name in fields))
        what = f"Took the twins from {_quoted(names) or 'no field'}"
    with ctx.workspace.writing() as db:
        collections.update(db, listing.collection.key, twins_by=names)
        history.note(db, ctx.actor.name, listing.collection.key, what)
