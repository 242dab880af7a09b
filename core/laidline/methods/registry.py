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
DOWNLOAD_MB = 88
"""The size of the network that `cnn` and `combined` download on first use."""


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A way to compare textures."""

    builder: str
    """What makes the method from its weights, as `module:name` under `laidline.methods`."""
    purpose: str
    """What it is for, in two or three words that fit a narrow picker."""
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
    scaled: bool = False
    """A distance is judged against the neighbourhoods of its ends, and not shown as published."""
    ignores_marks: bool = False
    """Any other method takes ink or a scale bar for texture."""


KINDS = {
    "relief": Kind(
        builder="relief:from_weights",
        purpose="Everyday search",
        about="The pattern of the surface's relief, from fine to coarse. The usual choice.",
        shipped=True,
        scaled=True,
        ignores_marks=True,
    ),
    "triplet": Kind(
        builder="triplet:Triplet",
        purpose="Second opinion",
        about="The neural network of Lackey, Grootveld and Klein (2020).",
        shipped=True,
    ),
    "lri": Kind(
        builder="lri:Lri",
        purpose="Edge spacing",
        about="How far apart the edges in the texture lie (local radius index).",
        largest=1500,
    ),
    "hwt": Kind(
        builder="hwt:Hwt",
        purpose="Coarseness",
        about="How coarse the texture is, down and across (hyperbolic wavelets).",
    ),
    "pasfa": Kind(
        builder="pasfa:Pasfa",
        purpose="Roughness",
        about="How rough the surface is, at eight scales (area-scale analysis).",
    ),
    "gabor": Kind(
        builder="gabor:Gabor",
        purpose="Stripes and weave",
        about="The strength of stripes of each width and direction (Gabor filters).",
    ),
    "lbp": Kind(
        builder="lbp:Lbp",
        purpose="Finest grain",
        about="The smallest patterns of light and dark, whichever way the sheet lies (local binary "
        "patterns).",
        largest=5000,
    ),
    "pcanet": Kind(
        builder="pcanet:PcaNet",
        purpose="Own patterns",
        about="Small patterns that it learns from this collection (PCANet).",
        largest=800,
        slow=True,
        fits_itself=True,
    ),
    "cnn": Kind(
        builder="cnn:Cnn",
        purpose="General look",
        about="A general image-recognition network (DINOv2). "
        f"Downloads {DOWNLOAD_MB} MB on first use.",
        largest=4000,
        slow=True,
    ),
    "combined": Kind(
        builder="combined:Combined",
        purpose="Thorough search",
        about="Relief and an image-recognition network together. "
        f"Downloads {DOWNLOAD_MB} MB on first use.",
        largest=4000,
        slow=True,
        fits_itself=True,
        scaled=True,
        ignores_marks=True,
    ),
    "perceived": Kind(
        builder="perceived:Perceived",
        purpose="As judges see it",
        about="Learned from judgements.",
        largest=500,
        listed=False,
    ),
}


def label(name: str) -> str:
    """Return a method as people read it: what it is for, then its name. A model has only a name."""
    return f"{KINDS[name].purpose} ({name})" if name in KINDS else name


@cache
def built_in(name: str) -> Weights:
    """Return the weights that a method has before anything is fitted to a collection."""
    if not KINDS[name].shipped:
        return Weights(name)
    weights, _ = weights_file.loads((FITTED / f"{name}.safetensors").read_bytes())
    return weights


@derived
def build(weights: Weights) -> Method:
    """Return the method that these weights belong to. Equal weights give one object."""
    builder = pkgutil.resolve_name(f"laidline.methods.{KINDS[weights.kind].builder}")
    method: Method = builder(weights)
    return method
