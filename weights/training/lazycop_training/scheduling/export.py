"""The predictor as the prover runs it, in a weights file."""

from collections.abc import Sequence
from pathlib import Path

import torch

from ..network import write_parts
from .fit import fit, rate_loss
from .predictors import BUILT_IN, CHANNELS, Convolution, Predictor
from .samples import Table, questions
from .traces import Trace

EXAMPLES = 8


def export_predictor(traces: Sequence[Trace], path: Path) -> Predictor:
    """Trains the convolution on every trace, and fuses standardisation into its layers."""
    table = Table.of(list(questions(traces)))
    predictor = fit(BUILT_IN, table, rate_loss)
    assert isinstance(predictor, Convolution) and predictor.convolution.bias is not None
    inputs = torch.cat([table.views.flatten(1), table.context], 1)
    # The prover lays windows out by bucket and figure, and their outputs by window and channel.
    kernel = predictor.convolution.weight.permute(2, 1, 0) * predictor.view_scale[:, None]
    of_windows, of_context = predictor.hidden.weight.T.tensor_split([-table.context.shape[1]])
    of_windows = of_windows.unflatten(0, (CHANNELS, -1)).transpose(0, 1).flatten(0, 1)
    of_context = of_context * predictor.context_scale[:, None]
    examples = torch.linspace(0, len(table) - 1, EXAMPLES).long()
    tensors = {
        "least": inputs.amin(0),
        "most": inputs.amax(0),
        "convolution.weight": kernel.flatten(0, 1).contiguous(),
        "convolution.bias": predictor.convolution.bias - predictor.view_mean @ kernel.sum(0),
        "hidden.weight": torch.cat([of_windows, of_context]),
        "hidden.bias": predictor.hidden.bias - predictor.context_mean @ of_context,
        "output.weight": predictor.output.weight.T.contiguous(),
        "output.bias": predictor.output.bias,
        "example.inputs": inputs[examples],
        "example.outputs": predictor(table[examples]),
    }
    write_parts({"predictor": tensors}, path)
    return predictor
