"""The convolution of Rawson and Reger's "Dynamic Strategy Priority", and a baseline."""

import torch
from torch import Tensor, nn

from .samples import Table

HIDDEN = 32
CHANNELS = 16
# The traits begin with those of the strategy.
STRATEGY_TRAITS = 32


class Predictor(nn.Module):
    """Standardises, reads the view, and has one hidden layer over that and the context."""

    view_mean: Tensor
    view_scale: Tensor
    context_mean: Tensor
    context_scale: Tensor

    def __init__(self, table: Table, inputs: int) -> None:
        super().__init__()
        for name, rows in (("view", table.views.flatten(0, 1)), ("context", table.context)):
            deviation = rows.std(0)
            self.register_buffer(f"{name}_mean", rows.mean(0))
            self.register_buffer(f"{name}_scale", torch.where(deviation > 1e-3, 1 / deviation, 0))
        self.hidden, self.output = nn.Linear(inputs, HIDDEN), nn.Linear(HIDDEN, 1)

    def read(self, views: Tensor, context: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, table: Table) -> Tensor:
        views = (table.views - self.view_mean) * self.view_scale
        context = (table.context - self.context_mean) * self.context_scale
        outputs: Tensor = self.output(self.hidden(self.read(views, context)).relu())
        return outputs.squeeze(1)


class Baseline(Predictor):
    """Sees only the strategy and the work done."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, STRATEGY_TRAITS + 1)

    def read(self, views: Tensor, context: Tensor) -> Tensor:
        return torch.cat([context[:, :STRATEGY_TRAITS], context[:, -1:]], 1)


class Convolution(Predictor):
    WIDTH = 3

    def __init__(self, table: Table) -> None:
        _, buckets, figures = table.views.shape
        super().__init__(table, (buckets - self.WIDTH + 1) * CHANNELS + table.context.shape[1])
        self.convolution = nn.Conv1d(figures, CHANNELS, self.WIDTH)

    def read(self, views: Tensor, context: Tensor) -> Tensor:
        return torch.cat([self.convolution(views.mT).relu().flatten(1), context], 1)


PREDICTORS = {"baseline": Baseline, "convolution": Convolution}
BUILT_IN = "convolution"
