"""Training predictors, and scoring them on problems that they have not seen."""

import zlib
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .predictors import PREDICTORS, Predictor
from .samples import Sample, Table
from .traces import Trace

FOLDS = 5
BATCHES = 1500
BATCH = 256
RATE = 0.004
WEIGHT_DECAY = 0.5

Loss = Callable[[Tensor, Table], Tensor]


def ending_loss(logits: Tensor, table: Table) -> Tensor:
    """For an output that is the logit of a proof in the end."""
    return binary_cross_entropy_with_logits(logits, table.is_proved, reduction="none")


def rate_loss(log_rates: Tensor, table: Table) -> Tensor:
    """For one that is the logarithm of proofs a doubling. A stopped run counts while it lasted."""
    return log_rates.exp() * table.doublings - log_rates * table.is_proved


def fit(name: str, table: Table, loss: Loss) -> Predictor:
    torch.manual_seed(0)
    predictor = PREDICTORS[name](table)
    optimiser = torch.optim.AdamW(predictor.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, BATCHES, pct_start=0.1)
    for rows in torch.multinomial(table.weights, BATCHES * BATCH, replacement=True).split(BATCH):
        batch = table[rows]
        optimiser.zero_grad()
        loss(predictor(batch), batch).mean().backward()
        optimiser.step()
        schedule.step()
    return predictor.requires_grad_(False)


def fold(trace: Trace) -> int:
    """All the traces of a problem, and of its variants, are in one fold."""
    return zlib.crc32(trace.family.encode()) % FOLDS


def folds(samples: Sequence[Sample]) -> Tensor:
    return torch.tensor([fold(it.trace) for it in samples])


def cross_validate(name: str, table: Table, fold_of: Tensor, loss: Loss) -> Tensor:
    """Each row's output, from a predictor that was trained on the other folds."""
    outputs = torch.empty(len(table))
    for held_out in fold_of.unique():
        is_held_out = fold_of == held_out
        outputs[is_held_out] = fit(name, table[~is_held_out], loss)(table[is_held_out])
    return outputs


def accuracy(logits: Tensor, table: Table) -> float:
    return float(((logits > 0) == table.is_proved).float().mean())


def area_under_curve(outputs: Tensor, table: Table) -> float:
    """The chance that a run with a proof to come is scored above one without.

    A run that was stopped early counts for as long as it was watched.
    """
    order = outputs.argsort()
    weights, is_proved = table.weights[order].double(), table.is_proved[order]
    successes, failures = weights * is_proved, weights * (1 - is_proved) * table.doublings[order]
    return float((successes * failures.cumsum(0)).sum() / (successes.sum() * failures.sum()))
