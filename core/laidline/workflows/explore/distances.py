"""Write the whole matrix of distances."""

import codecs
from typing import BinaryIO

import numpy as np

from laidline.errors import LaidlineError
from laidline.progress import Progress, silent
from laidline.tables.write import csv_bytes
from laidline.workflows.measuring.panels import Panel

SUFFIXES = (".csv", ".npz", ".mat")
MAX_ITEMS = 15_000
"""The matrix then takes 1.8 GB, near the most that a .mat file holds."""
_BLOCK = 128


def write_distances(panel: Panel, suffix: str, file: BinaryIO, progress: Progress = silent) -> None:
    if len(panel) > MAX_ITEMS:
        raise LaidlineError(
            f"A matrix is limited to {MAX_ITEMS:,} samples. Export the vectors instead."
        )
    ids = [unit.record.id for unit in panel.units]
    files = [unit.samples[0].file for unit in panel.units]
    labels = ids if len(set(ids)) == len(ids) else files
    matrix = np.empty((0 if suffix == ".csv" else len(panel), len(panel)))
    if suffix == ".csv":
        file.write(csv_bytes([["id", *labels]]))
    for start in range(0, len(panel), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(panel)))
        block = panel.block(rows)
        if suffix == ".csv":
            cells = np.where(np.isnan(block), None, block).tolist()  # type: ignore[call-overload]
            lines = ([labels[at], *row] for at, row in zip(rows, cells, strict=True))
            file.write(csv_bytes(lines).removeprefix(codecs.BOM_UTF8))
        else:
            matrix[rows] = block
        progress("Comparing", int(rows[-1]) + 1, len(panel))
    names = ids if panel.by_record else files
    vectors = {} if panel.by_record else {"f": panel.vectors}
    if suffix == ".npz":
        np.savez(
            file, allow_pickle=False, D=matrix, ids=np.array(ids), fnames=np.array(names), **vectors
        )
    elif suffix == ".mat":
        from scipy.io import savemat

        savemat(file, {"D": matrix, "fnames": np.array(names, object), **vectors}, oned_as="column")
