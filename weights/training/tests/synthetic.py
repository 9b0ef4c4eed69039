"""Seeded graphs and models. Run as a module, it rewrites the fixture that the Rust tests read."""

import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from lazycop_training.batch import Batch
from lazycop_training.examples import FORMAT, KINDS, Example
from lazycop_training.model import Model
from lazycop_training.network import write_networks

FIXTURE = Path(__file__).parents[3] / "tests" / "network"


def random_example(random, nodes):
    """Has loops, parallel edges, isolated nodes and a hub."""
    edges = random.integers(nodes, size=(nodes * 9 // 5, 2))
    edges[::7, 1] = 0
    actions = random.permutation(nodes)[: 2 + nodes // 20]
    kinds = random.integers(KINDS, size=nodes)
    counts = np.array([len(actions), 2])
    options = np.array([*range(len(actions)), len(actions), 0])
    return Example(kinds, edges, actions, counts, random.integers(counts), options)


def random_model(blocks, channels, has_ranker=False):
    """No parameter or running average keeps a first value that could hide a mistake."""
    torch.manual_seed(0)
    model = Model(blocks, channels, has_ranker)
    for name, tensor in model.state_dict().items():
        if name.endswith("variance"):
            tensor.uniform_(0.5, 2)
        elif tensor.is_floating_point():
            tensor += 0.1 * torch.randn_like(tensor)
    return model


def write_examples(examples, path):
    tensors = {
        "sizes": np.array(
            [[len(e.kinds), len(e.edges), len(e.actions), len(e.taken)] for e in examples]
        ),
        "length": np.array([len(examples)]),
    }
    for name in ("kinds", "edges", "actions", "counts", "options", "taken"):
        tensors[name] = np.concatenate([getattr(e, name) for e in examples])
    narrowed = {name: t.astype(np.min_scalar_type(t.max())) for name, t in tensors.items()}
    save_file(narrowed, path, {"format": FORMAT})


if __name__ == "__main__":
    random = np.random.default_rng(0)
    examples = [random_example(random, nodes) for nodes in (1, 2, 17, 64, 300)]
    model = random_model(4, 32).eval()
    write_examples(examples, FIXTURE / "examples.safetensors")
    write_networks({"policy": model.fused()}, FIXTURE / "model.safetensors")
    # From the unfused model, so that the Rust tests cover the fusion too.
    logits = [[round(x, 6) for x in model(Batch([e])).tolist()] for e in examples]
    (FIXTURE / "logits.json").write_text(json.dumps(logits) + "\n")
    ranker = random_model(2, 32, has_ranker=True).fused()
    write_networks({"clauses": ranker}, FIXTURE / "ranker.safetensors")
