"""Times PyTorch on one thread, on the graphs that `forward.rs` samples from the same folder.

Needs the package in `weights/training`. Unlike `forward.rs`, it leaves the building of adjacency
lists out of the time.
"""

import math
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean

import torch

from lazycop_training.batch import Batch
from lazycop_training.examples import read_folder
from lazycop_training.network import read_networks

SAMPLE = 300
PASSES = 3
SIZES = ((0, 300), (300, 1000), (1000, 2000), (2000, 4000), (0, math.inf))
BUILT_IN = Path(__file__).parents[1] / "weights" / "model.safetensors"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("weights", type=Path, nargs="?", default=BUILT_IN)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    policy, examples = read_networks(arguments.weights)["policy"], read_folder(arguments.examples)
    graphs = [Batch([example]) for example in examples[:: math.ceil(len(examples) / SAMPLE)]]

    best = dict.fromkeys(graphs, math.inf)
    for graph in graphs * PASSES:
        start = time.perf_counter()
        policy.logits(graph)
        best[graph] = min(best[graph], time.perf_counter() - start)

    print("back end  graphs  mean nodes  microseconds  per second")
    for least, limit in SIZES:
        if group := [graph for graph in graphs if least <= len(graph.kinds) < limit]:
            nodes = sum(len(graph.kinds) for graph in group) // len(group)
            seconds = mean(best[graph] for graph in group)
            print(
                f"pytorch   {len(group):6}  {nodes:10}  {1e6 * seconds:12.0f}  {1 / seconds:10.0f}"
            )


if __name__ == "__main__":
    main()
