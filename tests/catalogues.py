"""Collections without images, made in memory."""

import numpy as np

from laidline.domain.collection import Collection, Columns
from laidline.domain.filters import Filters
from laidline.domain.listing import Listing
from laidline.domain.question import Question
from laidline.domain.records import Record
from laidline.workflows.identify.search import finding_by_measurements


def listing_of(cells, /, ids=None, **settings):
    """`cells` gives each field's cells. The one called `date` is the date."""
    rows = list(zip(*cells.values(), strict=True))
    records = [
        Record(id, {name: str(cell) for name, cell in zip(cells, row, strict=True) if cell != ""})
        for id, row in zip(ids or [f"r{n}" for n in range(len(rows))], rows, strict=True)
    ]
    settings.setdefault("columns", Columns(date="date" if "date" in cells else None))
    collection = Collection(1, "papers", fields=tuple(cells), **settings)
    return Listing(collection, records, [])


def history(count=300, seed=0):
    """Papers that thicken over the years, and fluoresce from 1955. Their gloss says nothing."""
    rng = np.random.default_rng(seed)
    years = 1900 + np.arange(count) * 90 // count
    return {
        "date": years,
        "thickness": (0.1 + (years - 1900) / 300 + rng.normal(0, 0.015, count)).round(3),
        "gloss": rng.uniform(2, 90, count).round(1),
        "fluorescence": (rng.uniform(0.1, 0.4, count) + np.where(years >= 1955, 3, 0)).round(2),
        "resin": (years >= 1970).astype(int),
    }


def as_csv(columns):
    rows = enumerate(zip(*columns.values(), strict=True))
    lines = [",".join([f"r{number}", *map(str, row)]) for number, row in rows]
    return "\n".join([",".join(["id", *columns]), *lines])


def finding_of(listing, date="", maker="", own=None, filters=None, **typed):
    """Search by measurements. `own` is the id of a reference that is itself the query."""
    measured = {name: str(value) for name, value in typed.items()}
    question = Question(
        claimed_date=str(date), claimed_maker=maker, measured=measured, filters=filters or Filters()
    )
    return finding_by_measurements(listing, question, own and (listing, listing.records[own]))
