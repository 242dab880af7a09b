"""Compare the surface texture of historic papers. For notebooks, see `Collection`."""

import os
import pkgutil
from typing import TYPE_CHECKING

from laidline.errors import LaidlineError

if TYPE_CHECKING:
    from laidline.api import Collection

__all__ = ["Collection", "LaidlineError"]

# Read when PyTorch loads: an operation that Apple's GPU lacks then runs on the CPU.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")


def __getattr__(name: str) -> object:
    """The interface loads on first use, so that the command line starts quickly."""
    if name == "Collection":
        return pkgutil.resolve_name("laidline.api:Collection")
    raise AttributeError(f"module 'laidline' has no attribute {name!r}")
