"""Inferences a second of the depth-first engine beside meanCoP's, with the same cuts.

A problem counts if neither proves it and meanCoP spends a while on the depths that it completes.
"""

import argparse
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

SECONDS = 1.0


def meancop_rate(program: str, problem: Path) -> float | None:
    """Its log gives the inferences of each completed depth."""
    command = ["timeout", str(SECONDS), program, "--conj", "--cuts", "rex", str(problem)]
    began, ended, inferences = None, 0.0, 0
    with subprocess.Popen(
        command,
        env=os.environ | {"LOG": "info"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        for line in child.stderr or []:
            if began is None and "search with depth" in line:
                began = time.perf_counter()
            if completed := re.search(r"completed after (\d+)", line):
                inferences, ended = inferences + int(completed[1]), time.perf_counter()
    if child.returncode == 0 or began is None or ended - began < SECONDS / 20:
        return None
    return inferences / (ended - began)


def lazycop_rate(program: str, problem: Path) -> float | None:
    options = ["--strategy", "depth", "--guidance", "off", "--statistics", "-t", str(SECONDS)]
    output = subprocess.run([program, *options, problem], capture_output=True, text=True).stdout
    figures = dict(re.findall(r"^% ([a-z ]+): (.*)$", output, re.MULTILINE))
    if "Timeout" not in output or not figures:
        return None
    return int(figures["inferences"]) / float(figures["search seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="+", type=Path)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    parser.add_argument("--meancop", default="meancop")
    arguments = parser.parse_args()

    ratios = []
    for problem in arguments.problems:
        theirs = meancop_rate(arguments.meancop, problem)
        if theirs and (ours := lazycop_rate(arguments.lazycop, problem)):
            ratios.append(ours / theirs)
            print(f"{problem.stem:12} {ours:12.0f} {theirs:12.0f} {ratios[-1]:6.2f}")
    print(f"geometric mean over {len(ratios)}: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
