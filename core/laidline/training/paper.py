"""The recipe of Lackey, Grootveld and Klein (2020), section III-B."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from laidline.methods.broad_tone import TILE
from laidline.methods.tensors import reduced
from laidline.methods.triplet import Network
from laidline.training.loss import triplet_loss
from laidline.training.recipe import Data, embed, initialised, renumbered
from laidline.training.tile_sampler import Members, integers, squares

RANDOM_TILES = 16
HELD_TILES = 3
TRIPLETS = 512
_PIECES = 8
"""A batch is taken in pieces whose gradients add up to the whole's, to bound memory."""


class Paper:
    """Fixes each image's tiles once, and validates on three of them."""

    flat_fielded = False
    tiles_per_step = 3 * TRIPLETS
    patience = 50
    max_checks = 400
    averaging = 0.0

    def __init__(self, data: Data, device: torch.device, seed: int) -> None:
        self._images = torch.cat([reduced(windows, device).half() for windows in data.windows])
        count, side = self._images.shape[:2]
        self.trained_on = np.arange(count)
        self._labels = renumbered(data.labels, device)
        self._members = Members(self._labels)

        # Each image's tiles are fixed once: the grid as it is, then random ones, adjusted.
        rng = np.random.default_rng(seed)
        grid = np.indices((side // TILE,) * 2).reshape(2, 1, -1).repeat(count, 1) * TILE
        corners = np.dstack([grid, rng.integers(side - TILE + 1, size=(2, count, RANDOM_TILES))])
        gains = np.dstack([np.ones(grid.shape), rng.uniform(0.5, 1.5, (2, count, RANDOM_TILES))])
        order = rng.permuted(np.indices(corners.shape[1:])[1], axis=1)[None]
        self._corners = torch.from_numpy(np.take_along_axis(corners, order, 2)).to(device)
        self._gains = torch.from_numpy(np.take_along_axis(gains, order, 2)).float().to(device)
        self._training_tiles = corners.shape[2] - HELD_TILES
        self.steps_per_check = math.ceil(count * self._training_tiles / TRIPLETS)  # one epoch

    def _tiles(self, images: Tensor, numbers: Tensor) -> Tensor:
        brightness, contrast = self._gains[:, images, numbers, None, None]
        tiles = squares(self._images, images, self._corners[:, images, numbers], TILE)
        tiles = (tiles * brightness).clamp(0, 1)
        return torch.lerp(tiles.mean((1, 2), keepdim=True), tiles, contrast).clamp(0, 1)

    def new_network(self) -> Network:
        """Return a network with the start that Keras gives it."""
        return initialised(Network(), nn.init.xavier_uniform_)

    def optimiser(self, network: Network) -> torch.optim.Optimizer:
        """Return Adam, with the settings of Keras."""
        return torch.optim.Adam(network.parameters(), 1e-3, eps=1e-7)

    def backward(self, network: Network, generator: torch.Generator) -> Tensor:
        """Leave the gradients of 512 random triplets in the network, and return their loss."""

        def another(than: Tensor, of: int) -> Tensor:
            return (than + 1 + integers(of - 1, than.shape, generator)) % of

        anchors = integers(len(self._images), [TRIPLETS], generator)
        labels = self._labels[anchors]
        positives = self._members.draw(labels, generator)
        negatives = self._members.draw(another(labels, len(self._members)), generator)
        anchor_tiles, negative_tiles = integers(self._training_tiles, [2, TRIPLETS], generator)
        positive_tiles = another(anchor_tiles, self._training_tiles)
        images = torch.stack([anchors, positives, negatives])
        numbers = torch.stack([anchor_tiles, positive_tiles, negative_tiles])
        total = torch.zeros((), device=anchors.device)
        for some, which in zip(images.chunk(_PIECES, 1), numbers.chunk(_PIECES, 1), strict=True):
            vectors = embed(network, self._tiles(some.flatten(), which.flatten()))
            loss = triplet_loss(*vectors.chunk(3)) / _PIECES
            torch.autograd.backward(loss)
            total += loss.detach()
        return total

    def validation_mrr(self, network: Network) -> float:
        """Score how each held tile finds the others of its image, among all held tiles."""
        held = torch.arange(len(self._images) * HELD_TILES, device=self._images.device)
        images = held // HELD_TILES
        numbers = held % HELD_TILES + self._training_tiles
        pieces = torch.split(held, 256)
        vectors = torch.cat([embed(network, self._tiles(images[p], numbers[p])) for p in pieces])
        labels = self._labels[images]
        total = 0.0
        for piece in pieces:
            likeness = vectors[piece] @ vectors.T
            same = labels[piece, None] == labels
            best = likeness.where(same & (piece[:, None] != held), -2).amax(1, keepdim=True)
            ranks = 1 + ((likeness >= best) & ~same).sum(1)
            total += float((1 / ranks).sum())
        return total / len(held)
