"""Sets `--strategy saturate` beside E: problems proved, or given clauses a second.

Needs `eprover` on PATH. The list names a problem a line, relative to itself.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import geometric_mean

# The same ordering, literal selection and queues: four clauses by size to one by age.
MATCHED = (
    "saturate,unfold=off,precedence=arity,select=complex,split=off,extensional=off,"
    "oldest=1,smallest=4,shallowest=0,cheapest=0,nearest=0"
)
E_MATCHED = [
    *("-tKBO6", "-Garity", "-wconstant", "-WSelectComplex", "--no-eq-unfolding"),
    *("--destructive-er", "--forward-context-sr", "--print-statistics"),
    "-H(4*Clauseweight(ConstPrio,1,1,1),1*FIFOWeight(ConstPrio))",
]
PROVED = re.compile("SZS status (Theorem|Unsatisfiable|ContradictoryAxioms)")


def run(*command: object) -> str:
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout


def ours(lazycop: str, problem: Path, seconds: int, strategy: str) -> str:
    options = ["--cores", 1, "--guidance", "off", "--proof", "none", "--statistics"]
    return run(lazycop, problem, "-t", seconds, "--strategy", strategy, *options)


def theirs(problem: Path, seconds: int, *options: str) -> str:
    limits = [f"--soft-cpu-limit={seconds}", f"--cpu-limit={seconds + 1}"]
    return run("eprover", "-s", *limits, *options, problem)


def rates(lazycop: str, problems: list[Path], seconds: int) -> Iterator[float]:
    """Our given clauses over E's, for each problem that neither finishes."""
    for problem in problems:
        output = ours(lazycop, problem, seconds, MATCHED)
        own = re.search(r"status Timeout.*% expansions: (\d+)", output, re.DOTALL)
        output = theirs(problem, seconds, *E_MATCHED) if own else ""
        peer = re.search(r"status ResourceOut.*# Processed clauses *: (\d+)", output, re.DOTALL)
        if own and peer and int(own[1]) and int(peer[1]):
            print(f"{problem.name}: {own[1]} to {peer[1]}", flush=True)
            yield int(own[1]) / int(peer[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["proofs", "rate"])
    parser.add_argument("problems", type=Path, help="a list of problems")
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--lazycop", default="target/release/lazycop")
    arguments = parser.parse_args()
    lazycop, seconds = arguments.lazycop, arguments.seconds
    problems = [arguments.problems.parent / it for it in arguments.problems.read_text().split()]

    if arguments.measure == "rate":
        ratios = list(islice(rates(lazycop, problems, seconds), 30))
        print(f"{geometric_mean(ratios):.2f} times E's given clauses, on {len(ratios)} problems")
        return
    own = sum(bool(PROVED.search(ours(lazycop, it, seconds, "saturate"))) for it in problems)
    peer = sum(bool(PROVED.search(theirs(it, seconds, "--auto"))) for it in problems)
    print(f"Of {len(problems)} problems, lazycop proves {own} and E {peer}.")


if __name__ == "__main__":
    main()
