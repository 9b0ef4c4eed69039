"""The network as it is trained."""

import torch
from torch import Tensor, nn

from .batch import Graphs
from .block import EPSILON, Convolution
from .examples import KINDS
from .network import Network
from .ranker import Ranker

# Graphs vary widely, so the running averages span about 50 batches.
STATISTICS_MOMENTUM = 0.02


class Model(nn.Module):
    batches_seen: Tensor

    def __init__(self, blocks: int, channels: int, has_ranker: bool = False) -> None:
        super().__init__()
        self.blocks = [(Convolution(channels), Convolution(channels)) for _ in range(blocks)]
        self.convolutions = nn.ModuleList(half for block in self.blocks for half in block)
        self.embedding = nn.Parameter(torch.randn(KINDS, channels))
        # Training starts from the uniform policy, whatever the size of the blocks' sum.
        self.readout = nn.Parameter(torch.zeros(channels))
        self.ranking = nn.ParameterList(Ranker.initial(channels) if has_ranker else ())
        self.register_buffer("batches_seen", torch.tensor(0))

    def forward(self, batch: Graphs, folded: torch.dtype | None = None) -> Tensor:
        return self.features(batch, folded) @ self.readout

    def features(self, batch: Graphs, folded: torch.dtype | None = None) -> Tensor:
        """Those of all the batch's actions.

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
        return features.index_select(0, batch.actions)

    @torch.no_grad()
    def fused(self) -> Network:
        maps = [half.fused() for block in self.blocks for half in block]
        linear, bias = (
            torch.stack(parts).unflatten(0, (-1, 2)) for parts in zip(*maps, strict=True)
        )
        ranker = Ranker(*(it.clone() for it in self.ranking)) if self.ranking else None
        return Network(self.embedding.clone(), linear, bias, self.readout.clone(), ranker)

    @torch.no_grad()
    def take(self, network: Network) -> None:
        """Makes a new model equal to a fused one, for as long as its running averages are fixed."""
        maps = zip(network.linear.flatten(0, 1), network.bias.flatten(0, 1), strict=True)
        for half, (linear, bias) in zip(
            (it for block in self.blocks for it in block), maps, strict=True
        ):
            half.linear.copy_(linear)
            half.bias.copy_(bias)
            half.running_variance.fill_(1 - EPSILON)
        own = (self.embedding, self.readout, *self.ranking)
        given = (network.embedding, network.readout, *(network.ranker or ()))
        for parameter, tensor in zip(own, given, strict=True):
            parameter.copy_(tensor)
