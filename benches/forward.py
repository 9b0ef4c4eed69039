"""Times PyTorch on the graphs that `forward.rs` samples: on one thread, or with CUDA graphs.

Needs the package in `weights/training`. Unlike `forward.rs`, it leaves the building of adjacency
lists out of the time, and their upload.
"""

import math
import time
from argparse import ArgumentParser
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import torch

from lazycop_training.batch import Batch
from lazycop_training.examples import read_file, read_folder
from lazycop_training.network import Network, read_networks

SAMPLE = 300
PASSES = 3
BATCH = 256
SIZES = ((0, 300), (300, 1000), (1000, 2000), (2000, 4000), (0, math.inf))
BUILT_IN = Path(__file__).parents[1] / "weights" / "model.safetensors"


def evaluation(policy: Network, batch: Batch) -> Callable[[], object]:
    logits = policy.logits(batch)
    if not logits.is_cuda:
        return lambda: policy.logits(batch)
    recording = torch.cuda.CUDAGraph()
    with torch.cuda.graph(recording):
        logits = policy.logits(batch)

    def replay() -> object:
        recording.replay()
        return logits.cpu()

    return replay


def least_seconds(policy: Network, batches: list[Batch]) -> dict[Batch, float]:
    evaluations = {batch: evaluation(policy, batch) for batch in batches}
    best = dict.fromkeys(batches, math.inf)
    for batch in batches * PASSES:
        start = time.perf_counter()
        evaluations[batch]()
        best[batch] = min(best[batch], time.perf_counter() - start)
    return best


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("examples", type=Path)
    parser.add_argument("weights", type=Path, nargs="?", default=BUILT_IN)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    policy = read_networks(arguments.weights, arguments.device)["policy"]
    examples = read_folder(arguments.examples, read_file)
    sample = examples[:: math.ceil(len(examples) / SAMPLE)]
    graphs = [Batch([example], arguments.device) for example in sample]
    best = least_seconds(policy, graphs)

    print("back end  graphs  mean nodes  microseconds  per second")
    for least, limit in SIZES:
        if group := [graph for graph in graphs if least <= len(graph.kinds) < limit]:
            nodes = sum(len(graph.kinds) for graph in group) // len(group)
            seconds = mean(best[graph] for graph in group)
            print(
                f"pytorch   {len(group):6}  {nodes:10}  {1e6 * seconds:12.0f}  {1 / seconds:10.0f}"
            )
    batch = Batch(list(islice(cycle(sample), BATCH)), arguments.device)
    rate = BATCH / least_seconds(policy, [batch])[batch]
    print(f"pytorch   {rate:6.0f}  a second, {BATCH} at a time")


if __name__ == "__main__":
    main()
