"""How well a policy predicts the steps of proofs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .batch import Batch
from .examples import Example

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
