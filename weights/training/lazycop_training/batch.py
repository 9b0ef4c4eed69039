"""Several examples joined into one graph, and the scores of a policy on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .examples import Example, Graph, Indices


@dataclass(frozen=True)
class SparseMatrix:
    """Compressed rows. `embedding_bag` multiplies them three times as fast as `torch.sparse`."""

    starts: Tensor
    columns: Tensor
    values: Tensor

    def __matmul__(self, dense: Tensor) -> Tensor:
        return torch.nn.functional.embedding_bag(
            self.columns,
            dense,
            self.starts,
            mode="sum",
            per_sample_weights=self.values.to(dense.dtype),
            include_last_offset=True,
        )


@dataclass(frozen=True)
class Direction:
    """The matrix that averages each node with its neighbours on one side, and its transpose."""

    mean: SparseMatrix
    transposed: SparseMatrix


def _directions(nodes: int, edges: Tensor) -> tuple[Direction, Direction]:
    loops = torch.arange(nodes, dtype=edges.dtype, device=edges.device)
    sources, targets = torch.cat([loops, edges[:, 0]]), torch.cat([loops, edges[:, 1]])

    def compress(rows: Tensor, columns: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        rows, order = rows.sort(stable=True)
        counts = rows.bincount()
        starts = torch.nn.functional.pad(counts.cumsum(0), (1, 0)).to(rows.dtype)
        return starts, rows, columns[order], 1 / counts

    # Each direction's transpose has the other direction's pattern.
    incoming, outgoing = compress(targets, sources), compress(sources, targets)

    def direction(own: tuple[Tensor, ...], other: tuple[Tensor, ...]) -> Direction:
        starts, rows, columns, shares = own
        other_starts, _, other_columns, _ = other
        return Direction(
            SparseMatrix(starts, columns, shares[rows]),
            SparseMatrix(other_starts, other_columns, shares[other_columns]),
        )

    return direction(incoming, outgoing), direction(outgoing, incoming)


class Graphs:
    """Side by side, as one."""

    def __init__(self, graphs: Sequence[Graph], device: torch.device | str = "cpu") -> None:
        self.device = device
        nodes = [len(it.kinds) for it in graphs]
        self.kinds = self.join([it.kinds for it in graphs])
        self.actions = self.join_shifted([it.actions for it in graphs], nodes)
        edges = self.join_shifted([it.edges for it in graphs], nodes)
        self.directions = _directions(len(self.kinds), edges)

    def join(self, parts: Sequence[Indices]) -> Tensor:
        return torch.from_numpy(np.concatenate(parts, dtype=np.int32)).to(self.device)

    def join_shifted(self, parts: Sequence[Indices], ranges: Sequence[int]) -> Tensor:
        """Each part's indices follow the ranges of those before it."""
        # Adding a NumPy integer, unlike a Python one, widens the narrow types of the file.
        firsts = np.cumsum([0, *ranges[:-1]])
        return self.join([part + first for part, first in zip(parts, firsts, strict=True)])


class Batch(Graphs):
    def __init__(self, examples: Sequence[Example], device: torch.device | str = "cpu") -> None:
        super().__init__(examples, device)
        join = self.join
        # Every example's actions are followed by a logit of 0 of its own.
        widths = np.array([len(example.actions) + 1 for example in examples])
        starts = zip(examples, widths.cumsum() - widths, strict=True)
        self._options = join([example.options + start for example, start in starts])
        self._places = join([np.delete(np.arange(widths.sum()), widths.cumsum() - 1)]).long()
        self._width = int(widths.sum())
        self.counts = join([example.counts for example in examples])
        self._owners = torch.repeat_interleave(self.counts).long()
        self._taken = self.counts.cumsum(0) - self.counts + join([it.taken for it in examples])

    def _by_choice(self, values: Tensor, reduction: str) -> Tensor:
        empty = values.new_zeros(len(self.counts))
        return empty.scatter_reduce(0, self._owners, values, reduction, include_self=False)

    def log_policy(self, logits: Tensor) -> Tensor:
        """The logarithm of each option's probability."""
        padded = logits.new_zeros(self._width).index_copy(0, self._places, logits)
        options = padded.index_select(0, self._options)
        options = options - self._by_choice(options.detach(), "amax")[self._owners]
        return options - self._by_choice(options.exp(), "sum").log().index_select(0, self._owners)

    def cross_entropy(self, log_policy: Tensor) -> Tensor:
        """Each choice's loss, in nats."""
        return -log_policy.index_select(0, self._taken)

    def accuracy(self, log_policy: Tensor) -> Tensor:
        """Each choice's chance that the best option is the one taken, ties broken at random."""
        best = (log_policy == self._by_choice(log_policy, "amax")[self._owners]).float()
        return best[self._taken] / self._by_choice(best, "sum")

    def uniform_logits(self) -> Tensor:
        return torch.zeros_like(self.actions, dtype=torch.float32)
