"""The fast recipe: flat-fielded, jittered tiles, and every triplet in each batch."""

import numpy as np
import torch
from torch import Tensor, nn

from laidline.methods.tensors import flat_field, reduced, tiles
from laidline.methods.triplet import Network, compressed
from laidline.training.loss import all_triplets_loss
from laidline.training.recipe import Data, embed, initialised, renumbered
from laidline.training.tile_sampler import Jitter, Members, jittered

PAPERS = 48
TILES = 4
"""A batch has so many tiles from each of so many papers."""
VALIDATION_SHARE = 0.12
VALIDATION_LABELS = 128
VALIDATION_TILES = 8


class Fast:
    """Holds the flat-fielded images on the device, and validates on whole held-out families."""

    flat_fielded = True
    steps_per_check = 40
    patience = 12
    max_checks = 400
    averaging = 0.97

    def __init__(self, data: Data, device: torch.device, seed: int, length: int = 64) -> None:
        families = np.random.default_rng(seed).permutation(np.unique(data.families))
        count = min(max(round(VALIDATION_SHARE * len(families)), 3), VALIDATION_LABELS)
        held = np.isin(data.families, families[:count])
        self.trained_on = np.flatnonzero(~held)
        self._length = length
        self._contrast = torch.cat([flat_field(reduced(w, device)).half() for w in data.windows])
        self._rows = torch.from_numpy(self.trained_on).to(device)
        self._members = Members(renumbered(data.labels[~held], device))
        self.tiles_per_step = min(PAPERS, len(self._members)) * TILES

        # For each held-out label, tiles that do not overlap, from as many of its images as it has.
        rows = torch.from_numpy(np.flatnonzero(held)).to(device)
        members = Members(renumbered(data.labels[held], device))
        grid = tiles(self._contrast[rows])
        labels = torch.arange(min(len(members), VALIDATION_LABELS), device=device)[:, None]
        places = torch.arange(min(grid.shape[1], VALIDATION_TILES), device=device)
        spread = places * grid.shape[1] // len(places)
        self._validation = compressed(grid[members.nth(labels, places), spread].float())

    def new_network(self) -> Network:
        """Return a network with He's start, which keeps the signal alive and so learns sooner."""
        return initialised(Network(self._length), nn.init.kaiming_normal_)

    def optimiser(self, network: Network) -> torch.optim.Optimizer:
        """Return Adam."""
        return torch.optim.Adam(network.parameters(), 1e-3)

    def backward(self, network: Network, generator: torch.Generator) -> Tensor:
        """Leave the gradients of a batch of fresh tiles in the network, and return its loss."""
        labels = torch.randperm(len(self._members), generator=generator, device=generator.device)
        chosen = self._rows[self._members.draw(labels[:PAPERS].repeat_interleave(TILES), generator)]
        vectors = embed(network, compressed(jittered(self._contrast, chosen, Jitter(), generator)))
        loss = all_triplets_loss(torch.unflatten(vectors, 0, (-1, TILES)))
        torch.autograd.backward(loss)
        return loss.detach()

    def validation_mrr(self, network: Network) -> float:
        """Score how a tile finds another of its paper, among one of every held-out paper."""
        batches = torch.split(self._validation.flatten(0, 1), 256)
        vectors = torch.cat([embed(network, batch) for batch in batches])
        vectors = torch.unflatten(vectors, 0, self._validation.shape[:2])
        likeness = torch.einsum("pad,qbd->abpq", vectors, vectors)
        ranks = (likeness >= likeness.diagonal(dim1=2, dim2=3)[..., None]).sum(3)
        other_tile = ~torch.eye(len(ranks), dtype=torch.bool, device=ranks.device)
        return float((1 / ranks[other_tile]).mean())
