"""The network as it is trained."""

import torch
from torch import Tensor, nn

from .batch import Batch
from .block import Convolution
from .examples import KINDS
from .network import Network

# Graphs vary widely, so the running averages span about 50 batches.
STATISTICS_MOMENTUM = 0.02


class Model(nn.Module):
    batches_seen: Tensor

    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.blocks = [(Convolution(channels), Convolution(channels)) for _ in range(blocks)]
        self.convolutions = nn.ModuleList(half for block in self.blocks for half in block)
        self.embedding = nn.Parameter(torch.randn(KINDS, channels))
        # Training starts from the uniform policy, whatever the size of the blocks' sum.
        self.readout = nn.Parameter(torch.zeros(channels))
        self.register_buffer("batches_seen", torch.tensor(0))

    def forward(self, batch: Batch, folded: torch.dtype | None = None) -> Tensor:
        """The logits of all the batch's actions.

        `folded` selects the fast form of training and the precision inside its blocks. The sum of
        the blocks, the statistics and the parameters keep full precision.
        """
        momentum = max(STATISTICS_MOMENTUM, 1 / (int(self.batches_seen) + 1))
        features = nn.functional.embedding(batch.kinds, self.embedding)
        for block in self.blocks:
            inputs = features.to(folded or features.dtype)
            incoming, outgoing = (
                (convolution.folded if folded else convolution)(inputs, direction, momentum)
                for convolution, direction in zip(block, batch.directions, strict=True)
            )
            features = features + (incoming + outgoing)
        return features[batch.actions] @ self.readout

    @torch.no_grad()
    def fused(self) -> Network:
        maps = [half.fused() for block in self.blocks for half in block]
        linear, bias = (
            torch.stack(parts).unflatten(0, (-1, 2)) for parts in zip(*maps, strict=True)
        )
        return Network(self.embedding.clone(), linear, bias, self.readout.clone())
