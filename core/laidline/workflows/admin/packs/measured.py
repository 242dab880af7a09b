"""What was measured on whole frames, which a pack carries in place of more of the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from laidline.domain.listing import Listing
from laidline.domain.records import Sample
from laidline.methods.base import Method, Vectors, fingerprint, measured_parts, reads_area
from laidline.methods.versions import turned_parts
from laidline.progress import Progress
from laidline.store import vectors
from laidline.workflows.admin.packs import container
from laidline.workflows.collections.adding.editions.description import Description
from laidline.workflows.context import Context
from laidline.workflows.identify import calibration
from laidline.workflows.measuring import areas, methods, spaces, twins
from laidline.workflows.measuring.vectors import matrix_of

_LENGTHS = {"relief": 222, "cnn": 1152}
"""Of the vectors of each kind of method that reads areas."""
_ROWS = " rows"


def _methods(ctx: Context, listing: Listing, progress: Progress) -> list[Method]:
    """Measure what a search by the default method needs of the frames, and return its parts."""
    matrix_of(ctx, listing, twins.finder(), progress)
    parts = [twins.finder()]
    collection = listing.collection
    default = methods.method_for(ctx, methods.choice(ctx, None, collection), collection.key)
    if default and any(map(reads_area, measured_parts(default))):
        calibration.prepare(ctx, spaces.space(ctx, collection.name, None, progress), progress)
        parts += filter(reads_area, [*measured_parts(default), *turned_parts(default)])
    return [part for part in parts if areas.is_known(listing, part)]


def to_pack(
    ctx: Context, listing: Listing, samples: Sequence[Sample], progress: Progress
) -> tuple[list[str], bytes]:
    """Return the fingerprints and the file of what was measured on these samples' areas."""
    arrays: dict[str, np.ndarray] = {}
    names = list(dict.fromkeys(map(fingerprint, _methods(ctx, listing, progress))))
    for name in names:
        known = vectors.windows(ctx.workspace, name)
        own = [sample for sample in samples if sample.area in known]
        if own:
            arrays[name] = vectors.load(ctx.workspace, name, [each.area or "" for each in own])
            arrays[name + _ROWS] = np.array([listing.position(each.key) for each in own], np.int64)
    return names, safetensors.save(arrays)


@dataclass(frozen=True, eq=False)
class Measured:
    """One method's vectors, with the keys of their areas."""

    fingerprint: str
    keys: list[str]
    rows: Vectors


def in_pack(reader: container.Reader, description: Description) -> list[Measured]:
    """Return the vectors that a pack carries. Raises `ValueError` for any that cannot be right."""
    if not description.measured:
        return []
    try:
        arrays = safetensors.load(reader.read(container.MEASURED))
    except SafetensorError as error:
        raise ValueError("the vectors cannot be read") from error
    keys = {place: image.area for place, image in enumerate(description.images) if image.area}
    found = []
    for name in arrays.keys() & description.measured:
        rows = arrays[name]
        own = [keys[place] for place in arrays[name + _ROWS].ravel().tolist()]
        has_shape = rows.shape == (len(own), _LENGTHS[name.partition("-")[0]])
        if not (has_shape and rows.dtype == np.float32 and np.isfinite(rows).all()):
            raise ValueError("these are not vectors")
        unique, firsts = np.unique(own, return_index=True)
        found.append(Measured(name, unique.tolist(), rows[firsts]))
    return found


def keep(ctx: Context, found: Sequence[Measured]) -> None:
    """Store a pack's vectors, under keys that belong to its series alone."""
    for each in found:
        with ctx.workspace.writing() as db:
            vectors.save(db, each.fingerprint, each.keys, each.rows)
