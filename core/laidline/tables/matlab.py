"""Read a square matrix and its labels from a MATLAB file, as the authors' scripts write it.

One wrong byte can crash SciPy's reader, and with it the dashboard. So the reading is done by this
module in a process of its own, which is given the file and answers with arrays.
"""

import io
import subprocess
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laidline.cache import derived
from laidline.domain.arrays import Floats
from laidline.domain.text import tidy
from laidline.errors import TableError

SIGNATURE = b"MATLAB"
_MATRIX = "D"
_LABELS = "fnames"
_TIME_LIMIT_S = 60


def _label(value: Any) -> str:
    """Return the text in a cell, a struct with a name, or a number, however deeply it is nested."""
    while isinstance(value, np.ndarray | np.void):
        value = value["name"] if value.dtype.names else value.ravel()[0]
    if isinstance(value, float):
        return f"{value:.15g}"
    return tidy(str(value))


def _read(data: bytes, max_side: int) -> dict[str, Any]:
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
    arrays: dict[str, Any] = {"values": np.asarray(held[name], np.float64)}
    if _LABELS in held:
        arrays["labels"] = [_label(value) for value in held[_LABELS].ravel()]
    return arrays


def _answer(max_side: int) -> None:
    """Read a file from standard input, and write what it holds, or why it is refused, as .npz."""
    warnings.filterwarnings("error", "Unreadable variable")  # of which SciPy only warns
    try:
        arrays = _read(sys.stdin.buffer.read(), max_side)
    except TableError as error:
        arrays = {"refusal": error.cause}
    file = io.BytesIO()
    np.savez(file, **arrays)
    sys.stdout.buffer.write(file.getvalue())


@derived
def _read_apart(data: NDArray[np.uint8], max_side: int) -> dict[str, NDArray[Any]]:
    command = [sys.executable, "-P", "-m", __name__, str(max_side)]
    try:
        child = subprocess.run(
            command, input=data.tobytes(), capture_output=True, check=True, timeout=_TIME_LIMIT_S
        )
    except subprocess.SubprocessError as error:
        raise TableError(
            "the .mat file cannot be read. It is damaged, or in MATLAB's newest format. "
            "Save it again with -v7."
        ) from error
    return dict(np.load(io.BytesIO(child.stdout)))


def read_matlab(data: bytes, max_side: int) -> tuple[Floats, list[str] | None]:
    """Return the (n, n) values, with NaN where one is missing, and the n labels if it has any."""
    arrays = _read_apart(np.frombuffer(data, np.uint8), max_side)
    if "refusal" in arrays:
        raise TableError(str(arrays["refusal"]))
    values = arrays["values"]
    labels = arrays["labels"].tolist() if "labels" in arrays else None
    if labels is not None and len(labels) != len(values):
        raise TableError(f"{_LABELS} has {len(labels)} names, and the matrix {len(values)} rows.")
    return np.where(np.isfinite(values), values, np.nan), labels


if __name__ == "__main__":
    _answer(max_side=int(sys.argv[1]))
