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
    """Return the network in an HDF5 file. Layers are known by shape, since their names vary."""
    arrays = {}

    def visit(name: str, node: h5py.HLObject) -> None:
        if not name.endswith("kernel:0") or "optimizer" in name:
            return
        layer = _LAYERS[node.shape]
        bias = node.parent["bias:0"]
        if node.external or bias.external or bias.shape != node.shape[-1:]:
            raise KeyError(name)
        kernel = np.asarray(node, np.float32)
        # Keras has (height, width, in, out), and PyTorch (out, in, height, width).
        order = (3, 2, 0, 1) if kernel.ndim == 4 else (1, 0)
        arrays[f"{layer}.weight"] = kernel.transpose(order).copy()
        arrays[f"{layer}.bias"] = np.asarray(bias, np.float32)

    try:
        with h5py.File(io.BytesIO(data)) as file:
            file.visititems(visit)
    except (OSError, KeyError, RuntimeError):
        arrays.clear()
    if len(arrays) != 2 * len(_LAYERS):
        raise LaidlineError("the file is damaged, or does not hold the paper's network.")
    return Weights("triplet", arrays, {"flat_fielded": False})
