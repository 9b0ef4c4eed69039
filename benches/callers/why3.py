"""Proves goals of Why3's examples through the real Why3, with lazycop and E side by side.

Needs Debian's `why3`, `why3-examples` and `eprover`, and `lazycop` on PATH.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXAMPLES = Path("/usr/share/doc/why3-examples/examples")
# So that no one file dominates the sample.
MOST_GOALS_A_FILE = 20
# Exports of these are among the problems that the weights and schedules were fitted to.
TRAINED_ON = """
amortization bag braun_trees dijkstra drinker dyck einstein fact finite_tarski gcd induction
insertion_sort_list isa_planner kleene_algebra los_problem mergesort_list pairing_heap pigeonhole
remove_duplicate residual scottish_private_club swap there_and_back_again tower_of_hanoi
tree_height tree_of_list vstte10_aqueue vstte10_search_list word_common_factor
"""
# Why3's own command for E, but with E's whole schedule.
EPROVER = """
[prover]
name = "E"
version = "0"
shortcut = "e"
command = "eprover -s -R --auto-schedule --cpu-limit=%t --tstp-in %f"
driver = "eprover"
"""


def why3(*arguments: str | Path) -> str:
    command = ["why3", "prove", "-a", "split_vc", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def sample(examples: Path, goals: int, seed: int) -> Iterator[Path]:
    files = sorted(examples.glob("*.mlw"))
    random.Random(seed).shuffle(files)
    for file in (it for it in files if it.stem.replace("-", "_") not in TRAINED_ON.split()):
        count = len(re.findall(r"^goal ", why3("-D", "why3", file), re.MULTILINE))
        if goals > 0 and 0 < count <= MOST_GOALS_A_FILE:
            goals -= count
            yield file
        if goals <= 0:
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=Path, default=EXAMPLES)
    parser.add_argument("--goals", type=int, default=150, help="at least this many")
    parser.add_argument("--seconds", default="5")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        subprocess.run(["lazycop", "integrate", "why3", folder], check=True, capture_output=True)
        configuration = Path(folder, "lazycop.conf")
        configuration.write_text(configuration.read_text() + EPROVER)

        def prove(prover: str, file: Path) -> list[bool]:
            limits = ["-t", arguments.seconds, "-m", "1000"]
            output = why3("--extra-config", configuration, "-P", prover, *limits, file)
            return [it == "Valid" for it in re.findall(r"Prover result is: (\w+)", output)]

        pairs: list[tuple[bool, bool]] = []
        for file in sample(arguments.examples, arguments.goals, arguments.seed):
            ours, theirs = pool.map(prove, ["lazycop", "e"], [file, file])
            print(f"{file.stem}: {len(ours)} goals, lazycop {sum(ours)}, E {sum(theirs)}")
            pairs += zip(ours, theirs, strict=True)
    alone = pairs.count((True, False)), pairs.count((False, True))
    both = pairs.count((True, True))
    print(f"Of {len(pairs)} goals, lazycop proves {both + alone[0]} and E {both + alone[1]}.")
    print(f"Only lazycop proves {alone[0]}, and only E {alone[1]}.")


if __name__ == "__main__":
    main()
