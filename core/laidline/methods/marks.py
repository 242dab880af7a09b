"""Find ink, pencil and dirt in a window, so that they are not taken for texture."""

import torch
from torch import Tensor
from torch.nn import functional

from laidline.methods.tensors import blurred, flat_field, tiles

DARKER_BY = 0.35
SPREADS = 6.5
"""A mark is darker than its surroundings by both of these: a share, and robust deviations."""
TILE_SHARE = 0.008
MOST_TILES = 0.7
"""What is in more of the tiles than this is the paper's own pattern."""


def find_marks(images: Tensor) -> tuple[Tensor, Tensor]:
    """The marked pixels (n, side, side), and the tiles that hold them (n, tiles)."""
    contrast = flat_field(images)
    some = contrast[:, ::2, ::2].flatten(1)
    middle = some.median(1, keepdim=True).values
    spread = 1.48 * (some - middle).abs().median(1, keepdim=True).values
    pixels = contrast < (middle - (SPREADS * spread).clamp_min(DARKER_BY))[..., None]
    marked = tiles(pixels.float()).mean((2, 3)) > TILE_SHARE
    marked &= marked.float().mean(1, keepdim=True) < MOST_TILES
    return pixels & marked.any(1)[:, None, None], marked


def painted_out(images: Tensor, pixels: Tensor) -> Tensor:
    """Marks take the tone around them, or they would ring into the tiles next door."""
    if not pixels.any():
        return images
    clear = 1 - functional.max_pool2d(pixels[:, None].float(), 5, 1, 2)[:, 0]
    around = blurred(images * clear, 8) / blurred(clear, 8).clamp_min(1e-9)
    return torch.where(clear > 0, images, around)
