"""Runs strategies on a list of problems, and adds the work that each proof took to a table."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

TABLE = Path(__file__).with_name("proofs.json")
PROVED = ("Theorem", "Unsatisfiable")


def batch(lazycop: str, problems: Path, seconds: float, *options: object) -> list[dict[str, Any]]:
    """The result of each problem, on one core."""
    command = [lazycop, "batch", problems, "--cores", 1, "-t", seconds, *options]
    finished = subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return [json.loads(line) for line in finished.stdout.splitlines()]


def add(entry: dict[str, Any], results: list[dict[str, Any]]) -> None:
    proofs = {it["problem"]: it["statistics"]["work"] for it in results if it["status"] in PROVED}
    entry["work"] = dict(sorted((entry.get("work", {}) | proofs).items()))
    figures = [it["statistics"] for it in results if it["status"] == "Timeout"]
    if rates := [it["search seconds"] / it["work"] for it in figures if it.get("work")]:
        entry["nanoseconds_per_work"] = round(1e9 * statistics.median(rates))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("strategies", nargs="+")
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    for strategy in arguments.strategies:
        options = ("--strategy", strategy)
        results = batch(arguments.lazycop, arguments.list, arguments.seconds, *options)
        table = json.loads(TABLE.read_text())
        add(table.setdefault(strategy, {}), results)
        TABLE.write_text(json.dumps(table, indent=0) + "\n")


if __name__ == "__main__":
    main()
