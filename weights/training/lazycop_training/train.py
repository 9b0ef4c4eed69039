"""Training with AdamW, resumable from a checkpoint."""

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
from .files import InputError, replacing
from .model import Model

CHECKPOINT_FORMAT = "lazycop-checkpoint-1"
CHECKPOINT_INTERVAL = 50
WEIGHT_DECAY = 0.02
GRADIENT_NORM_LIMIT = 1.0
WARM_UP_BATCHES = 30
# A batch of a few large graphs has statistics of its own, so after this share of the first cycle
# training uses the running averages, which are what the prover has.
SHARE_WITH_BATCH_STATISTICS = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Recipe:
    """What a run must keep when it is resumed."""

    task: str
    blocks: int = 8
    channels: int = 32
    batch_nodes: int = 12_000
    rate: float = 0.004
    cycle: int = 2000
    max_nodes: int = 2500
    seed: int = 0

    def rate_at(self, step: int) -> float:
        """Cosine annealing, with a warm restart after each cycle."""
        position = step % self.cycle
        warmth = min(1, (position + 1) / WARM_UP_BATCHES)
        return self.rate * warmth * (1 + math.cos(math.pi * position / self.cycle)) / 2

    def examples_at(self, step: int, examples: Sequence[Example]) -> list[Example]:
        """A draw that no earlier step is needed to find."""
        random, drawn, nodes = np.random.default_rng([self.seed, step]), [], 0
        while nodes < self.batch_nodes:
            drawn.append(examples[int(random.integers(len(examples)))])
            nodes += len(drawn[-1].kinds)
        return drawn


RECIPES = {
    "policy": Recipe("policy", cycle=3000),
    "steps": Recipe("steps", blocks=10, batch_nodes=16_000, cycle=4000, max_nodes=12_000),
    "premises": Recipe("premises", blocks=10, batch_nodes=24_000, cycle=3600, max_nodes=120_000),
}


class Run:
    def __init__(self, recipe: Recipe, device: torch.device | str = "cpu") -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device = recipe, device
        self.model = Model(recipe.blocks, recipe.channels).to(device)
        self.optimiser = torch.optim.AdamW(
            self.model.parameters(), recipe.rate, weight_decay=WEIGHT_DECAY, fused=True
        )

    @classmethod
    def resume(cls, path: Path, recipe: Recipe, device: torch.device | str) -> Self:
        """Or begins, if there is no checkpoint."""
        run = cls.load(path, device) if path.exists() else cls(recipe, device)
        if run.recipe != recipe:
            raise InputError(f"{path}: it was started with other options, {run.recipe}")
        return run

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
        saved = {
            "format": CHECKPOINT_FORMAT,
            "recipe": asdict(self.recipe),
            "model": self.model.state_dict(),
            "optimiser": self.optimiser.state_dict(),
        }
        with replacing(path) as file:
            torch.save(saved, file)

    @property
    def steps(self) -> int:
        return int(self.model.batches_seen)

    def step(self, examples: Sequence[Example], precision: torch.dtype) -> tuple[float, ...]:
        """Learns from the next batch. Returns its loss, the uniform policy's, and its nodes."""
        batch = Batch(self.recipe.examples_at(self.steps, examples), self.device)
        self.optimiser.param_groups[0]["lr"] = self.recipe.rate_at(self.steps)
        self.model.train(self.steps < SHARE_WITH_BATCH_STATISTICS * self.recipe.cycle)
        log_policy = batch.log_policy(self.model(batch, precision))
        loss = batch.cross_entropy(log_policy).mean()
        self.optimiser.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(
            self.model.parameters(), GRADIENT_NORM_LIMIT
        ).isfinite():
            raise InputError(f"training diverged at batch {self.steps}; try a lower --rate")
        self.optimiser.step()
        self.model.batches_seen += 1
        return loss.item(), batch.counts.log().mean().item(), len(batch.kinds)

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
                "batch %d: cross-entropy %.4f (uniform %.3f), %.0f nodes and %.3f s a batch",
                self.steps,
                *means,
                (time.perf_counter() - start) / count,
            )
