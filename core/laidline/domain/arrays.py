"""The names of the kinds of array that many parts of Laidline share."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

Grey: TypeAlias = NDArray[np.float32]
"""An image as (rows, columns), or a stack of those. A photograph runs from 0 for black to 1."""

Mask: TypeAlias = NDArray[np.bool_]
"""True for each item or pixel that is meant."""

Positions: TypeAlias = NDArray[np.intp]
"""The numbers of the items that are meant, counted from 0."""
