"""The examples for a ranker: a sample of the candidates that one search scored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .batch import Graphs
from .examples import Graph, Indices
from .files import read_tensors

FORMAT = "lazycop-lesson-1"
FIXED_HEADS = 8
# A lesson with so many rivals is worth its whole cost, and so is one of at most this size.
MANY_RIVALS, SMALL_SIZE = 10_000, 4_000

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Lesson(Graph):
    """The actions are the inputs and then the symbols. `docs/ranking.md` has the other fields."""

    used: Indices
    terms: Indices
    arguments: Indices
    signs: Indices
    literals: Indices
    counts: Indices
    breadths: Indices
    ancestors: Indices
    shares: Floats
    useful: Indices
    weights: Floats
    scores: Floats

    @property
    def size(self) -> int:
        return len(self.kinds) + len(self.terms) // 2

    @property
    def chance(self) -> float:
        worth = min(1, math.log1p(self.weights.sum()) / math.log(MANY_RIVALS)) ** 2
        return worth * min(1, math.sqrt(SMALL_SIZE / self.size))


def read_file(path: Path) -> list[Lesson]:
    return [Lesson(**read_tensors(path, FORMAT, {it.name for it in fields(Lesson)}))]


@dataclass(frozen=True)
class Level:
    """The terms of one height. Their arguments are numbered by height."""

    heads: Tensor
    # For each argument, its term and its row: twice its parent's, and one more unless it is first.
    arguments: Tensor
    rows: Tensor
    shares: Tensor


class LessonBatch(Graphs):
    def __init__(self, lessons: Sequence[Lesson], device: torch.device | str = "cpu") -> None:
        super().__init__(lessons, device)
        actions, terms = [len(it.actions) for it in lessons], [len(it.terms) for it in lessons]
        self.inputs = self.join_shifted([np.arange(len(it.used)) for it in lessons], actions)
        self.used = self.join([it.used for it in lessons]).float()
        self.input_owners = self._owners([len(it.used) for it in lessons])

        numbers = self._lay_out_terms(lessons)
        self.literals = numbers[self.join_shifted([it.literals for it in lessons], terms)]
        self.literal_rows = torch.repeat_interleave(
            self.join([it.signs.ravel() for it in lessons]).long()
        )
        self.ancestors = self.join_shifted([it.ancestors for it in lessons], actions).long()
        self.ancestor_rows = torch.repeat_interleave(
            self.join([it.breadths for it in lessons]).long()
        )
        self.shares = self._floats([it.shares for it in lessons])
        self.counts = self.join([it.counts for it in lessons])

        self.useful = self.join([it.useful for it in lessons]).bool()
        self.weights = self._floats([it.weights for it in lessons])
        self.recorded_scores = self._floats([it.scores for it in lessons])
        self.owners, self.lessons = self._owners([len(it.useful) for it in lessons]), len(lessons)

    def _floats(self, parts: Sequence[Floats]) -> Tensor:
        return torch.from_numpy(np.concatenate(parts)).to(self.device)

    def _owners(self, counts: Sequence[int]) -> Tensor:
        return torch.repeat_interleave(torch.tensor(counts, device=self.device))

    def _lay_out_terms(self, lessons: Sequence[Lesson]) -> Tensor:
        """Sorts them into levels, and returns their new numbers."""
        heads, arities, heights = self.join([it.terms for it in lessons]).long().T
        terms = [len(it.terms) for it in lessons]
        # The table of heads has the fixed ones, and then a row for each action.
        starts = np.cumsum([0] + [len(it.actions) for it in lessons[:-1]])
        shifts = self.join([np.array([len(it.used) for it in lessons]) + starts])
        heads = heads + (heads >= FIXED_HEADS) * shifts[self._owners(terms)]

        order = heights.argsort(stable=True)
        numbers: Tensor = order.argsort()
        parents = torch.repeat_interleave(arities)
        arguments = numbers[self.join_shifted([it.arguments for it in lessons], terms)]
        is_later = (
            torch.arange(len(parents), device=self.device) > (arities.cumsum(0) - arities)[parents]
        )
        shares = torch.where(is_later, 1 / (arities[parents] - 1), 1)
        rows, by_row = (2 * numbers[parents] + is_later).sort()
        widths = heights.bincount().tolist()
        lengths = heights[parents].bincount(minlength=len(widths)).tolist()
        columns = (it.split(lengths) for it in (arguments[by_row], rows, shares[by_row, None]))
        firsts = np.cumsum([0, *widths[:-1]]).tolist()
        self.levels = [
            Level(own, below, places - 2 * first, parts)
            for own, first, below, places, parts in zip(
                heads[order].split(widths), firsts, *columns, strict=True
            )
        ]
        return numbers

    def _mean_by(self, values: Tensor, owners: Tensor) -> Tensor:
        return values.new_zeros(self.lessons).index_add(0, owners, values) / owners.bincount()

    def log_ranks(self, scores: Tensor) -> Tensor:
        """For each lesson, the mean surprise at a useful candidate among all the useless ones.

        That is a smooth form of the logarithm of the place where it stands.
        """
        rivals, owners = (scores + self.weights.log())[~self.useful], self.owners[~self.useful]
        empty = scores.new_zeros(self.lessons)
        most = empty.scatter_reduce(0, owners, rivals.detach(), "amax", include_self=False)
        masses = most + empty.index_add(0, owners, (rivals - most[owners]).exp()).log()
        own = self.owners[self.useful]
        return self._mean_by(torch.nn.functional.softplus(masses[own] - scores[self.useful]), own)

    def places(self, scores: Tensor) -> Tensor:
        """For each lesson, the mean logarithm of the place where a useful candidate stands."""
        places = []
        for lesson in range(self.lessons):
            own, rivals = ((self.owners == lesson) & it for it in (self.useful, ~self.useful))
            ahead = (scores[rivals] - scores[own, None]).sign().add(1) / 2 @ self.weights[rivals]
            places.append(ahead.log1p().mean())
        return torch.stack(places)

    def premise_loss(self, logits: Tensor) -> Tensor:
        """For each lesson, the cross-entropy of its inputs for each one that was used."""
        losses = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, self.used, reduction="none"
        )
        shares = self._mean_by(self.used, self.input_owners)
        return self._mean_by(losses, self.input_owners) / shares.clamp(min=0.01)
