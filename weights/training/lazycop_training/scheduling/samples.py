"""Runs in progress, cut from traces, with what there is to predict about them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from ..files import InputError
from .traces import FIRST_SLICE, Trace

LEAST_REPORTS = 10
# A rate of proofs is learned from what happens until the work is this many times greater.
LOOK_AHEAD = 2.0


class Sample(NamedTuple):
    trace: Trace
    checkpoint: int
    is_proved: bool
    # For how many doublings of its work the run was watched.
    doublings: float = 1
    weight: float = 1


def quarters(traces: Sequence[Trace], seed: int) -> Iterator[Sample]:
    """The paper's balanced set: each trace cut at every quarter, and labelled with its ending.

    Most failures last until the time limit, which would give them away. So each is first cut to
    the length of a success. Every cut moves back to a checkpoint, so that no ending shows.
    """
    random = np.random.default_rng(seed)
    shuffled = [traces[it] for it in random.permutation(len(traces))]
    unused = [it for it in shuffled if not it.is_proved]
    for success in (it for it in shuffled if it.is_proved and it.length >= LEAST_REPORTS):
        length = success.checkpoints[-1]
        if failure := next((it for it in unused if length in it.checkpoints), None):
            unused.remove(failure)
            for trace in (success, failure):
                for quarter in (0.25, 0.5, 0.75, 1):
                    yield Sample(trace, trace.cut(quarter * length), trace.is_proved)


def questions(traces: Sequence[Trace]) -> Iterator[Sample]:
    """Every moment when the scheduler may ask, labelled with whether a proof soon followed.

    Late moments are few, but their slices are long, so a weight grows with the root of the work.
    """
    for trace in traces:
        first = trace.cut(max(FIRST_SLICE, trace.preparation))
        for index, reports in enumerate(trace.checkpoints):
            if index >= first and reports >= FIRST_SLICE:
                growth = math.inf if trace.ending == "failed" else trace.length / reports
                yield Sample(
                    trace,
                    index,
                    is_proved=trace.is_proved and growth <= LOOK_AHEAD,
                    doublings=math.log2(min(growth, LOOK_AHEAD)),
                    weight=math.sqrt(reports),
                )


@dataclass(frozen=True)
class Table:
    """Samples as tensors, a row for each."""

    views: Tensor
    # The trace's traits, and then the logarithm of its reports so far.
    context: Tensor
    is_proved: Tensor
    doublings: Tensor
    weights: Tensor

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> Self:
        if not samples:
            raise InputError("too few of the traces are long enough to learn from")

        def column(values: Iterable[object]) -> Tensor:
            return torch.from_numpy(np.array(list(values), np.float32))

        def context(trace: Trace, checkpoint: int) -> list[float]:
            return [*trace.traits.values(), math.log(trace.checkpoints[checkpoint])]

        return cls(
            column(it.trace.views[it.checkpoint] for it in samples),
            column(context(it.trace, it.checkpoint) for it in samples),
            column(it.is_proved for it in samples),
            column(it.doublings for it in samples),
            column(it.weight for it in samples),
        )

    def __getitem__(self, rows: Tensor) -> "Table":
        return Table(*(column[rows] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.views)
