"""Write a collection's catalogue and vectors in forms that other programs read."""

import io
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq

from laidline.domain.arrays import Positions
from laidline.domain.collection import DATE_ROLES, Collection, Columns
from laidline.domain.grouping import Group
from laidline.domain.listing import Listing
from laidline.domain.text import find, folded
from laidline.errors import TableError
from laidline.methods.base import fingerprint
from laidline.tables import marks
from laidline.tables.catalogue import COMPUTED, GROUP_TITLES, read_catalogue
from laidline.tables.write import csv_bytes
from laidline.workflows.collections import saved_groups
from laidline.workflows.context import Context
from laidline.workflows.measuring.spaces import Space

_KEY_ROLES = ("id", "file", "view")
"""The roles of an export's first three columns. The fields follow them."""


def _titles(collection: Collection) -> list[str]:
    titles: list[str] = []
    for role in _KEY_ROLES:
        if find(role, collection.fields):  # a field has taken the plain name
            own = getattr(collection.columns, role)
            is_free = own and not find(own, [*collection.fields, *titles])
            titles.append(own if is_free else f"{role} (Laidline)")
        else:
            titles.append(role)
    for name in collection.fields:
        titles.append(name + COMPUTED if name in collection.computed else name)
    return titles


def _roles(collection: Collection) -> dict[int, str]:
    """Return the role of each exported column that has one, by its index."""
    roles = dict(enumerate(_KEY_ROLES))
    columns = collection.columns.among(collection.fields)
    for role in ("approximate", *DATE_ROLES):  # a date that is a first year is marked as the year
        name = getattr(columns, role)
        if name in collection.fields:
            roles[len(_KEY_ROLES) + collection.fields.index(name)] = role
    return roles


def _reads_back(rows: list[list[str]], roles: dict[int, str]) -> bool:
    """Return whether an import would give these very cells, and guess these very roles."""
    try:
        catalogue = read_catalogue("export", lambda: csv_bytes(rows), Columns(), Columns())
    except TableError:
        return False
    table = catalogue.table
    found = replace(catalogue.columns, date=catalogue.columns.words)
    guessed = {role: folded(title) for role, title in vars(found).items() if title}
    if guessed != {role: folded(rows[0][at]) for at, role in roles.items()}:
        return False
    return [table.header, *(list(cells.values()) for _, cells in table.rows)] == rows


def catalogue_rows(
    listing: Listing,
    positions: Positions | None = None,
    *,
    with_hidden: bool = True,
    groups: Sequence[Group] = (),
) -> list[list[str]]:
    """Return a header, a row for each sample, and one for each record without an image.

    The rows import again unchanged. Where that takes it, the titles are marked with their roles.
    Any `groups` add two columns at the end, which an import passes over.
    """
    collection = listing.collection
    if not with_hidden:
        visible = [name for name in collection.fields if not listing.setting(name).hidden]
        collection = replace(collection, fields=tuple(visible))
    if positions is None:
        order = {id: place for place, id in enumerate(listing.records)}
        items = sorted(listing.items, key=lambda item: order[item.record.id])
    else:
        items = [listing.items[at] for at in positions]

    group_titles = GROUP_TITLES if groups else ()
    of_group = {m.id: [group.name, m.decided_by] for group in groups for m in group.members}
    rows = [[*_titles(collection), *group_titles]]
    for record, sample in items:
        images = [(sample.file, sample.view)] if sample else []
        if sample is None or sample is listing.samples_of[record.id][-1]:
            images += listing.unmet_claims(record)
        cells = [record.fields.get(name, "") for name in collection.fields]
        cells += of_group.get(record.id, [""] * len(group_titles))
        for file, view in images or [("", "")]:
            rows.append([record.id, file, view, *cells])

    roles = _roles(collection)
    if not _reads_back(rows, roles):
        for at, role in roles.items():
            rows[0][at] = marks.marked(rows[0][at], role)
    return rows


def whole_catalogue(ctx: Context, listing: Listing) -> list[list[str]]:
    """Return the rows of an export: every field, and the saved groups that this person may see."""
    return catalogue_rows(listing, groups=saved_groups.groups(ctx, listing))


def vectors_parquet(space: Space) -> bytes:
    """Return a Parquet file with each sample's id, file, view and vector."""
    samples = space.listing.samples
    vectors = space.vectors
    columns = {
        "id": [sample.record for sample in samples],
        "file": [sample.file for sample in samples],
        "view": [sample.view for sample in samples],
        "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
    }
    about = {
        "method": space.choice.name,
        "fingerprint": fingerprint(space.method),
        "simulated": str(space.listing.collection.simulated).lower(),
    }
    file = io.BytesIO()
    pq.write_table(pa.table(columns, metadata=about), file)
    return file.getvalue()
