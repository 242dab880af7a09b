"""Tell the day on which a lab measured or captured the papers from the papers' own date.

A later spreadsheet often calls that day plainly `Date`, so its title says nothing. Its cells do:
they are days of this century, in a collection whose papers have no such dates.
"""

from dataclasses import replace

from laidline.domain.column_names import maker_field
from laidline.domain.date_columns import NONE
from laidline.domain.listing import Listing
from laidline.domain.record_dates import is_recent_day
from laidline.tables.catalogue import Catalogue


def _is_the_labs(catalogue: Catalogue, title: str, listing: Listing) -> bool:
    typed = {cells[title] for _, cells in catalogue.table.rows if cells[title]}
    if not typed or not all(map(is_recent_day, typed)):
        return False
    if len(catalogue.table.header) == 2:  # it has nothing else to say, so it corrects the dates
        return False
    field = listing.collection.columns.date or ""
    dates = {id: record.fields.get(field, "") for id, record in listing.records.items()}
    if any(map(is_recent_day, set(dates.values()))):
        return False
    describes_papers = maker_field(catalogue.table.header) is not None
    return not describes_papers or any(dates.get(row.id) for row in catalogue.rows)


def set_aside(catalogue: Catalogue, listing: Listing) -> Catalogue:
    """Return a later catalogue in which the lab's days neither become nor replace papers' dates."""
    if not listing.records or catalogue.table.roles:
        return catalogue
    date_field = listing.collection.columns.date or ""
    titles = {name: title for title, name in catalogue.fields.items()}
    title = titles.get(date_field) or catalogue.columns.date
    if not title or not _is_the_labs(catalogue, title, listing):
        return catalogue
    return replace(catalogue, columns=catalogue.columns.dated_by(NONE), lab_date=title)
