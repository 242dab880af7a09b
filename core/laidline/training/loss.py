"""The triplet loss, on squared distances between unit vectors."""

import torch
from torch import Tensor

MARGIN = 0.5


def triplet_loss(anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """The paper's loss: the mean over the given triplets."""
    near, far = (anchor - positive).square().sum(1), (anchor - negative).square().sum(1)
    return (near - far + MARGIN).relu().mean()


def all_triplets_loss(vectors: Tensor) -> Tensor:
    """The mean over every valid triplet whose loss is above zero, for (papers, tiles, length)."""
    papers, tiles, _ = vectors.shape
    squared = 2 - 2 * torch.einsum("pad,qnd->paqn", vectors, vectors)
    near = 2 - 2 * vectors @ vectors.mT
    other_tile = 1 - torch.eye(tiles, device=vectors.device)[None, :, :, None, None]
    other_paper = 1 - torch.eye(papers, device=vectors.device)[:, None, None, :, None]
    losses = (
        (near[..., None, None] - squared[:, :, None] + MARGIN).relu() * other_tile * other_paper
    )
    return losses.sum() / (losses > 0).sum().clamp_min(1)
