"""The predictor's file, which the prover compiles in."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import save

from ..files import replacing
from .fit import fit, rate_loss
from .samples import Table, questions
from .traces import Trace

FORMAT = "lazycop-predictor-1"
EXAMPLES = 8


def export_predictor(traces: Sequence[Trace], path: Path) -> None:
    """Trains the dense predictor on every trace, and fuses standardisation into its first layer."""
    table = Table.of(list(questions(traces)))
    predictor, buckets = fit("dense", table, rate_loss), table.views.shape[1]
    inputs = predictor.read(table.views, table.context)
    mean = torch.cat([predictor.view_mean.repeat(buckets), predictor.context_mean])
    scale = torch.cat([predictor.view_scale.repeat(buckets), predictor.context_scale])
    weight = predictor.hidden.weight * scale
    examples = torch.linspace(0, len(table) - 1, EXAMPLES).long()
    tensors = {
        "least": inputs.amin(0),
        "most": inputs.amax(0),
        "hidden.weight": weight.T.contiguous(),
        "hidden.bias": predictor.hidden.bias - weight @ mean,
        "output.weight": predictor.output.weight[0],
        "output.bias": predictor.output.bias,
        "example.inputs": inputs[examples],
        "example.outputs": predictor(table[examples]),
    }
    with replacing(path) as file:
        file.write(save(tensors, {"format": FORMAT}))
