"""The training loop: steps, a check on held-out tiles, a checkpoint, and a reason to stop."""

import copy
import io
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import torch

from laidline.device import turn_on
from laidline.methods.base import Weights
from laidline.methods.triplet import Network
from laidline.progress import Progress, silent
from laidline.training.recipe import Recipe

_THOUSANDTHS = 1000


@dataclass(frozen=True)
class Limits:
    """When a run stops, if it has not stopped improving before."""

    seconds: float = float("inf")
    steps: int = 10**9


@dataclass
class Course:
    """How a run has gone so far. `curve` has the step, seconds, loss and MRR of each check."""

    steps: int = 0
    seconds: float = 0.0
    best_mrr: float = -1.0
    best_step: int = 0
    stale_checks: int = 0
    curve: list[list[float]] = field(default_factory=list)


class Trainer:
    """Trains a network by a recipe, from a seed or from the weights in `start`.

    It holds three networks: the one that is stepped, a running mean of it, which is checked, and
    the running mean as it was at its best check.
    """

    def __init__(
        self, recipe: Recipe, device: torch.device, seed: int, start: Weights | None = None
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = Network.from_weights(start) if start else recipe.new_network()
        self.recipe = recipe
        self.course = Course()
        self._device = device
        self._network = network.to(device)
        self._mean = copy.deepcopy(self._network)
        self._best = copy.deepcopy(self._network)
        self._optimiser = recipe.optimiser(self._network)
        self._generator = torch.Generator(device).manual_seed(seed)

    @property
    def _parts(self) -> dict[str, Any]:
        """What has a state, by its name in a checkpoint."""
        return {
            "network": self._network,
            "kept": self._mean,
            "best": self._best,
            "adam": self._optimiser,
        }

    def checkpoint(self) -> bytes:
        """Return all that `resume` needs to go on as if the run had never stopped."""
        state = {name: part.state_dict() for name, part in self._parts.items()}
        state["random"] = self._generator.get_state()
        state["course"] = asdict(self.course)
        file = io.BytesIO()
        torch.save(state, file)
        return file.getvalue()

    def resume(self, checkpoint: bytes) -> None:
        """Take up the state of an earlier trainer with the same recipe and data."""
        state = torch.load(io.BytesIO(checkpoint), map_location="cpu", weights_only=True)
        for name, part in self._parts.items():
            part.load_state_dict(state[name])
        self._generator.set_state(state["random"])
        self.course = Course(**state["course"])

    def _step(self) -> torch.Tensor:
        self._optimiser.zero_grad()
        loss = self.recipe.backward(self._network, self._generator)
        self._optimiser.step()
        self.course.steps += 1
        # A running mean does the work of a falling learning rate, without knowing the run's length.
        share = max(1 - self.recipe.averaging, 4 / (self.course.steps + 3))
        pairs = zip(self._mean.parameters(), self._network.parameters(), strict=True)
        with torch.no_grad():
            for mean, latest in pairs:
                mean.lerp_(latest, share)
        return loss

    def _check(self, loss: float) -> None:
        course = self.course
        with torch.no_grad():
            mrr = self.recipe.validation_mrr(self._mean)
        course.curve.append([course.steps, course.seconds, loss, mrr])
        course.stale_checks = 0 if mrr > course.best_mrr else course.stale_checks + 1
        if mrr >= course.best_mrr:  # on a tie, the longer trained
            course.best_mrr = mrr
            course.best_step = course.steps
            self._best.load_state_dict(self._mean.state_dict())

    def reason_to_stop(self, limits: Limits) -> str | None:
        """Return in words why the run is over, or None if it is not."""
        course = self.course
        if course.stale_checks >= self.recipe.patience:
            return "no further improvement"
        if course.steps >= min(limits.steps, self.recipe.max_checks * self.recipe.steps_per_check):
            return "step limit"
        if course.steps and course.seconds >= limits.seconds:
            return "time budget"
        return None

    def run(
        self,
        limits: Limits,
        progress: Progress = silent,
        checked: Callable[[], None] = lambda: None,
    ) -> Weights:
        """Train, and return the weights that scored best. `checked` is called after each check."""
        course = self.course
        losses = []
        began = time.monotonic() - course.seconds
        with turn_on(self._device, allow_tf32=True):
            while not self.reason_to_stop(limits):
                losses.append(self._step())
                course.seconds = time.monotonic() - began
                if course.steps % self.recipe.steps_per_check == 0 or self.reason_to_stop(limits):
                    self._check(float(torch.stack(losses).mean()))
                    losses.clear()
                    checked()
                share = min(max(course.steps / limits.steps, course.seconds / limits.seconds), 1)
                progress("Training", round(_THOUSANDTHS * share), _THOUSANDTHS)
            return self._best.to_weights(flat_fielded=self.recipe.flat_fielded)
