"""Compares schedules as Rawson and Reger do, from the results of `lazycop batch`.

Each argument is a file of results on the same problems, named after its schedule. The rest are
compared with the first.
"""

import argparse
import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from matplotlib.figure import Figure

PROVED = ("Theorem", "Unsatisfiable")
SLOW = 0.1


class Time(NamedTuple):
    wall: float
    # Summed over the strategies.
    search: float


Proofs = Mapping[str, Time]


def read_proofs(path: Path) -> Proofs:
    results = [json.loads(line) for line in path.read_text().splitlines()]
    return {
        it["path"]: Time(
            it["seconds"],
            sum(value for key, value in it["statistics"].items() if key.startswith("seconds of ")),
        )
        for it in results
        if it["status"] in PROVED
    }


def figures(own: Proofs, first: Proofs, others: set[str]) -> dict[str, str]:
    pairs = [(own[it].wall, first[it].wall) for it in own.keys() & first.keys()]
    slow = [it for it in pairs if max(it) > SLOW]
    ratio = sum(it[0] for it in slow) / sum(it[1] for it in slow) if slow else math.nan
    return {
        "Proved": f"{len(own)}",
        "Newly": f"{len(own.keys() - first.keys())}",
        "Uniquely": f"{len(own.keys() - others)}",
        "Mean wall time": f"{mean(it.wall for it in own.values()):.3f} s",
        "Mean search time": f"{mean(it.search for it in own.values()):.3f} s",
        "Faster by 1 s": f"{sum(after < before - 1 for after, before in pairs)}",
        "Slower by 1 s": f"{sum(after > before + 1 for after, before in pairs)}",
        "Time on slow problems": f"{ratio:.2f}, on {len(slow)}",
    }


def table(runs: Mapping[str, Proofs], limit: float) -> Iterator[str]:
    runs = {
        name: {p: it for p, it in run.items() if it.wall <= limit} for name, run in runs.items()
    }
    first = next(iter(runs.values()))
    columns = [
        figures(run, first, {it for other in runs if other != name for it in runs[other]})
        for name, run in runs.items()
    ]
    yield f"| In {limit:g} s | " + " | ".join(f"`{name}`" for name in runs) + " |"
    yield "|---|" + "--:|" * len(runs)
    for key in columns[0]:
        yield f"| {key} | " + " | ".join(column[key] for column in columns) + " |"


def plot(runs: Mapping[str, Proofs], limit: float, path: Path) -> None:
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes, least = figure.subplots(), math.inf
    for name, run in runs.items():
        times = sorted(it.wall for it in run.values())
        axes.step(
            [*times, limit], [*range(1, len(times) + 1), len(times)], where="post", label=name
        )
        least = min(least, sum(it <= SLOW / 2 for it in times))
    axes.set(xscale="log", xlim=(SLOW / 2, limit), xlabel="seconds", ylabel="problems proved")
    axes.set_ylim(bottom=least)
    axes.legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--limits", type=float, nargs="+", default=[10, 5, 2], metavar="SECONDS")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")
    arguments = parser.parse_args()
    runs = {path.stem: read_proofs(path) for path in arguments.results}
    for limit in arguments.limits:
        print(*table(runs, limit), "", sep="\n")
    if arguments.plot:
        plot(runs, max(arguments.limits), arguments.plot)


if __name__ == "__main__":
    main()
