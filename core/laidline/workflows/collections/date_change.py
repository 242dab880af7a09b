"""Change the fields that a stored collection's dates are read from, after a look at the effect."""

from dataclasses import dataclass, replace

from laidline.cache import derived
from laidline.domain import date_titles
from laidline.domain.actors import Role
from laidline.domain.collection import Columns
from laidline.domain.date_columns import NONE, DateColumns
from laidline.domain.listing import Listing
from laidline.domain.record_dates import Cells, reading_of, years_in
from laidline.domain.text import counted
from laidline.errors import LaidlineError, NotFoundError
from laidline.store import collections, history
from laidline.workflows.context import Context

HEADER = ("Id", "Now", "Afterwards")


@dataclass(frozen=True)
class Proposal:
    """Better columns for a collection's dates. Nothing changes until the user accepts them."""

    now: Columns
    better: Columns
    count: int
    """How many records they date differently."""

    @property
    def sentence(self) -> str:
        """What is wrong, and what would mend it."""
        text = f"The papers' date is read from {self.now.date_in_words}"
        if date_titles.is_never_the_papers(self.now.date or ""):
            text += ", which seems to be a date of a person or of the museum's own work"
        dates = counted(self.count, "date")
        if self.better.date:
            return f"{text}. Reading it from {self.better.date_in_words} would change {dates}."
        return f"{text}. No other field is clearly the date, so {dates} should go."


def changes(records: dict[str, Cells], now: Columns, then: Columns) -> list[tuple[str, str, str]]:
    """Return the id of each record that would be dated differently, with both readings."""
    return [
        (id, reading_of(cells, now), reading_of(cells, then))
        for id, cells in records.items()
        if years_in(cells, now) != years_in(cells, then)
    ]


def cells_of(listing: Listing) -> dict[str, Cells]:
    """Return each record's fields, by id."""
    return {id: record.fields for id, record in listing.records.items()}


def _is_open(fields: tuple[str, ...], now: Columns) -> bool:
    """Return whether the date was only guessed, and the titles leave room for a better guess."""
    if not now.date or now.first_year is not None:
        return False
    others = [name for name in fields if name != now.date and date_titles.date_title(name)]
    return bool(others) or date_titles.is_never_the_papers(now.date)


def proposal_for(
    fields: tuple[str, ...], records: dict[str, Cells], now: Columns
) -> Proposal | None:
    """Return the columns that these records should be dated by, if they are not already."""
    if not _is_open(fields, now):
        return None
    best = DateColumns(fields, list(records.values())).best().columns
    if best == NONE and not date_titles.is_never_the_papers(now.date or ""):
        return None
    better = now.dated_by(best)
    count = len(changes(records, now, better))
    return Proposal(now, better, count) if count else None


@derived
def proposal(listing: Listing) -> Proposal | None:
    """Return better columns for a stored collection's dates, among the fields that it shows."""
    collection = listing.collection
    fields = tuple(name for name in collection.fields if not listing.setting(name).hidden)
    return proposal_for(fields, cells_of(listing), collection.columns)


def proposals(ctx: Context) -> dict[str, Proposal]:
    """Return each proposal by its collection's name. Most collections need not even be read."""
    names = [each.name for each in ctx.collections() if _is_open(each.fields, each.columns)]
    return {name: found for name in names if (found := proposal(ctx.listing(name)))}


def set_columns(ctx: Context, name: str, wanted: Columns) -> None:
    """Say which fields give the papers' date. Nothing better is proposed after that."""
    ctx.require(Role.EDITOR, "change a column's role")
    key = ctx.collection(name).key
    chosen = replace(NONE.dated_by(wanted), approximate=wanted.approximate or "")
    named = [chosen.words, chosen.first_year, chosen.last_year, chosen.approximate]
    fields = [field for field in named if field]
    if len(set(fields)) < len(fields):
        raise LaidlineError("One column cannot have two of these roles.")
    with ctx.workspace.writing() as db:
        collection = collections.get(db, key)
        for field in fields:
            if field not in collection.fields:
                raise NotFoundError(f'"{collection.name}" has no field "{field}".')
        columns = replace(collection.columns.dated_by(chosen), approximate=chosen.approximate)
        collections.update(db, key, columns=columns)
        what = f"Read the date from {chosen.date_in_words}"
        history.note(db, ctx.actor.name, key, what if chosen.date else "Left the papers undated")
