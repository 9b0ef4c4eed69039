"""Runs strategies on a list of problems, and adds the work that each proof took to a table."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

TABLE = Path(__file__).with_name("proofs.json")
PROVED = ("Theorem", "Unsatisfiable")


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
    parser.add_argument("--seconds", required=True)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()

    for strategy in arguments.strategies:
        options = ["-t", arguments.seconds, "--cores", "1", "--strategy", strategy]
        command = [arguments.lazycop, "batch", arguments.list, *options]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        table = json.loads(TABLE.read_text())
        add(table.setdefault(strategy, {}), [json.loads(line) for line in lines])
        TABLE.write_text(json.dumps(table, indent=0) + "\n")


if __name__ == "__main__":
    main()
