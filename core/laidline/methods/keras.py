"""Read the Keras weights that Lackey, Grootveld and Klein publish."""

import io

import h5py
import numpy as np

from laidline.errors import LaidlineError
from laidline.methods.base import Weights

SIGNATURE = b"\x89HDF"
_LAYERS = {
    (5, 5, 1, 16): "convolutions.0",
    (5, 5, 16, 32): "convolutions.1",
    (5, 5, 32, 64): "convolutions.2",
    (3, 3, 64, 128): "convolutions.3",
    (2048, 16): "dense",
}


def read_keras(data: bytes) -> Weights:
    """Layers are known by their shapes, since Keras numbers their names anew at every run."""
    arrays = {}

    def visit(name: str, node: h5py.HLObject) -> None:
        if not name.endswith("kernel:0") or "optimizer" in name:
            return
        layer, bias = _LAYERS[node.shape], node.parent["bias:0"]
        if node.external or bias.external or bias.shape != node.shape[-1:]:
            raise KeyError(name)
        kernel = np.asarray(node, np.float32)
        arrays[f"{layer}.weight"] = (
            kernel.transpose(3, 2, 0, 1) if kernel.ndim == 4 else kernel.T
        ).copy()
        arrays[f"{layer}.bias"] = np.asarray(bias, np.float32)

    try:
        with h5py.File(io.BytesIO(data)) as file:
            file.visititems(visit)
    except (OSError, KeyError, RuntimeError):
        arrays.clear()
    if len(arrays) != 2 * len(_LAYERS):
        raise LaidlineError("the file is damaged, or does not hold the paper's network.")
    return Weights("triplet", arrays, {"flat_fielded": False})
