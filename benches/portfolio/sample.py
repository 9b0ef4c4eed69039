"""Tries random `saturate` strategies, and lists those that together prove the most.

Each run's results are kept in a folder, so the search can be stopped and taken up again.
"""

import argparse
import json
import random
import subprocess
from pathlib import Path

PROVED = ("Theorem", "Unsatisfiable")
# A value that is listed twice is drawn twice as often.
CHOICES = {
    "order": "kbo kbo kbo lpo",
    "precedence": "rare rare rare common arity unary far",
    "weights": "unit unit rarity arity",
    "select": "ranked ranked negative complex lookahead lookahead best fewest fewest",
    "split": "on on on off",
    "unfold": "on on off",
    "flatten": "off off on",
    "eliminate": "off off on",
    "premises": "off off all",
    "naming": "32 32 8",
    "oldest": "0 0 1",
    "shallowest": "2 3 6",
    "smallest": "0 1 4",
    "cheapest": "2 4 8",
    "nearest": "2 6 12",
    "shortest": "0 0 2",
    "goal": "2 4 8",
    "distance": "0 2 6",
    "variable": "4 7 12",
    "subterm": "100 20 8",
    "skew": "0 5 15",
    "guard": "10 10 5",
    "ground": "10 10 5",
    "depth": "2 5 12",
}


def draw(rng: random.Random) -> str:
    settings = (f"{key}={rng.choice(values.split())}" for key, values in CHOICES.items())
    return ",".join(["saturate", *settings])


def proved(results: Path) -> set[str]:
    rows = map(json.loads, results.read_text().splitlines())
    return {row["path"] for row in rows if row["status"] in PROVED}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder to fill")
    parser.add_argument("problems", type=Path, help="a list of training problems")
    parser.add_argument("--count", type=int, default=20, help="how many strategies to draw")
    parser.add_argument("--seconds", type=float, default=0.3)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    arguments.results.mkdir(exist_ok=True)
    table = {}
    for seed in range(arguments.count):
        strategy, results = draw(random.Random(seed)), arguments.results / f"{seed}.jsonl"
        command = [arguments.lazycop, "batch", arguments.problems, "--cores", 1]
        command += ["-t", arguments.seconds, "--strategy", strategy, "--results", results]
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        table[strategy] = proved(results)
    covered: set[str] = set()
    while gain := table[best := max(table, key=lambda it: len(table[it] - covered))] - covered:
        covered |= gain
        print(len(covered), best)


if __name__ == "__main__":
    main()
