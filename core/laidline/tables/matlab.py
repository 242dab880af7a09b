"""Read a square matrix and its labels from a MATLAB file, as the authors' scripts write it."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.domain.text import tidy
from laidline.errors import TableError

SIGNATURE = b"MATLAB"
_MATRIX = "D"
_LABELS = "fnames"


def _label(value: Any) -> str:
    """Return the text in a cell, a struct with a name, or a number, however deeply it is nested."""
    while isinstance(value, np.ndarray | np.void):
        value = value["name"] if value.dtype.names else value.ravel()[0]
    if isinstance(value, float):
        return f"{value:.15g}"
    return tidy(str(value))


def _read(data: bytes, max_side: int) -> tuple[NDArray[np.float64], list[str] | None]:
    from scipy.io import loadmat, whosmat

    sides = {
        name: shape[0]
        for name, shape, kind in whosmat(io.BytesIO(data))
        if kind not in ("cell", "char") and len(shape) == 2 and shape[0] == shape[1] > 1
    }
    if _MATRIX not in sides and len(sides) != 1:
        raise TableError(f"the file must hold one square matrix, or one that is called {_MATRIX}.")
    name = _MATRIX if _MATRIX in sides else next(iter(sides))
    if sides[name] > max_side:
        raise TableError(f"the matrix is over the limit of {max_side:,} samples.")
    held = loadmat(io.BytesIO(data), variable_names=[name, _LABELS])
    values = np.asarray(held[name], np.float64)
    if _LABELS not in held:
        return values, None
    return values, [_label(value) for value in held[_LABELS].ravel()]


def read_matlab(data: bytes, max_side: int) -> tuple[NDArray[np.float64], list[str] | None]:
    """Return the (n, n) values, with NaN where one is missing, and the n labels if there are any."""
    try:
        with warnings.catch_warnings(action="error"):  # SciPy only warns of an unreadable variable
            values, labels = _read(data, max_side)
    except TableError:
        raise
    except Exception as error:  # SciPy lets through whatever its parser or zlib happens to raise
        raise TableError(
            "the .mat file cannot be read. It is damaged, or in MATLAB's newest format. "
            "Save it again with -v7."
        ) from error
    if labels is not None and len(labels) != len(values):
        raise TableError(f"{_LABELS} has {len(labels)} names, and the matrix {len(values)} rows.")
    return np.where(np.isfinite(values), values, np.nan), labels
