"""Random tiles, cut and jittered on the device that holds the images."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from laidline.methods.broad_tone import TILE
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
        """Return the nth image of each label, starting again where it has fewer."""
        return self._order[self._starts[labels] + numbers % self._counts[labels]]

    def draw(self, labels: Tensor, generator: torch.Generator) -> Tensor:
        """Return a random image of each label."""
        return self.nth(labels, integers(2**30, labels.shape, generator))


def integers(below: int, shape: Sequence[int], generator: torch.Generator) -> Tensor:
    """Return random integers from 0, on the generator's device."""
    return torch.randint(below, tuple(shape), generator=generator, device=generator.device)


def squares(images: Tensor, chosen: Tensor, corners: Tensor, side: int) -> Tensor:
    """Cut one square from each chosen image. `corners` holds the tops, then the lefts."""
    return images.unfold(1, side, 1).unfold(2, side, 1)[chosen, corners[0], corners[1]].float()


def jittered(
    contrast: Tensor, chosen: Tensor, jitter: Jitter, generator: torch.Generator
) -> Tensor:
    """Cut one random (64, 64) tile from each chosen flat-fielded image, and jitter it."""
    side = TILE * 5 // 4  # room to zoom and turn
    device = contrast.device
    corners = integers(contrast.shape[-1] - side + 1, (2, len(chosen)), generator)
    patches = squares(contrast, chosen, corners, side)
    draws = torch.rand((5, len(chosen)), generator=generator, device=device)
    zoom, angle, gain, blur, noise = 2 * draws - 1
    size = torch.exp(zoom * jitter.log_zoom) * TILE / side
    cos = size * torch.cos(angle * jitter.radians)
    sin = size * torch.sin(angle * jitter.radians)
    no_shift = torch.zeros_like(cos)
    warp = torch.stack([cos, -sin, no_shift, sin, cos, no_shift], dim=1).view(-1, 2, 3)
    grid = functional.affine_grid(warp, [len(chosen), 1, TILE, TILE], align_corners=False)
    tiles = functional.grid_sample(
        patches[:, None], grid, mode="bicubic", padding_mode="reflection", align_corners=False
    )[:, 0]
    # Below zero this sharpens, which makes up for the softening of resampling.
    tiles = torch.lerp(tiles, blurred(tiles, 0.8), (blur * jitter.blur)[:, None, None])
    grain = torch.randn(tiles.shape, generator=generator, device=device)
    tiles = tiles * torch.exp(gain * jitter.log_contrast)[:, None, None]
    return torch.addcmul(tiles, grain, (noise.relu() * jitter.noise)[:, None, None])
