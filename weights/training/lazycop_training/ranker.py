"""The scorer that follows a graph network, to rank clauses or instances."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from .lessons import FIXED_HEADS, LessonBatch

WIDTH, HIDDEN = 16, 32
CEILING = 6.0


def squash(counts: Tensor) -> Tensor:
    """About half of `log2(1 + count)`: exact at powers of two, and linear between them."""
    mantissa, exponent = torch.frexp(counts + 1.0)
    return (exponent - 2 + 2 * mantissa) / 2


def _affine(inputs: Tensor, matrix: Tensor) -> Tensor:
    return torch.addmm(matrix[-1], inputs, matrix[:-1])


def _sums(count: int, rows: Tensor, vectors: Tensor) -> Tensor:
    return vectors.new_zeros(count, WIDTH).index_add_(0, rows, vectors)


class Ranker(NamedTuple):
    symbols: Tensor
    origins: Tensor
    fixed: Tensor
    compose: Tensor
    hidden: Tensor
    output: Tensor

    @classmethod
    def initial(cls, channels: int) -> Self:
        """It prefers a candidate whose first count is low."""
        hidden, output = 0.1 * torch.randn(4 * WIDTH + 1, HIDDEN), torch.zeros(HIDDEN)
        hidden[:, 0], hidden[3 * WIDTH, 0], output[0] = 0, 2, -2
        symbols, origins = 0.05 * torch.randn(2, channels + 1, WIDTH)
        fixed, compose = 0.5 * torch.randn(FIXED_HEADS, WIDTH), 0.15 * torch.randn(2 * WIDTH, WIDTH)
        return cls(symbols.clone(), origins.clone(), fixed, compose, hidden, output)

    def scores(self, features: Tensor, batch: LessonBatch) -> Tensor:
        """From the graph network's features of the batch's actions."""
        heads = torch.cat([self.fixed, _affine(features, self.symbols)])
        own = heads.index_select(0, torch.cat([it.heads for it in batch.levels]))
        sums = own.split([len(it.heads) for it in batch.levels])
        terms = sums[0].clamp(0, CEILING)
        for level, head in zip(batch.levels[1:], sums[1:], strict=True):
            arguments = terms.index_select(0, level.arguments) * level.shares
            below = _sums(2 * len(head), level.rows, arguments).view(-1, 2 * WIDTH)
            terms = torch.cat([terms, torch.addmm(head, below, self.compose).clamp(0, CEILING)])

        count = len(batch.useful)
        literals = _sums(2 * count, batch.literal_rows, terms.index_select(0, batch.literals))
        ancestors = _affine(features, self.origins).index_select(0, batch.ancestors)
        origins = _sums(count, batch.ancestor_rows, ancestors * batch.shares[:, None])
        inputs = torch.cat([literals.view(count, -1), origins, squash(batch.counts)], 1)
        return _affine(inputs, self.hidden).relu() @ self.output
