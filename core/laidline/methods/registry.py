"""The methods by name. Nothing heavy is imported until a method is built."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from laidline.methods import weights_file
from laidline.methods.base import Method, Weights

FITTED = Path(__file__).with_name("fitted")
DEFAULT = "relief"
SIMULATED_NOTE = "Fitted on simulations, not yet checked on your papers."


@dataclass(frozen=True)
class Kind:
    """`where` is the class, under `laidline.methods`."""

    where: str
    about: str
    shipped: bool = False
    """Comes with weights that were fitted on simulated papers."""
    slow: bool = False
    fits_itself: bool = False
    """Is fitted to a collection on first use, and then kept."""


KINDS = {
    "relief": Kind("relief:Relief", "Relief at five scales and six angles.", shipped=True),
    "triplet": Kind("triplet:Triplet", "The network of Lackey, Grootveld and Klein.", shipped=True),
}


@cache
def built_in(name: str) -> Weights:
    if KINDS[name].shipped:
        return weights_file.loads((FITTED / f"{name}.safetensors").read_bytes())[0]
    return Weights(name)


def build(weights: Weights) -> Method:
    method: Method = pkgutil.resolve_name(f"laidline.methods.{KINDS[weights.kind].where}")(weights)
    return method
