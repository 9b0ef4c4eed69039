"""Training by stochastic gradient descent, resumable from a checkpoint."""

import logging
import math
import pickle
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch

from .batch import Batch
from .examples import Example
from .files import InputError
from .model import Model

CHECKPOINT_FORMAT = "lazycop-checkpoint-1"
CHECKPOINT_INTERVAL = 50
MOMENTUM = 0.9
WEIGHT_DECAY = 1e-4
# Gradients in the first batches reach ten times their later norm, which is about 2.
GRADIENT_NORM_LIMIT = 5.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """What a run must keep when it is resumed."""

    blocks: int = 24
    channels: int = 64
    batch_size: int = 64
    rate: float = 0.01
    cycle: int = 2000
    seed: int = 0

    def rate_at(self, step: int) -> float:
        """Cosine annealing, with a warm restart after each cycle."""
        return self.rate * (1 + math.cos(math.pi * (step % self.cycle) / self.cycle)) / 2

    def examples_at(self, step: int, examples: Sequence[Example]) -> list[Example]:
        """A step's share of a shuffled epoch, which no earlier step is needed to find."""
        epoch, position = divmod(step, max(len(examples) // self.batch_size, 1))
        order = np.random.default_rng([self.seed, epoch]).permutation(len(examples))
        return [examples[index] for index in order[position * self.batch_size :][: self.batch_size]]


class Run:
    def __init__(self, recipe: Recipe, device: torch.device | str = "cpu") -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device = recipe, device
        self.model = Model(recipe.blocks, recipe.channels).to(device)
        self.optimiser = torch.optim.SGD(
            self.model.parameters(), recipe.rate, MOMENTUM, weight_decay=WEIGHT_DECAY
        )

    @classmethod
    def load(cls, path: Path, device: torch.device | str = "cpu") -> Self:
        try:
            saved = torch.load(path, map_location="cpu", weights_only=True)
        except (pickle.UnpicklingError, EOFError, LookupError, RuntimeError, ValueError) as error:
            raise InputError(f"{path}: not a whole checkpoint") from error
        if not isinstance(saved, dict) or saved.get("format") != CHECKPOINT_FORMAT:
            raise InputError(f"{path}: its format is not {CHECKPOINT_FORMAT!r}")
        run = cls(Recipe(**saved["recipe"]), device)
        run.model.load_state_dict(saved["model"])
        run.optimiser.load_state_dict(saved["optimiser"])
        return run

    def save(self, path: Path) -> None:
        """Replaces the checkpoint in one step, so that a kill never leaves half of one."""
        saved = {
            "format": CHECKPOINT_FORMAT,
            "recipe": asdict(self.recipe),
            "model": self.model.state_dict(),
            "optimiser": self.optimiser.state_dict(),
        }
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as file:
            torch.save(saved, file)
        partial.replace(path)

    @property
    def steps(self) -> int:
        return int(self.model.batches_seen)

    def step(self, examples: Sequence[Example], precision: torch.dtype) -> tuple[float, ...]:
        """Learns from the next batch. Returns its loss, the uniform policy's, and its nodes."""
        batch = Batch(self.recipe.examples_at(self.steps, examples), self.device)
        self.optimiser.param_groups[0]["lr"] = self.recipe.rate_at(self.steps)
        loss = batch.cross_entropy(self.model(batch, precision)).mean()
        self.optimiser.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(
            self.model.parameters(), GRADIENT_NORM_LIMIT
        ).isfinite():
            raise InputError(f"training diverged at batch {self.steps}; try a lower --rate")
        self.optimiser.step()
        return loss.item(), np.log(batch.choices).mean(), len(batch.kinds)

    def train(
        self, examples: Sequence[Example], batches: int, precision: torch.dtype, checkpoint: Path
    ) -> None:
        """Goes on until `batches` have been seen in all."""
        log.info("%d examples, starting after batch %d", len(examples), self.steps)
        self.save(checkpoint)  # A path that cannot be written should fail at once.
        while self.steps < batches:
            count, start = min(CHECKPOINT_INTERVAL, batches - self.steps), time.perf_counter()
            means = np.mean([self.step(examples, precision) for _ in range(count)], axis=0)
            self.save(checkpoint)
            log.info(
                "batch %d: cross-entropy %.3f (uniform %.3f), %.0f nodes and %.2f s a batch",
                self.steps,
                *means,
                (time.perf_counter() - start) / count,
            )
