"""The training loop: steps, a check on held-out tiles, a checkpoint, and a reason to stop."""

import copy
import io
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import torch

from laidline.methods.base import Weights
from laidline.methods.triplet import Network
from laidline.progress import Progress, silent
from laidline.training.recipe import Recipe


@dataclass(frozen=True)
class Limits:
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
    def __init__(
        self, recipe: Recipe, device: torch.device, seed: int, start: Weights | None = None
    ) -> None:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = Network.from_weights(start) if start else recipe.new_network()
        self.recipe, self.course = recipe, Course()
        self._network = network.to(device)
        self._kept, self._best = copy.deepcopy(self._network), copy.deepcopy(self._network)
        self._optimiser = recipe.optimiser(self._network)
        self._generator = torch.Generator(device).manual_seed(seed)

    @property
    def _parts(self) -> dict[str, Any]:
        return {
            "network": self._network,
            "kept": self._kept,
            "best": self._best,
            "adam": self._optimiser,
        }

    def checkpoint(self) -> bytes:
        state = {name: part.state_dict() for name, part in self._parts.items()}
        file = io.BytesIO()
        torch.save(
            {**state, "random": self._generator.get_state(), "course": asdict(self.course)}, file
        )
        return file.getvalue()

    def resume(self, checkpoint: bytes) -> None:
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
        with torch.no_grad():
            for kept, latest in zip(
                self._kept.parameters(), self._network.parameters(), strict=True
            ):
                kept.lerp_(latest, share)
        return loss

    def _check(self, loss: float) -> None:
        course = self.course
        with torch.no_grad():
            mrr = self.recipe.validation_mrr(self._kept)
        course.curve.append([course.steps, course.seconds, loss, mrr])
        course.stale_checks = 0 if mrr > course.best_mrr else course.stale_checks + 1
        if mrr >= course.best_mrr:  # on a tie, the longer trained
            course.best_mrr, course.best_step = mrr, course.steps
            self._best.load_state_dict(self._kept.state_dict())

    def reason_to_stop(self, limits: Limits) -> str | None:
        course, recipe = self.course, self.recipe
        if course.stale_checks >= recipe.patience:
            return "no further improvement"
        if course.steps >= min(limits.steps, recipe.max_checks * recipe.steps_per_check):
            return "step limit"
        return "time budget" if course.steps and course.seconds >= limits.seconds else None

    def run(
        self,
        limits: Limits,
        progress: Progress = silent,
        checked: Callable[[], None] = lambda: None,
    ) -> Weights:
        """The weights that scored best. `checked` is called after each check."""
        course, losses = self.course, []
        began = time.monotonic() - course.seconds
        with torch.backends.cudnn.flags(enabled=True, deterministic=True):
            while not self.reason_to_stop(limits):
                losses.append(self._step())
                course.seconds = time.monotonic() - began
                if course.steps % self.recipe.steps_per_check == 0 or self.reason_to_stop(limits):
                    self._check(float(torch.stack(losses).mean()))
                    losses.clear()
                    checked()
                share = max(course.steps / limits.steps, course.seconds / limits.seconds)
                progress("Training", min(round(1000 * share), 1000), 1000)
        return self._best.to_weights(flat_fielded=self.recipe.flat_fielded)
