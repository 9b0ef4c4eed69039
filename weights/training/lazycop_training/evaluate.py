"""How well a network predicts the steps of proofs."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .batch import Batch
from .examples import Example
from .lessons import Lesson, LessonBatch
from .network import Network

# Few enough for the features to stay in a processor's cache.
BATCH_SIZE = 16


class Scores(NamedTuple):
    cross_entropy: float
    accuracy: float


def evaluate(
    logits_of: Callable[[Batch], Tensor],
    examples: Sequence[Example],
    device: torch.device | str = "cpu",
) -> Scores:
    """Means over the choices."""
    cross_entropy = accuracy = 0.0
    for first in range(0, len(examples), BATCH_SIZE):
        batch = Batch(examples[first : first + BATCH_SIZE], device)
        log_policy = batch.log_policy(logits_of(batch))
        cross_entropy += batch.cross_entropy(log_policy).sum().item()
        accuracy += batch.accuracy(log_policy).sum().item()
    choices = sum(len(example.taken) for example in examples)
    return Scores(cross_entropy / choices, accuracy / choices)


@torch.inference_mode()
def places(
    network: Network, lessons: Sequence[Lesson], device: torch.device | str = "cpu"
) -> dict[str, float]:
    """The geometric mean of the place where a useful candidate stands, under several orders."""
    assert network.ranker
    sums = dict.fromkeys(("uniform", "smallest", "recorded", "network"), 0.0)
    for first in range(0, len(lessons), BATCH_SIZE):
        batch = LessonBatch(lessons[first : first + BATCH_SIZE], device)
        scores = network.ranker.scores(network.features(batch), batch)
        orders = (torch.zeros_like(scores), -batch.counts[:, 0], batch.recorded_scores, scores)
        for name, order in zip(sums, orders, strict=True):
            sums[name] += batch.places(order).sum().item()
    return {name: math.exp(it / len(lessons)) for name, it in sums.items()}
