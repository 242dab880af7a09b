"""Write a collection's catalogue and vectors in forms that other programs read."""

import io

import pyarrow as pa
import pyarrow.parquet as pq

from laidline.domain.listing import Listing
from laidline.domain.positions import Positions
from laidline.domain.text import find
from laidline.methods.base import fingerprint
from laidline.tables.catalogue import COMPUTED
from laidline.workflows.measuring.spaces import Space


def catalogue_rows(listing: Listing, positions: Positions | None = None) -> list[list[str]]:
    """One row a sample, and one for each record without an image. They import again unchanged."""
    collection = listing.collection
    if positions is None:
        order = {id: place for place, id in enumerate(listing.records)}
        items = sorted(listing.items, key=lambda item: order[item.record.id])
    else:
        items = [listing.items[at] for at in positions]

    def title(part: str) -> str:  # a field may have taken the plain name
        taken = find(part, collection.fields)
        return (getattr(collection.columns, part) or f"{part} (Laidline)") if taken else part

    fields = [name + COMPUTED * (name in collection.computed) for name in collection.fields]
    rows = [[title("id"), title("file"), title("view"), *fields]]
    for record, sample in items:
        places = [(sample.file, sample.view)] if sample else []
        if not sample or sample is listing.samples_of[record.id][-1]:
            places += listing.unmet_claims(record)
        cells = [record.fields.get(name, "") for name in collection.fields]
        rows += [[record.id, file, view, *cells] for file, view in places or [("", "")]]
    return rows


def vectors_parquet(space: Space) -> bytes:
    samples, vectors = space.listing.samples, space.vectors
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
