"""One residual block: as it is defined, and in a faster form for training."""

from typing import Any

import torch
from torch import Tensor, nn

from .batch import Direction

EPSILON = 1e-5


def fold(linear: Tensor, bias: Tensor, scale: Tensor, offset: Tensor) -> tuple[Tensor, Tensor]:
    """The one affine map that equals `(x * scale + offset) @ linear + bias`."""
    return scale[:, None] * linear, bias + offset @ linear


class Convolution(nn.Module):
    """One direction of a block: mean, batch normalisation, linear map and ReLU."""

    running_mean: Tensor
    running_variance: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        bound = channels**-0.5
        self.gain = nn.Parameter(torch.ones(channels))
        self.shift = nn.Parameter(torch.zeros(channels))
        self.linear = nn.Parameter(torch.empty(channels, channels).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(channels))
        self.register_buffer("running_mean", torch.zeros(channels))
        self.register_buffer("running_variance", torch.ones(channels))

    def forward(self, features: Tensor, direction: Direction, momentum: float) -> Tensor:
        """The definition. In training, `momentum` is this batch's share of the running averages."""
        normalised = nn.functional.batch_norm(
            direction.mean @ features,
            self.running_mean,
            self.running_variance,
            self.gain,
            self.shift,
            self.training,
            momentum,
            EPSILON,
        )
        return torch.relu(normalised @ self.linear + self.bias)

    def folded(self, features: Tensor, direction: Direction, momentum: float) -> Tensor:
        """`forward`, with its products in the precision of `features`."""
        if not self.training:
            linear, bias = (part.to(features.dtype) for part in self.fused())
            return torch.addmm(bias, _Mean.apply(features, direction), linear).relu_()
        running = self.running_mean, self.running_variance, momentum
        parameters = self.gain, self.shift, self.linear, self.bias
        hidden: Tensor = _Folded.apply(features, *parameters, direction, running)
        return hidden

    def fused(self) -> tuple[Tensor, Tensor]:
        """The linear map and bias for inference, with the running averages folded in."""
        scale = self.gain * torch.rsqrt(self.running_variance + EPSILON)
        return fold(self.linear, self.bias, scale, self.shift - scale * self.running_mean)


class _Mean(torch.autograd.Function):
    """Unlike `embedding_bag`'s own gradient, this one need not sort."""

    @staticmethod
    def forward(context: Any, features: Tensor, direction: Direction) -> Tensor:
        context.transposed = direction.transposed
        return direction.mean @ features

    @staticmethod
    def backward(context: Any, *outputs: Tensor) -> tuple[Tensor, None]:
        return context.transposed @ outputs[0], None


class _Folded(torch.autograd.Function):
    """Folds the batch's statistics into the linear map, so that no normalised copy is made.

    The sums that batch normalisation's gradient needs all follow from one small matrix, which the
    linear map's gradient needs anyway.
    """

    @staticmethod
    def forward(
        context: Any,
        features: Tensor,
        gain: Tensor,
        shift: Tensor,
        linear: Tensor,
        bias: Tensor,
        direction: Direction,
        running: tuple[Tensor, Tensor, float],
    ) -> Tensor:
        means = direction.mean @ features
        centre, variance = torch.batch_norm_update_stats(means, *running)
        precision = torch.rsqrt(variance + EPSILON)
        scale = gain * precision
        matrix, constant = fold(linear, bias, scale, shift - scale * centre)
        hidden = torch.addmm(constant.to(means.dtype), means, matrix.to(means.dtype)).relu_()
        context.save_for_backward(means, hidden, centre, precision, gain, shift, linear)
        context.transposed = direction.transposed
        return hidden

    @staticmethod
    def backward(context: Any, *outputs: Tensor) -> tuple[Tensor | None, ...]:
        means, hidden, centre, precision, gain, shift, linear = context.saved_tensors
        narrow, wide, nodes = means.dtype, linear.dtype, len(means)

        # `d_x` is the loss's gradient with respect to `x`.
        d_affine = torch.ops.aten.threshold_backward(outputs[0], hidden, 0)
        d_bias = d_affine.sum(dim=0).to(wide)
        # The transpose of the standardised means, times `d_affine`.
        moments = precision[:, None] * ((means.T @ d_affine).to(wide) - centre.outer(d_bias))
        d_linear = gain[:, None] * moments + shift.outer(d_bias)
        d_gain = (linear * moments).sum(dim=1)
        d_shift = linear @ d_bias

        # What flows through the batch's statistics is affine in each channel of `means`.
        scale = gain * precision
        slope = -scale * precision * d_gain / nodes
        intercept = -scale * d_shift / nodes - slope * centre
        d_means = torch.addcmul(intercept.to(narrow), means, slope.to(narrow))
        d_means.addmm_(d_affine, (scale[:, None] * linear).T.to(narrow))
        return context.transposed @ d_means, d_gain, d_shift, d_linear, d_bias, None, None
