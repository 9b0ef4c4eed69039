"""A network as the prover runs it, and the file that holds one for each task."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save
from torch import Tensor

from .batch import Graphs
from .files import InputError, read_any_tensors, replacing
from .ranker import Ranker

# The first has the networks of the tableaux and of the premises. The second may have any.
FORMATS = ("lazycop-weights-1", "lazycop-weights-2")
RANKERS = ("clauses", "instances")
TASKS = ("policy", "steps", "premises", *RANKERS)
LANES = 16


class Network(NamedTuple):
    """Parameters with batch normalisation fused into the linear maps."""

    embedding: Tensor
    linear: Tensor
    bias: Tensor
    readout: Tensor
    ranker: Ranker | None = None

    @torch.inference_mode()
    def features(self, batch: Graphs) -> Tensor:
        features = torch.nn.functional.embedding(batch.kinds, self.embedding)
        for linears, biases in zip(self.linear, self.bias, strict=True):
            means = [direction.mean @ features for direction in batch.directions]
            for mean, linear, bias in zip(means, linears, biases, strict=True):
                features += torch.addmm(bias, mean, linear).relu_()
        return features[batch.actions]

    def logits(self, batch: Graphs) -> Tensor:
        return self.features(batch) @ self.readout

    def tensors(self) -> dict[str, Tensor]:
        parts = self._asdict() | (self.ranker._asdict() if self.ranker else {})
        return {name: it for name, it in parts.items() if name != "ranker"}


def read_networks(path: Path, device: torch.device | str = "cpu") -> dict[str, Network]:
    """Those that the file has."""
    tensors = read_any_tensors(path, FORMATS)

    def parts(task: str, names: Sequence[str]) -> list[Tensor]:
        if missing := [it for it in names if f"{task}.{it}" not in tensors]:
            raise InputError(f"{path}: it lacks {task}.{missing[0]}")
        return [torch.tensor(tensors[f"{task}.{it}"], device=device) for it in names]

    def network(task: str) -> Network:
        embedding, linear, bias, readout = parts(task, Network._fields[:-1])
        ranker = Ranker(*parts(task, Ranker._fields)) if task in RANKERS else None
        return Network(embedding, linear, bias, readout, ranker)

    return {it: network(it) for it in TASKS if any(name.startswith(f"{it}.") for name in tensors)}


def read_network(path: Path, task: str, device: torch.device | str = "cpu") -> Network:
    if network := read_networks(path, device).get(task):
        return network
    raise InputError(f"{path}: it has no {task} network")


def write_networks(networks: Mapping[str, Network], path: Path) -> None:
    write_parts({task: network.tensors() for task, network in networks.items()}, path)


def write_parts(networks: Mapping[str, Mapping[str, Tensor]], path: Path) -> None:
    """The file keeps whatever other networks it has."""
    saved = read_any_tensors(path, FORMATS) if path.exists() else {}
    tensors = {name: torch.tensor(it) for name, it in saved.items()} | {
        f"{network}.{part}": tensor.clone()
        for network, parts in networks.items()
        for part, tensor in parts.items()
    }
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError("the weights are not all finite")
    with replacing(path) as file:
        file.write(save(tensors, {"format": FORMATS[-1]}))
