"""The network as the prover runs it, and the file that holds it."""

from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors.torch import save
from torch import Tensor

from .batch import Batch
from .files import InputError, read_tensors

FORMAT = "lazycop-policy-1"
LANES = 16


class Policy(NamedTuple):
    """Parameters with batch normalisation fused into the linear maps."""

    embedding: Tensor
    linear: Tensor
    bias: Tensor
    readout: Tensor

    @classmethod
    def read(cls, path: Path, device: torch.device | str = "cpu") -> Self:
        tensors = read_tensors(path, FORMAT, set(cls._fields))
        return cls(*(torch.tensor(tensors[name], device=device) for name in cls._fields))

    def write(self, path: Path) -> None:
        if not all(tensor.isfinite().all() for tensor in self):
            raise InputError("the weights are not all finite")
        path.write_bytes(save(self._asdict(), {"format": FORMAT}))

    @torch.inference_mode()
    def logits(self, batch: Batch) -> Tensor:
        features = torch.nn.functional.embedding(batch.kinds, self.embedding)
        for linears, biases in zip(self.linear, self.bias, strict=True):
            means = [direction.mean @ features for direction in batch.directions]
            for mean, linear, bias in zip(means, linears, biases, strict=True):
                features += torch.addmm(bias, mean, linear).relu_()
        return features[batch.actions] @ self.readout
