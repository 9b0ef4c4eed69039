"""Saves a trace of every strategy on each problem that is not trivial.

A replay finds no proof past the end of a trace, and time far past the first proof is wasted. So
trial runs of the portfolio set the time limits. Prints each problem when it is done.
"""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

PROVED = ("Theorem", "Unsatisfiable")
# Ten reports, which is the shortest trace that the paper keeps.
LEAST_WORK = 10 << 14
LEAST_SECONDS, MOST_SECONDS, PATIENCE = 0.1, 1.5, 1.5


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
        command = [self.lazycop, "batch", problem, "--cores", 1, "-t", seconds, *options]
        finished = subprocess.run(list(map(str, command)), capture_output=True, check=True)
        return json.loads(finished.stdout)

    def record(self, problem: Path) -> Path:
        # With another seed, the luck that selects a problem does not carry over to its traces.
        trial = self.run(problem, self.trial_seconds, "--schedule", "round-robin", "--seed", 1)
        is_proved = trial["status"] in PROVED
        if trial["statistics"]["work"] >= LEAST_WORK if is_proved else self.keeps_unproved:
            seconds = min(LEAST_SECONDS + PATIENCE * trial["seconds"], MOST_SECONDS)
            for strategy in self.strategies:
                self.run(problem, seconds, "--strategy", strategy, "--traces", self.traces)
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
