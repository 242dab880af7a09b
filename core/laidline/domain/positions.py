"""The two ways to point at some of a collection's items."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]


Positions: TypeAlias = NDArray[np.intp]
