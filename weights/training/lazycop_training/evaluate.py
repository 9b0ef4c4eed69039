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
    """Means over the examples."""
    cross_entropy = accuracy = 0.0
    for first in range(0, len(examples), BATCH_SIZE):
        batch = Batch(examples[first : first + BATCH_SIZE], device)
        logits = logits_of(batch)
        cross_entropy += batch.cross_entropy(logits).sum().item()
        accuracy += batch.accuracy(logits).sum().item()
    return Scores(cross_entropy / len(examples), accuracy / len(examples))
