"""The methods by name. Nothing heavy is imported until a method is built."""

import pkgutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from laidline.cache import derived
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
    largest: int = 20_000
    """The most items of which a page compares all pairs while the user waits."""
    listed: bool = True
    """False for a kind that exists only as models."""
    fits_itself: bool = False
    """Is fitted to a collection on first use, and then kept."""


KINDS = {
    "relief": Kind("relief:from_weights", "Relief at five scales and six angles.", shipped=True),
    "triplet": Kind("triplet:Triplet", "The network of Lackey, Grootveld and Klein.", shipped=True),
    "lri": Kind("lri:Lri", "Local radius index: how far apart edges lie.", largest=1500),
    "hwt": Kind("hwt:Hwt", "Hyperbolic wavelets: energy by scale, down and across."),
    "pasfa": Kind("pasfa:Pasfa", "Area-scale analysis: roughness at eight scales."),
    "gabor": Kind("gabor:Gabor", "Gabor filters: contrast by scale and angle."),
    "lbp": Kind("lbp:Lbp", "Local binary patterns. Ignores the sheet's orientation.", largest=5000),
    "pcanet": Kind(
        "pcanet:PcaNet",
        "Filters learned from this collection.",
        largest=800,
        slow=True,
        fits_itself=True,
    ),
    "cnn": Kind(
        "cnn:Cnn",
        "DINOv2, a general vision network. Downloads 88 MB on first use.",
        largest=4000,
        slow=True,
    ),
    "combined": Kind(
        "combined:Combined", "Relief and cnn together.", largest=4000, slow=True, fits_itself=True
    ),
    "perceived": Kind("perceived:Perceived", "Learned from judgements.", largest=500, listed=False),
}


@cache
def built_in(name: str) -> Weights:
    if KINDS[name].shipped:
        return weights_file.loads((FITTED / f"{name}.safetensors").read_bytes())[0]
    return Weights(name)


@derived
def build(weights: Weights) -> Method:
    """Return the method that these weights belong to. Equal weights give one object."""
    method: Method = pkgutil.resolve_name(f"laidline.methods.{KINDS[weights.kind].where}")(weights)
    return method
