"""Refits the predictor and the pools' weights to the problems of `lists/schedule.txt`.

Every strategy gets a like share of each run, so the traces show which ones succeed where no other
has yet. Needs `pip install ./weights/training`. After a kill, run it again.
"""

import argparse
import random
import subprocess
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from pad import Library

from lazycop_training.scheduling.export import export_predictor
from lazycop_training.scheduling.predictors import Predictor
from lazycop_training.scheduling.samples import Table, questions
from lazycop_training.scheduling.traces import Trace, read_traces

ROOT = Path(__file__).parents[2]
LISTS = Path(__file__).parent / "lists"
# How many Mizar problems are padded to each number of premises.
PADDED = {40: 150, 150: 150, 600: 100}
# A strategy is taken to have had so many successes, just as predicted, besides its own.
PRIOR = 25
# What people write is false far more often than what the lists hold.
WORTH_OF_A_MODEL = 2.5


def problems(root: Path, folder: Path) -> list[Path]:
    def listed(name: str) -> list[Path]:
        return [root / line for line in (LISTS / name).read_text().splitlines()]

    paths, mizar, rng = listed("schedule.txt"), listed("mizar.txt"), random.Random(0)
    library = Library(mizar)
    for premises, count in PADDED.items():
        for path in rng.sample(mizar, count):
            paths.append(folder / f"{premises}-{path.name}")
            paths[-1].write_text("\n".join(library.pad(path, premises, rng)) + "\n")
    return rng.sample(paths, len(paths))


def weights(traces: Sequence[Trace], predictor: Predictor) -> dict[str, float]:
    """Each strategy's successes over those predicted, which the traits leave unexplained."""
    asked = list(questions(traces))
    table = Table.of(asked)
    expected, found = defaultdict[str, float](float), Counter[str]()
    for it, rate in zip(asked, (predictor(table).exp() * table.doublings).tolist(), strict=True):
        expected[it.trace.strategy] += rate
        found[it.trace.strategy] += it.is_proved
    return {it: (found[it] + PRIOR) / (expected[it] + PRIOR) for it in expected}


def reweigh(pool: Path, weight_of: dict[str, float]) -> None:
    comment, *lines = pool.read_text().splitlines()
    strategies = [line.split()[1] for line in lines]
    worths = [WORTH_OF_A_MODEL if it.startswith("model") else 1 for it in strategies]
    lines = [f"{weight_of[it] * by:.1f} {it}" for it, by in zip(strategies, worths, strict=True)]
    pool.write_text("\n".join([comment, *lines]) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="the folder that the lists' paths start from")
    parser.add_argument("folder", type=Path, help="for the padded problems, results and traces")
    parser.add_argument("--seconds", default="3")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    folder = arguments.folder.absolute()
    (folder / "padded").mkdir(parents=True, exist_ok=True)
    paths = problems(arguments.problems.absolute(), folder / "padded")
    (folder / "problems.txt").write_text("".join(f"{path}\n" for path in paths))
    command = [arguments.lazycop, "batch", folder / "problems.txt", "--schedule", "round-robin"]
    command += ["-t", arguments.seconds, "-m", "4000", "--cores", "1", "--jobs", arguments.jobs]
    command += ["--results", folder / "results.jsonl", "--traces", folder / "traces"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    traces = read_traces(folder / "traces")
    weight_of = weights(traces, export_predictor(traces, ROOT / "weights/model.safetensors"))
    for pool in ("pool.txt", "higher.txt"):
        reweigh(ROOT / "src/portfolio" / pool, weight_of)
    for strategy, wins in Counter(it.strategy for it in traces if it.is_proved).most_common():
        print(wins, strategy)


if __name__ == "__main__":
    main()
