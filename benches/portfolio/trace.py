"""Saves a trace of every strategy on each problem that is not trivial.

A replay finds no proof past the end of a trace, and time far past the first proof is wasted. So
trial runs of the portfolio set the time limits. Prints each problem when it is done.
"""

import argparse
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from record import PROVED, batch

# Ten reports, which is the shortest trace that the paper keeps.
LEAST_WORK = 10 << 14
LEAST_SECONDS, MOST_SECONDS, PATIENCE = 0.1, 1.5, 1.5
SEQUENTIAL_SECONDS = 12


@dataclass(frozen=True)
class Recorder:
    lazycop: str
    traces: Path
    trial_seconds: float
    keeps_unproved: bool

    @cached_property
    def strategies(self) -> list[str]:
        return subprocess.check_output([self.lazycop, "strategies"], text=True).split()

    def run(self, problem: Path, seconds: float, *options: object) -> Any:
        return batch(self.lazycop, problem, seconds, *options)[0]

    def record(self, problem: Path) -> Path:
        # With another seed, the luck that selects a problem does not carry over to its traces.
        trial = self.run(problem, self.trial_seconds, "--schedule", "round-robin", "--seed", 1)
        is_proved = trial["status"] in PROVED
        if trial["statistics"]["work"] >= LEAST_WORK if is_proved else self.keeps_unproved:
            shared = min(LEAST_SECONDS + PATIENCE * trial["seconds"], MOST_SECONDS)
            # A list of turns favours a few strategies, which need longer.
            spent = self.run(problem, SEQUENTIAL_SECONDS, "--schedule", "sequential")["statistics"]
            for strategy in self.strategies:
                own = LEAST_SECONDS + PATIENCE * spent.get(f"seconds of {strategy}", 0)
                self.run(problem, max(shared, own), "--strategy", strategy, "--traces", self.traces)
        return problem


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path, help="the folder to fill")
    parser.add_argument("problems", type=Path, nargs="+")
    parser.add_argument("--trial", type=float, default=3, metavar="SECONDS")
    parser.add_argument("--unproved", action="store_true", help="also if the trial finds no proof")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    recorder = Recorder(arguments.lazycop, arguments.traces, arguments.trial, arguments.unproved)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for problem in pool.map(recorder.record, arguments.problems):
            print(problem, flush=True)


if __name__ == "__main__":
    main()
