"""A network as the prover runs it, and the file that holds one for each task."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors.torch import save
from torch import Tensor

from .batch import Batch
from .examples import KINDS
from .files import InputError, read_tensors, replacing

FORMAT = "lazycop-weights-1"
TASKS = ("policy", "steps", "premises")
LANES = 16


class Network(NamedTuple):
    """Parameters with batch normalisation fused into the linear maps."""

    embedding: Tensor
    linear: Tensor
    bias: Tensor
    readout: Tensor

    @classmethod
    def uniform(cls) -> Self:
        shapes = (KINDS, LANES), (1, 2, LANES, LANES), (1, 2, LANES), (LANES,)
        return cls(*(torch.zeros(shape) for shape in shapes))

    @torch.inference_mode()
    def logits(self, batch: Batch) -> Tensor:
        features = torch.nn.functional.embedding(batch.kinds, self.embedding)
        for linears, biases in zip(self.linear, self.bias, strict=True):
            means = [direction.mean @ features for direction in batch.directions]
            for mean, linear, bias in zip(means, linears, biases, strict=True):
                features += torch.addmm(bias, mean, linear).relu_()
        return features[batch.actions] @ self.readout


def read_networks(path: Path, device: torch.device | str = "cpu") -> dict[str, Network]:
    names = {task: [f"{task}.{part}" for part in Network._fields] for task in TASKS}
    tensors = read_tensors(path, FORMAT, {name for parts in names.values() for name in parts})
    return {
        task: Network(*(torch.tensor(tensors[name], device=device) for name in parts))
        for task, parts in names.items()
    }


def write_networks(networks: Mapping[str, Network], path: Path) -> None:
    tensors = {
        f"{task}.{part}": tensor.clone()
        for task in TASKS
        for part, tensor in networks[task]._asdict().items()
    }
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError("the weights are not all finite")
    with replacing(path) as file:
        file.write(save(tensors, {"format": FORMAT}))
