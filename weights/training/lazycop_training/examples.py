"""The examples that `lazycop batch --examples` writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .files import InputError, read_tensors

FORMAT = "lazycop-examples-1"
KINDS = 19

Indices = NDArray[np.integer[Any]]


@dataclass(frozen=True, slots=True)
class Example:
    """A tableau's graph, and which of its action nodes the proof took."""

    kinds: Indices
    edges: Indices
    actions: Indices
    taken: int


def read_file(path: Path) -> list[Example]:
    tensors = read_tensors(path, FORMAT, {"sizes", "taken", "kinds", "edges", "actions"})
    ends = tensors["sizes"].astype(np.int64).cumsum(axis=0)
    kinds, edges, actions = (
        np.split(tensors[name], ends[:, column])[:-1]
        for column, name in enumerate(("kinds", "edges", "actions"))
    )
    return list(map(Example, kinds, edges, actions, tensors["taken"].tolist()))


def read_folder(folder: Path, max_nodes: int | None = None) -> list[Example]:
    """Reads every problem's examples in a fixed order, less the graphs above `max_nodes`."""
    examples = [
        example
        for path in sorted(folder.glob("*.safetensors"))
        for example in read_file(path)
        if max_nodes is None or len(example.kinds) <= max_nodes
    ]
    if not examples:
        limit = "" if max_nodes is None else f" of at most {max_nodes} nodes"
        raise InputError(f"{folder}: no examples{limit}")
    return examples
