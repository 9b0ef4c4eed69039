"""Compares schedules as Rawson and Reger do, from the results of `lazycop batch`.

Each argument is a file of results on the same problems, named after its schedule. The rest are
compared with the first.
"""

import argparse
import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean, mean, quantiles
from typing import Any, NamedTuple

from matplotlib.figure import Figure

PROVED = ("Theorem", "Unsatisfiable")
SLOW = 0.1


class Time(NamedTuple):
    wall: float
    # Summed over the strategies.
    search: float


Proofs = Mapping[str, Time]
Result = Mapping[str, Any]


def read_results(path: Path) -> list[Result]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def strategy_seconds(result: Result) -> float:
    figures = result["statistics"].items()
    return float(sum(value for key, value in figures if key.startswith("seconds of ")))


def proofs(results: Sequence[Result]) -> Proofs:
    proved = (it for it in results if it["status"] in PROVED)
    return {it["path"]: Time(it["seconds"], strategy_seconds(it)) for it in proved}


def overhead(results: Sequence[Result], cores: int) -> str:
    """The share of the cores' seconds that no strategy accounts for, idle ones included."""
    timeouts = [it for it in results if it["status"] == "Timeout" and it["statistics"]]
    if not timeouts:
        return "unknown, without a timeout"
    whole = cores * sum(it["statistics"]["search seconds"] for it in timeouts)
    return f"{1 - sum(map(strategy_seconds, timeouts)) / whole:.1%}, over {len(timeouts)} timeouts"


def ratio(pairs: Sequence[tuple[float, float]]) -> float:
    return sum(it[0] for it in pairs) / sum(it[1] for it in pairs)


def slow_figures(pairs: Sequence[tuple[float, float]]) -> dict[str, str]:
    """Of the problems that both prove, and that take either over `SLOW` seconds."""
    draw = random.Random(0).choices
    low, *_, high = quantiles((ratio(draw(pairs, k=len(pairs))) for _ in range(2000)), n=20)
    return {
        "Time on slow problems": f"{ratio(pairs):.2f}",
        "Nine in ten resamplings": f"{low:.2f} to {high:.2f}",
        "Geometric mean": f"{geometric_mean(after / before for after, before in pairs):.2f}",
        "Faster on": f"{sum(after < before for after, before in pairs)} of {len(pairs)}",
    }


def figures(own: Proofs, first: Proofs, others: set[str]) -> dict[str, str]:
    pairs = [(own[it].wall, first[it].wall) for it in sorted(own.keys() & first.keys())]
    slow = [it for it in pairs if max(it) > SLOW]
    return {
        "Proved": f"{len(own)}",
        "Newly": f"{len(own.keys() - first.keys())}",
        "Uniquely": f"{len(own.keys() - others)}",
        "Mean wall time": f"{mean(it.wall for it in own.values()):.3f} s",
        "Mean search time": f"{mean(it.search for it in own.values()):.3f} s",
        "Faster by 1 s": f"{sum(after < before - 1 for after, before in pairs)}",
        "Slower by 1 s": f"{sum(after > before + 1 for after, before in pairs)}",
    } | (slow_figures(slow) if slow else {})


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
    for key in max(columns, key=len):
        yield f"| {key} | " + " | ".join(column.get(key, "") for column in columns) + " |"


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
    parser.add_argument("--cores", type=int, default=2, help="that each problem had")
    arguments = parser.parse_args()
    results = {path.stem: read_results(path) for path in arguments.results}
    runs = {name: proofs(it) for name, it in results.items()}
    for limit in arguments.limits:
        print(*table(runs, limit), "", sep="\n")
    for name, it in results.items():
        print(f"Overhead of `{name}`: {overhead(it, arguments.cores)}")
    if arguments.plot:
        plot(runs, max(arguments.limits), arguments.plot)


if __name__ == "__main__":
    main()
