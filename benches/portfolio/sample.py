"""Tries random `saturate` strategies, and lists those that together prove the most.

Each run's results are kept in a folder, so the search can be stopped and taken up again.
"""

import argparse
import json
import random
import subprocess
from pathlib import Path

DECIDED = ("Theorem", "Unsatisfiable", "CounterSatisfiable", "Satisfiable")
# A value that is listed twice is drawn twice as often.
CHOICES = {
    "order": "kbo kbo kbo lpo",
    "precedence": "rare rare rare common arity unary far",
    "weights": "unit unit rarity arity",
    "select": "ranked complex lookahead lookahead best best fewest fewest",
    "split": "on on on off",
    "limited": "off on",
    "shared": "off on",
    "unfold": "on on off",
    "flatten": "off off on",
    "eliminate": "off off on",
    "premises": "off off all",
    "sine": "off off off off off off 2:4",
    "naming": "32 32 8",
    "oldest": "0 0 1",
    "shallowest": "1 2 3 6",
    "smallest": "0 1 4",
    "cheapest": "2 4 8 20",
    "nearest": "0 2 6 12",
    "shortest": "0 0 2",
    "goal": "2 4 8 10",
    "distance": "0 2 6",
    "variable": "4 7 12",
    "subterm": "100 20 8",
    "skew": "0 5 15",
    "guard": "10 10 5",
    "ground": "10 10 5",
    "depth": "0 2 5 12",
}
# For unit equations, where literals, splitting and premises do not matter.
EQUATIONAL = {
    "order": "kbo kbo lpo",
    "precedence": "rare common arity unary far",
    "weights": "unit unit rarity arity",
    "limited": "off on",
    "unfold": "on off",
    "flatten": "off on",
    "join": "on",
    "shared": "off on",
    "oldest": "0 0 1",
    "shallowest": "0 1 2 4",
    "smallest": "0 0 4",
    "cheapest": "6 20",
    "nearest": "0 0 2 12",
    "goal": "3 6 10",
    "variable": "2 4 7 10 15",
    "subterm": "100 20 8",
    "skew": "0 5 20",
    "depth": "0 2 5 12",
}


def draw(choices: dict[str, str], rng: random.Random) -> str:
    settings = (f"{key}={rng.choice(values.split())}" for key, values in choices.items())
    return ",".join(["saturate", *settings])


def proved(results: Path) -> set[str]:
    rows = map(json.loads, results.read_text().splitlines())
    return {row["path"] for row in rows if row["status"] in DECIDED}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder to fill")
    parser.add_argument("problems", type=Path, help="a list of training problems")
    parser.add_argument("--count", type=int, default=20, help="how many strategies to draw")
    parser.add_argument("--steps", type=int, default=4000, help="about 0.3 s")
    parser.add_argument("--equational", action="store_true")
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    arguments.results.mkdir(exist_ok=True)
    table = {}
    for seed in range(arguments.count):
        strategy = draw(EQUATIONAL if arguments.equational else CHOICES, random.Random(seed))
        results = arguments.results / f"{seed}.jsonl"
        command = [arguments.lazycop, "batch", arguments.problems, "--cores", 1, "--jobs", 1]
        command += ["--step-limit", arguments.steps, "--strategy", strategy, "--results", results]
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        table[strategy] = proved(results)
    covered: set[str] = set()
    while gain := table[best := max(table, key=lambda it: len(table[it] - covered))] - covered:
        covered |= gain
        print(len(covered), best)


if __name__ == "__main__":
    main()
