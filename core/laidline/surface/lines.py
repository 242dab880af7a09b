"""Find the laid and chain lines of a whole sheet, or the rulings of a microscope's window.

The paper is cut into tiles, over which real lines are still straight. A window is one tile.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from laidline.domain.arrays import Grey, Mask, Positions
from laidline.domain.lines import Lines
from laidline.domain.surface import Ruling, Segment
from laidline.surface.chains import Places, find_chain_lines
from laidline.surface.grey import LEAST_SIDE_PX, contrast_of, reduced, reduction
from laidline.surface.rulings import find_rulings, tile_by_tile
from laidline.surface.spectrum import Spectrum

_FINEST_UM = 160.0
_BROADEST_ON_A_SHEET_UM = 4000.0
"""Broader lines are writing, or the shadows beside chain lines."""
_LEAST_CYCLES = 2.6
"""With fewer across a tile, a wave cannot be told from uneven light."""
_HIGHEST_CYCLES_A_PX = 0.45
_TILE_UM = 25_000.0
"""It holds about twenty laid lines. Over more, real ones wander out of step."""
_LEAST_PAPER_IN_A_TILE = 0.97
"""As a share of the best tile's, so that a narrow strip still has one."""
_MOST_TILE_PIXELS = 700_000
"""More of a sheet takes longer, and changes nothing that is shown."""
_FEWEST_TILES_FOR_A_RANGE = 5
_STROKES_A_TILE = 3


def _tile_corners(paper: Mask, shape: tuple[int, int]) -> Positions:
    """Return the (top, left) of tiles that lie on the paper, spread evenly over it.

    The one nearest the middle comes first.
    """
    tops, lefts = (
        np.linspace(0, whole - side, round(2 * (whole - side) / side) + 1).astype(np.intp)
        for whole, side in zip(paper.shape, shape, strict=True)
    )
    corners = np.stack(np.meshgrid(tops, lefts, indexing="ij"), axis=-1).reshape(-1, 2)
    shares = sliding_window_view(paper, shape)[*corners.T, ::4, ::4].mean(axis=(1, 2))
    corners = corners[shares >= _LEAST_PAPER_IN_A_TILE * shares.max()]
    count = min(len(corners), math.ceil(_MOST_TILE_PIXELS / math.prod(shape)))
    corners = corners[np.linspace(0, len(corners) - 1, count).astype(np.intp)]
    from_middle = np.abs(2 * corners + shape - paper.shape).sum(axis=1)
    return np.asarray(corners[np.argsort(from_middle, kind="stable")])


def _strokes(ruling: Ruling, middle: complex) -> list[Segment]:
    """Return a few strokes on the dark lines around a tile's middle, which is across + down·i."""
    along = np.exp(-1j * math.radians(ruling.degrees))
    numbers = np.arange(_STROKES_A_TILE) - _STROKES_A_TILE // 2
    middles = middle - 1j * along * (ruling.offset_px + numbers * ruling.spacing_px)
    half = along * ruling.spacing_px * _STROKES_A_TILE
    return _segments(middles[:, None] + [-half, half])


def _seen_from(ruling: Ruling, shift: complex) -> Ruling:
    """Return a ruling with its offset taken from a place that lies `shift` from the present one."""
    normal = -1j * np.exp(-1j * math.radians(ruling.degrees))
    offset_px = ruling.offset_px - (shift / normal).real
    return replace(ruling, offset_px=math.remainder(offset_px, ruling.spacing_px))


def _segments(ends: Places) -> list[Segment]:
    return [(a.real, a.imag, b.real, b.imag) for a, b in ends.tolist()]


def _laid_lines(grey: Grey, paper: Mask, um_per_px: float) -> Lines:
    none = Lines(um_per_px=um_per_px, rulings=[], laid_strokes=[], chain_lines=[])
    side = max(round(_TILE_UM / um_per_px), LEAST_SIDE_PX)
    shape = (min(side, grey.shape[0]), min(side, grey.shape[1]))
    broadest_um = math.inf if shape == grey.shape else _BROADEST_ON_A_SHEET_UM
    lowest = max(_LEAST_CYCLES / min(shape), um_per_px / broadest_um)
    highest = min(um_per_px / _FINEST_UM, _HIGHEST_CYCLES_A_PX)
    if highest < 2 * lowest:
        return none
    corners = _tile_corners(paper, shape)
    tiles = contrast_of(sliding_window_view(grey, shape)[*corners.T])
    if not tiles.any():
        return none
    spectrum = Spectrum(tiles, lowest, highest)
    separate_tiles = float(np.clip(paper.sum() / math.prod(shape), 1, len(tiles)))
    rulings = find_rulings(spectrum, separate_tiles)
    if not rulings:
        return none

    by_tile = tile_by_tile(spectrum, rulings[0])
    if len(by_tile) >= _FEWEST_TILES_FOR_A_RANGE:
        low, high = np.percentile([each.spacing_px for each in by_tile.values()], [10, 90])
        rulings[0] = replace(rulings[0], spacing_range_px=(float(low), float(high)))
    middles = (corners + np.divide(shape, 2)) @ [1j, 1]
    strokes = [line for tile, own in by_tile.items() for line in _strokes(own, middles[tile])]
    to_middle = complex(*grey.shape[::-1]) / 2 - middles[0]
    rulings = [_seen_from(ruling, to_middle) for ruling in rulings]
    return replace(none, rulings=rulings, laid_strokes=strokes)


def find_lines(grey: Grey, paper: Mask, um_per_px: float) -> Lines:
    """Return the lines on the paper of a (rows, columns) image, positive or negative."""
    factor = reduction(grey, um_per_px, _FINEST_UM / 3)
    small_paper = reduced(paper.astype(np.float32), factor) > 0.5
    lines = _laid_lines(reduced(grey, factor), small_paper, um_per_px * factor).enlarged(factor)
    if not lines.rulings:
        return lines
    ends = find_chain_lines(grey, paper, um_per_px, lines.rulings[0].degrees)
    return lines.with_chain_lines(_segments(ends))
