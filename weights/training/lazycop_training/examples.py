"""The examples that `lazycop batch --examples` writes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .files import InputError, read_tensors

FORMAT = "lazycop-examples-1"
KINDS = 32

Indices = NDArray[np.integer[Any]]


class NoExamplesError(InputError):
    pass


@dataclass(frozen=True, slots=True)
class Graph:
    kinds: Indices
    edges: Indices
    actions: Indices

    @property
    def size(self) -> int:
        """What it costs in a batch."""
        return len(self.kinds)

    @property
    def chance(self) -> float:
        """Of being taken into a batch when it is drawn."""
        return 1


@dataclass(frozen=True, slots=True)
class Example(Graph):
    """A graph, and the choices that a proof made among its action nodes."""

    # For each choice, its number of options and which of them was taken.
    counts: Indices
    taken: Indices
    # Indices into `actions`. One past the last stands for a logit of 0.
    options: Indices


AnyGraph = TypeVar("AnyGraph", bound=Graph)


def read_file(path: Path) -> list[Example]:
    columns = {"kinds": 0, "edges": 1, "actions": 2, "counts": 3, "taken": 3}
    tensors = read_tensors(path, FORMAT, {"length", "sizes", "options", *columns})
    ends = tensors["sizes"].astype(np.int64).cumsum(axis=0)
    parts = [np.split(tensors[name], ends[:, column])[:-1] for name, column in columns.items()]
    option_ends = np.cumsum([counts.sum(dtype=np.int64) for counts in parts[3]], dtype=np.int64)
    return list(map(Example, *parts, np.split(tensors["options"], option_ends)[:-1]))


def read_folder(
    folder: Path, read: Callable[[Path], list[AnyGraph]], max_nodes: int | None = None
) -> list[AnyGraph]:
    """Reads every problem's examples in a fixed order, less the graphs above `max_nodes`."""
    examples = [
        example
        for path in sorted(folder.glob("*.safetensors"))
        for example in read(path)
        if max_nodes is None or len(example.kinds) <= max_nodes
    ]
    if not examples:
        limit = "" if max_nodes is None else f" of at most {max_nodes} nodes"
        raise NoExamplesError(f"{folder}: no examples{limit}")
    return examples
