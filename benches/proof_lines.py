"""Compares the length of lazycop's proofs with E's, in lines.

Each argument is a file of results from `lazycop batch --proof tstp`. Type declarations do not
count. E nests several inferences in one line, and those count as one.
"""

import argparse
import json
import re
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

STEP = re.compile(r"^(?:cnf|fof|tff|tcf)\([^,]*, (?!type)", re.MULTILINE)
SECONDS = 3


def ratio(result: dict[str, Any]) -> float | None:
    """None unless E proves it too."""
    command = ["eprover", "--auto", "--proof-object", "--silent", "--free-numbers"]
    command += [f"--cpu-limit={SECONDS}", result["path"]]
    output = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    if "Proof found" not in output:
        return None
    return len(STEP.findall(result["proof"])) / len(STEP.findall(output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    lines = [line for it in parser.parse_args().results for line in it.read_text().splitlines()]
    proved = [it for it in map(json.loads, lines) if it["status"] in ("Theorem", "Unsatisfiable")]
    with ThreadPoolExecutor(2) as pool:
        ratios = [it for it in pool.map(ratio, proved) if it is not None]
    deciles = statistics.quantiles(ratios, n=10)
    print(f"{len(ratios)} problems: median {deciles[4]:.2f}, ninth decile {deciles[8]:.2f}")


if __name__ == "__main__":
    main()
