"""Weights as a safetensors file: arrays and JSON, so that loading one runs no code."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from laidline.errors import LaidlineError
from laidline.methods.base import Weights

_ABOUT = "laidline.json"


def dumps(weights: Weights, card: Mapping[str, Any]) -> bytes:
    """Return the file. `card` says what the weights were fitted on, how, and with what result."""
    about = json.dumps({"kind": weights.kind, "settings": weights.settings, "card": card})
    arrays: dict[str, Any] = {name: np.ascontiguousarray(a) for name, a in weights.arrays.items()}
    return safetensors.save({**arrays, _ABOUT: np.frombuffer(about.encode(), np.uint8)})


def loads(data: bytes) -> tuple[Weights, dict[str, Any]]:
    """Return the weights and the card in a file, or raise `LaidlineError`."""
    try:
        arrays = safetensors.load(data)
        about = json.loads(arrays.pop(_ABOUT).tobytes())
        return Weights(str(about["kind"]), arrays, dict(about["settings"])), dict(about["card"])
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise LaidlineError("the file is not a whole Laidline model.") from error
