"""The references against which every distance in a collection is scaled."""

from dataclasses import dataclass

import numpy as np

from laidline.analysis import scaling
from laidline.analysis.sheets import Layout
from laidline.cache import Version, derived
from laidline.domain.positions import Mask, Positions
from laidline.methods.base import Method, Vectors
from laidline.methods.signature import same_capture

PAIRS = 8_000_000
"""Up to 2,800 images are all each other's neighbours. Of more, a share stands for the rest."""
LEAST_ANCHORS = 300
_BLOCK_PAIRS = 1_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Measured:
    """A collection's images under one method, apart from their fields. One row a sample."""

    version: Version
    method: Method
    vectors: Vectors
    signatures: Vectors
    layout: Layout

    @property
    def cache_key(self) -> object:
        """What the cache knows this snapshot by."""
        return self.version, self.method


@dataclass(frozen=True, eq=False)
class Anchors:
    """The samples that count as neighbours."""

    positions: Positions
    copies: Mask
    """For every sample, whether it was passed over as another export of an anchor."""


@derived
def anchors(measured: Measured) -> Anchors:
    """Choose whole records, by their signatures so that the draw is fair and mostly stays."""
    sheets = measured.layout.sheets
    most = max(PAIRS // len(sheets), LEAST_ANCHORS)
    firsts = np.searchsorted(sheets, sheets)
    lots = measured.signatures[firsts, :2].astype(np.int64) @ [1, 2**16]
    chosen = np.sort(np.argsort(lots, kind="stable")[:most])
    signatures = measured.signatures[chosen]
    repeated = np.tril(same_capture(signatures, signatures), -1).any(1)
    copies = np.zeros(len(sheets), bool)
    copies[chosen[repeated]] = True
    return Anchors(chosen[~repeated], copies)


def nearest_to(
    measured: Measured, vectors: Vectors, signatures: Vectors, own_records: Positions | int = -1
) -> scaling.Nearest:
    """Find each image's nearest records, leaving out its own record and copies of itself."""
    positions = anchors(measured).positions
    records = measured.layout.sheets[positions]
    anchor_vectors = measured.vectors[positions]
    anchor_signatures = measured.signatures[positions]
    own = np.broadcast_to(own_records, len(vectors))
    step = max(_BLOCK_PAIRS // len(positions), 1)
    found = []
    for start in range(0, len(vectors), step):
        rows = slice(start, start + step)
        distances = measured.method.distances(vectors[rows], anchor_vectors)
        left_out = same_capture(signatures[rows], anchor_signatures) | (own[rows, None] == records)
        distances[left_out] = np.inf
        found.append(scaling.nearest_records(distances, records))
    return scaling.Nearest(
        np.concatenate([each.records for each in found]),
        np.concatenate([each.distances for each in found]),
    )


@derived
def own_nearest(measured: Measured) -> scaling.Nearest:
    """Return the nearest other records of each of the collection's own samples."""
    return nearest_to(measured, measured.vectors, measured.signatures, measured.layout.sheets)


@derived
def own_radii(measured: Measured) -> scaling.Floats:
    """Return the radius of each of the collection's own samples."""
    return own_nearest(measured).radii()
