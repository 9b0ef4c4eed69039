"""Measures the counts of `docs/benchmarks.md`, on the lists in `lists/test/`.

Each run's results are kept in a folder, so it can be stopped and taken up again.
"""

import argparse
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

LISTS = Path(__file__).parent / "lists/test"
PROVED = ("Theorem", "Unsatisfiable")
DECIDED = (*PROVED, "CounterSatisfiable", "Satisfiable")
# A few of these exports lack a premise, and the peers' counts are of proofs.
THEOREMS = ("bushy-208", "chainy-104", "hammer-96", "m2k-200")
MIXED = ("tptp-120", "hammer-96", "chainy-104")
HEADLINE = (
    *MIXED,
    *("bushy-208", "tptp-hard", "equations-test", "models-test", "arithmetic-test"),
    *("isabelle-test", "higher-test", "smt-ground-test", "smt-quantified-test"),
)


@dataclass(frozen=True)
class Run:
    lists: tuple[str, ...]
    seconds: float
    options: str = ""


RUNS = {
    # Every proof and model is also written as text, which must never fail.
    "default": Run(HEADLINE, 10, "--proof text"),
    "magmas": Run(("magmas-test",), 1, "--proof text"),
    "predicted": Run(MIXED, 2),
    "round-robin": Run(MIXED, 2, "--schedule round-robin"),
    "unguided": Run(MIXED, 2, "--guidance off"),
    "saturate": Run(MIXED, 0.5, "--strategy saturate"),
    "saturate-learned": Run(MIXED, 0.5, "--strategy saturate,learned=30"),
    "ground": Run(MIXED, 0.5, "--strategy ground"),
    "ground-learned": Run(MIXED, 0.5, "--strategy ground,learned=8"),
    "lazy": Run(("m2k-200",), 10, "--strategy lazy,limited=on"),
    "minute": Run(("tptp-hard",), 60),
}


@dataclass(frozen=True)
class Measurer:
    lazycop: str
    problems: Path
    folder: Path
    jobs: int

    def times(self, name: str, sample: str) -> dict[str, float]:
        """Of the problems that the run decides."""
        run, results = RUNS[name], self.folder / f"{name}.{sample}.jsonl"
        # What falls in ten seconds need not be tried for a minute.
        times = self.times("default", sample) if name == "minute" else {}
        paths = [str(self.problems / it) for it in (LISTS / f"{sample}.txt").read_text().split()]
        command = [self.lazycop, "batch", *(it for it in paths if it not in times)]
        command += ["-t", str(run.seconds), "-m", "4000", "--cores", "1", *run.options.split()]
        command += ["--jobs", str(self.jobs), "--results", str(results)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        counted = PROVED if sample in THEOREMS else DECIDED
        rows = map(json.loads, results.read_text().splitlines())
        return times | {it["problem"]: it["seconds"] for it in rows if it["status"] in counted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help="the folder that the lists' paths start from")
    parser.add_argument("folder", type=Path, help="for the results")
    parser.add_argument("runs", nargs="*", help=f"some of {', '.join(RUNS)} (default: all)")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_intermixed_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    measurer = Measurer(arguments.lazycop, arguments.problems, arguments.folder, arguments.jobs)
    found: dict[str, dict[str, float]] = {}
    for name in arguments.runs or RUNS:
        for sample in RUNS[name].lists:
            times = measurer.times(name, sample)
            found[name] = found.get(name, {}) | times
            median = 1000 * statistics.median(times.values())
            print(f"{name}, {sample}: {len(times)}, at a median of {median:.1f} ms", flush=True)
    if "predicted" in found and "round-robin" in found:
        both = found["predicted"].keys() & found["round-robin"].keys()
        own, other = (sum(found[name][it] for it in both) for name in ("predicted", "round-robin"))
        print(
            f"On the {len(both)} that both decide, predicted takes {1 - own / other:.0%} less time."
        )


if __name__ == "__main__":
    main()
