"""The triplet loss, on squared distances between unit vectors."""

import torch
from torch import Tensor

MARGIN = 0.5


def triplet_loss(anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """Return the paper's loss, the mean over triplets of (triplets, length) vectors."""
    near = (anchor - positive).square().sum(1)
    far = (anchor - negative).square().sum(1)
    return (near - far + MARGIN).relu().mean()


def all_triplets_loss(vectors: Tensor) -> Tensor:
    """Return the mean of every triplet's loss that is above zero, for (papers, tiles, length)."""
    papers, tiles, _ = vectors.shape
    # Between unit vectors, a squared distance is 2 less twice the dot product.
    far = 2 - 2 * torch.einsum("pad,qnd->paqn", vectors, vectors)
    near = 2 - 2 * vectors @ vectors.mT
    # The axes: the anchor's paper and tile, the positive's tile, the negative's paper and tile.
    same_tile = torch.eye(tiles, dtype=torch.bool, device=vectors.device)[None, :, :, None, None]
    same_paper = torch.eye(papers, dtype=torch.bool, device=vectors.device)[:, None, None, :, None]
    losses = (near[..., None, None] - far[:, :, None] + MARGIN).relu()
    losses = losses.masked_fill(same_tile | same_paper, 0)
    return losses.sum() / (losses > 0).sum().clamp_min(1)
