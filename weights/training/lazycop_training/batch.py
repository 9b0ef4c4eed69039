"""Several examples joined into one graph, and the scores of a policy on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .examples import Example, Indices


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


class Batch:
    def __init__(self, examples: Sequence[Example], device: torch.device | str = "cpu") -> None:
        def join(parts: Sequence[Indices]) -> Tensor:
            return torch.from_numpy(np.concatenate(parts, dtype=np.int32)).to(device)

        # Adding a NumPy integer, unlike a Python one, widens the narrow types of the file.
        firsts = np.cumsum([0] + [len(example.kinds) for example in examples[:-1]])
        placed = list(zip(examples, firsts, strict=True))
        self.kinds = join([example.kinds for example in examples])
        self.actions = join([example.actions + first for example, first in placed])
        edges = join([example.edges + first for example, first in placed])
        self.directions = _directions(len(self.kinds), edges)
        self.choices = [len(example.actions) for example in examples]
        self.taken = torch.tensor([example.taken for example in examples], device=device)

    def _table(self, logits: Tensor) -> Tensor:
        rows = list(logits.split(self.choices))
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-torch.inf)

    def cross_entropy(self, logits: Tensor) -> Tensor:
        """Each example's loss, in nats."""
        return torch.nn.functional.cross_entropy(self._table(logits), self.taken, reduction="none")

    def accuracy(self, logits: Tensor) -> Tensor:
        """Each example's chance that the best action is the one taken, ties broken at random."""
        table = self._table(logits)
        best = table == table.amax(dim=1, keepdim=True)
        return best.gather(1, self.taken[:, None])[:, 0] / best.sum(dim=1)

    def uniform_logits(self) -> Tensor:
        return torch.zeros_like(self.actions, dtype=torch.float32)
