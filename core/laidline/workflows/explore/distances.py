"""Write the whole matrix of distances."""

import codecs
import math
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from laidline.errors import LaidlineError
from laidline.methods.base import Distances, Vectors
from laidline.progress import Progress, silent
from laidline.tables.write import csv_bytes
from laidline.workflows.measuring.panels import Panel

SUFFIXES = (".csv", ".npz", ".mat")
MAX_ITEMS = 15_000
"""The matrix then takes 1.8 GB, near the most that a .mat file holds."""
_BLOCK = 128


def _rows(panel: Panel, progress: Progress) -> Iterator[Distances]:
    """Yield each unit's distances to all, computed a block at a time."""
    for start in range(0, len(panel), _BLOCK):
        end = min(start + _BLOCK, len(panel))
        yield from panel.block(np.arange(start, end))
        progress("Comparing", end, len(panel))


def _write_csv(panel: Panel, file: BinaryIO, progress: Progress) -> None:
    labels = [unit.record.id for unit in panel.units]
    if len(set(labels)) < len(labels):
        labels = [unit.file for unit in panel.units]
    file.write(csv_bytes([["id", *labels]]))
    for label, row in zip(labels, _rows(panel, progress), strict=True):
        cells = [None if math.isnan(distance) else distance for distance in row.tolist()]
        file.write(csv_bytes([[label, *cells]]).removeprefix(codecs.BOM_UTF8))


def write_distances(panel: Panel, suffix: str, file: BinaryIO, progress: Progress = silent) -> None:
    """Write all of a panel's distances, in the format that one of `SUFFIXES` names.

    An .npz or .mat file holds the matrix `D`, the names `fnames`, and for single images their
    vectors `f`.
    """
    if len(panel) > MAX_ITEMS:
        raise LaidlineError(
            f"A matrix is limited to {MAX_ITEMS:,} samples. Export the vectors instead."
        )
    if suffix == ".csv":
        _write_csv(panel, file, progress)
        return
    matrix = np.fromiter(_rows(panel, progress), np.dtype((np.float64, (len(panel),))), len(panel))
    ids = [unit.record.id for unit in panel.units]
    names = ids
    vectors: dict[str, Vectors] = {}
    if not panel.by_record:
        names = [unit.file for unit in panel.units]
        vectors["f"] = panel.texture.points.vectors
    if suffix == ".npz":
        np.savez(
            file, allow_pickle=False, D=matrix, ids=np.array(ids), fnames=np.array(names), **vectors
        )
    else:
        from scipy.io import savemat

        savemat(file, {"D": matrix, "fnames": np.array(names, object), **vectors}, oned_as="column")
