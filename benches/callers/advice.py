"""Counts what E proves with and without `lazycop advise`.

Needs `eprover` and `lazycop` on PATH. The list names a problem a line, relative to itself.
"""

import argparse
import re
import subprocess
import time
from pathlib import Path


def whole(path: Path) -> str:
    """The problem's text, with that of its includes."""
    return re.sub(r"include\('(.*)'\)\.", lambda it: whole(path.parent / it[1]), path.read_text())


def spelled(text: str) -> str:
    """E would take Mizar's numerals for integers."""
    return re.sub(r"(?<![\w'])(\d+)(?![\w'])", r"np__\1", text)


def proves(problem: str, seconds: int) -> bool:
    command = ["eprover", "--auto", "-s", f"--cpu-limit={seconds}"]
    output = subprocess.run(command, input=problem, capture_output=True, text=True, check=False)
    return "SZS status Theorem" in output.stdout or "ContradictoryAxioms" in output.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path)
    parser.add_argument("--top", default="96")
    parser.add_argument("--seconds", type=int, default=10)
    arguments = parser.parse_args()

    alone, advised, slowest = 0, 0, 0.0
    for line in arguments.list.read_text().split():
        problem = spelled(whole(arguments.list.parent / line))
        start, command = time.monotonic(), ["lazycop", "advise", "--top", arguments.top]
        advice = subprocess.check_output(command, input=problem, text=True)
        slowest = max(slowest, time.monotonic() - start)
        alone += proves(problem, arguments.seconds)
        advised += proves(advice, arguments.seconds)
        print(f"{line}: {alone} alone, {advised} advised, in at most {slowest:.2f} s", flush=True)


if __name__ == "__main__":
    main()
