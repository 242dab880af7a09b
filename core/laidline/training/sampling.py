"""Random tiles, cut and jittered on the device that holds the images."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from laidline.methods.smoothing import TILE
from laidline.methods.tensors import blurred


@dataclass(frozen=True)
class Jitter:
    """The most that a tile may differ from its image, as another capture of the sheet would."""

    log_zoom: float = 0.15
    radians: float = 0.08
    log_contrast: float = 0.25
    blur: float = 0.6
    noise: float = 0.008


class Members:
    """Draws images by label. Labels run from 0 with no gaps."""

    def __init__(self, labels: Tensor) -> None:
        self._order = labels.argsort(stable=True)
        self._counts = labels.bincount()
        self._starts = self._counts.cumsum(0) - self._counts

    def __len__(self) -> int:
        return len(self._counts)

    def nth(self, labels: Tensor, numbers: Tensor) -> Tensor:
        return self._order[self._starts[labels] + numbers % self._counts[labels]]

    def draw(self, labels: Tensor, generator: torch.Generator) -> Tensor:
        return self.nth(labels, integers(2**30, labels.shape, generator))


def integers(below: int, shape: Sequence[int], generator: torch.Generator) -> Tensor:
    return torch.randint(below, tuple(shape), generator=generator, device=generator.device)


def squares(images: Tensor, chosen: Tensor, corners: Tensor, side: int) -> Tensor:
    """One square from each chosen image. `corners` holds the tops, then the lefts."""
    return images.unfold(1, side, 1).unfold(2, side, 1)[chosen, corners[0], corners[1]].float()


def jittered(
    contrast: Tensor, chosen: Tensor, jitter: Jitter, generator: torch.Generator
) -> Tensor:
    """One tile from each chosen flat-fielded image."""
    side, device = TILE * 5 // 4, contrast.device
    corners = integers(contrast.shape[-1] - side + 1, (2, len(chosen)), generator)
    patches = squares(contrast, chosen, corners, side)
    draws = torch.rand((5, len(chosen)), generator=generator, device=device)
    zoom, angle, gain, blur, noise = 2 * draws - 1
    size = torch.exp(zoom * jitter.log_zoom) * TILE / side
    cos, sin = size * torch.cos(angle * jitter.radians), size * torch.sin(angle * jitter.radians)
    warp = torch.stack([cos, -sin, 0 * cos, sin, cos, 0 * cos], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(warp, [len(chosen), 1, TILE, TILE], align_corners=False)
    tiles = functional.grid_sample(patches[:, None], grid, "bicubic", "reflection", False)[:, 0]
    # Below zero this sharpens, which makes up for the softening of resampling.
    tiles = torch.lerp(tiles, blurred(tiles, 0.8), (blur * jitter.blur)[:, None, None])
    grain = torch.randn(tiles.shape, generator=generator, device=device)
    tiles = tiles * torch.exp(gain * jitter.log_contrast)[:, None, None]
    return torch.addcmul(tiles, grain, (noise.relu() * jitter.noise)[:, None, None])
