"""Training with AdamW, resumable from a checkpoint."""

import logging
import math
import pickle
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from . import examples, lessons
from .batch import Batch
from .examples import AnyGraph, Graph, read_folder
from .files import InputError, replacing
from .lessons import LessonBatch
from .model import Model
from .network import RANKERS, Network
from .ranker import Ranker

CHECKPOINT_FORMAT = "lazycop-checkpoint-1"
CHECKPOINT_INTERVAL = 50
WEIGHT_DECAY = 0.02
GRADIENT_NORM_LIMIT = 1.0
WARM_UP_BATCHES = 30
# A batch of a few large graphs has statistics of its own, so after this share of the first cycle
# training uses the running averages, which are what the prover has.
SHARE_WITH_BATCH_STATISTICS = 0.25
# What a ranker's priors for its inputs count for, beside its ranking.
PREMISE_WEIGHT = 0.3
# Fine-tuning must not undo what is already known.
FINE_RATE, FINE_CYCLE = 0.001, 400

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
    # Whether it starts from trained weights, whose batch normalisation is fused.
    is_fine_tuning: bool = False

    def for_fine_tuning(self, start: Network) -> Self:
        blocks, _, channels = start.bias.shape
        return replace(
            self,
            blocks=blocks,
            channels=channels,
            rate=FINE_RATE,
            cycle=FINE_CYCLE,
            is_fine_tuning=True,
        )

    def read(self, folder: Path) -> Sequence[Graph]:
        """From a folder that `lazycop --examples` filled."""
        if self.task in RANKERS:
            return read_folder(folder / self.task, lessons.read_file, self.max_nodes)
        return read_folder(folder / self.task, examples.read_file, self.max_nodes)

    def rate_at(self, step: int) -> float:
        """Cosine annealing, with a warm restart after each cycle."""
        position = step % self.cycle
        warmth = min(1, (position + 1) / WARM_UP_BATCHES)
        return self.rate * warmth * (1 + math.cos(math.pi * position / self.cycle)) / 2

    def examples_at(self, step: int, graphs: Sequence[AnyGraph]) -> list[AnyGraph]:
        """A draw that no earlier step is needed to find."""
        random, drawn, nodes = np.random.default_rng([self.seed, step]), [], 0
        while nodes < self.batch_nodes:
            graph = graphs[int(random.integers(len(graphs)))]
            if graph.chance == 1 or random.random() < graph.chance:
                drawn.append(graph)
                nodes += graph.size
        return drawn


RECIPES = {
    "policy": Recipe("policy", cycle=3000),
    "steps": Recipe("steps", blocks=10, batch_nodes=16_000, cycle=4000, max_nodes=12_000),
    "premises": Recipe("premises", blocks=10, batch_nodes=24_000, cycle=3600, max_nodes=120_000),
    "clauses": Recipe("clauses", blocks=6, batch_nodes=24_000, cycle=4000, max_nodes=60_000),
    "instances": Recipe("instances", blocks=6, batch_nodes=24_000, cycle=4000, max_nodes=60_000),
}


class Run:
    def __init__(self, recipe: Recipe, device: torch.device | str = "cpu") -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device = recipe, device
        self.model = Model(recipe.blocks, recipe.channels, recipe.task in RANKERS).to(device)
        self.optimiser = torch.optim.AdamW(
            self.model.parameters(), recipe.rate, weight_decay=WEIGHT_DECAY, fused=True
        )

    @classmethod
    def resume(
        cls, path: Path, recipe: Recipe, start: Network | None, device: torch.device | str
    ) -> Self:
        """Or begins, from `start` or from random weights, if there is no checkpoint."""
        run = cls.load(path, device) if path.exists() else cls(recipe, device)
        if start and not path.exists():
            run.model.take(start)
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

    def losses(
        self, graphs: Sequence[Any], precision: torch.dtype
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The model's on a batch, and that of equal logits or scores."""
        if self.recipe.task in RANKERS:
            ranked = LessonBatch(graphs, self.device)
            features = self.model.features(ranked, precision)
            scores = Ranker(*self.model.ranking).scores(features, ranked)
            priors = ranked.premise_loss(features[ranked.inputs] @ self.model.readout)
            loss = ranked.log_ranks(scores) + PREMISE_WEIGHT * priors
            return loss.mean(), ranked.log_ranks(torch.zeros_like(scores)).mean()
        batch = Batch(graphs, self.device)
        log_policy = batch.log_policy(self.model(batch, precision))
        return batch.cross_entropy(log_policy).mean(), batch.counts.log().mean()

    def step(self, graphs: Sequence[Graph], precision: torch.dtype) -> tuple[float, ...]:
        """Learns from the next batch. Returns its loss, the uniform policy's, and its size."""
        drawn = self.recipe.examples_at(self.steps, graphs)
        self.optimiser.param_groups[0]["lr"] = self.recipe.rate_at(self.steps)
        is_early = self.steps < SHARE_WITH_BATCH_STATISTICS * self.recipe.cycle
        self.model.train(is_early and not self.recipe.is_fine_tuning)
        loss, uniform = self.losses(drawn, precision)
        self.optimiser.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(
            self.model.parameters(), GRADIENT_NORM_LIMIT
        ).isfinite():
            raise InputError(f"training diverged at batch {self.steps}; try a lower --rate")
        self.optimiser.step()
        self.model.batches_seen += 1
        return loss.item(), uniform.item(), sum(it.size for it in drawn)

    def train(
        self, graphs: Sequence[Graph], batches: int, precision: torch.dtype, checkpoint: Path
    ) -> None:
        """Goes on until `batches` have been seen in all."""
        log.info("%d examples, starting after batch %d", len(graphs), self.steps)
        self.save(checkpoint)  # A path that cannot be written should fail at once.
        while self.steps < batches:
            count, start = min(CHECKPOINT_INTERVAL, batches - self.steps), time.perf_counter()
            means = np.mean([self.step(graphs, precision) for _ in range(count)], axis=0)
            self.save(checkpoint)
            log.info(
                "batch %d: loss %.4f (uniform %.3f), %.0f nodes and %.3f s a batch",
                self.steps,
                *means,
                (time.perf_counter() - start) / count,
            )
