"""Measures of the photograph, not of the paper. They are cached as a method's vectors are."""

from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from laidline.methods import metrics
from laidline.methods.base import Distances, Vectors, Weights, Windows
from laidline.methods.marks import find_marks, painted_out
from laidline.methods.tensors import blurred, flat_field, in_batches, reduced

_CPU = torch.device("cpu")


@cache
def _rings(side: int) -> list[Tensor]:
    """Where four octaves lie in a spectrum. Some 2,000 points of each are enough for a median."""
    radius = torch.hypot(torch.fft.fftfreq(side)[:, None], torch.fft.rfftfreq(side)).flatten()
    rings = [
        ((radius > top / 2) & (radius <= top)).nonzero()[:, 0] for top in (0.05, 0.1, 0.2, 0.4)
    ]
    return [ring[:: len(ring) // 2000 + 1] for ring in rings]


def _sharpness(contrast: Tensor) -> Tensor:
    """The steepest fall in log power from one octave to the next. Blur makes a cliff."""
    side = contrast.shape[-1]
    taper, rings = torch.hann_window(side), _rings(side)
    power = torch.view_as_real(torch.fft.rfft2(contrast * taper * taper[:, None])).square().sum(-1)
    levels = torch.stack(
        [(power.flatten(1)[:, ring].median(1).values + 1e-12).log() for ring in rings]
    )
    return levels.diff(dim=0).amin(0)


def _unevenness(images: Tensor) -> Tensor:
    """The spread of tone broader than laid lines, once the lamp's fall-off is taken out."""
    tone = (functional.adaptive_avg_pool2d(blurred(images, 22), 12) + 0.01).log().flatten(1)
    down, across = torch.cartesian_prod(*[torch.linspace(-1, 1, 12)] * 2).T
    basis = torch.linalg.qr(
        torch.stack([down**0, down, across, down**2, across**2, down * across], 1)
    )[0]
    return torch.std(tone - tone @ basis @ basis.T, dim=1)


def _measures(images: Tensor) -> Tensor:
    pixels, marked = find_marks(images)
    clear = painted_out(images, pixels)
    contrast = flat_field(clear)
    down, across = (
        (contrast[:, 2:] - contrast[:, :-2])[..., 1:-1],
        (contrast[..., 2:] - contrast[..., :-2])[:, 1:-1],
    )
    slopes = torch.stack([down**2 - across**2, 2 * down * across]).mean((2, 3))
    axis = slopes / ((down**2 + across**2).mean((1, 2)) + 1e-12)
    return torch.stack([_sharpness(contrast), marked.float().mean(1), _unevenness(clear), *axis], 1)


class CaptureMeasures:
    """Clipped share, sharpness, marked share, unevenness, and the shadows' axis as two numbers."""

    version = 1
    weights = Weights("capture")

    def describe(self, windows: Windows) -> Vectors:
        some = windows.pixels[:, :: windows.reduction, :: windows.reduction]
        clipped = ((some >= 65400) | (some <= 130)).mean((1, 2))
        return np.column_stack([clipped, in_batches(_measures, windows, _CPU, 4)]).astype(
            np.float32
        )

    def distances(self, a: Vectors, b: Vectors) -> Distances:
        return metrics.euclidean(a, b)


def marked_tiles(window: Windows) -> list[tuple[float, float, float]]:
    """Left, top and side of each tile that holds a mark, as shares of the window."""
    marked = find_marks(reduced(window, _CPU))[1][0]
    across = round(len(marked) ** 0.5)
    return [
        (n % across / across, n // across / across, 1 / across)
        for n in marked.nonzero()[:, 0].tolist()
    ]
