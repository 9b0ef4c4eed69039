"""Proves goals of Why3's examples through the real Why3, with lazycop beside Z3 and cvc5.

Needs Debian's `why3`, `why3-examples` and `cvc5`, and `lazycop` and `z3` on PATH. The seed deals
the programs into two halves. Tune on the one, and report on the other.
"""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

EXAMPLES = Path("/usr/share/doc/why3-examples/examples")
# So that no one program dominates the sample.
MOST_GOALS_A_PROGRAM = 100
# Exports of these are among the problems that the weights and schedules were fitted to.
TRAINED_ON = """
amortization bag braun_trees dijkstra drinker dyck einstein fact finite_tarski gcd induction
insertion_sort_list isa_planner kleene_algebra los_problem mergesort_list pairing_heap pigeonhole
remove_duplicate residual scottish_private_club swap there_and_back_again tower_of_hanoi
tree_height tree_of_list vstte10_aqueue vstte10_search_list word_common_factor
"""
# Why3's own commands. It has no driver for cvc5, which gets CVC4's with a logic that it knows.
PEERS = """
[prover]
name = "Z3"
version = "0"
shortcut = "z3"
command = "z3 -smt2 -T:%t sat.random_seed=42 nlsat.randomize=false smt.random_seed=42 -st %f"
driver = "z3_471"

[prover]
name = "cvc5"
version = "0"
shortcut = "cvc5"
command = "cvc5 --tlimit=%t000 --lang=smt2 %f"
driver = "{folder}/cvc5.drv"
"""
CVC5_DRIVER = 'prelude "(set-logic ALL)"\nimport "{drivers}/cvc4_16.gen"\n'


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def why3(*arguments: str | Path) -> str:
    return run("why3", "prove", "-a", "split_vc", *arguments)


def draw(examples: Path, half: str, seed: int) -> Iterator[Path]:
    programs = sorted(examples.glob("*.mlw"))
    random.Random(seed).shuffle(programs)
    test = [it for it in programs[::2] if it.stem.replace("-", "_") not in TRAINED_ON.split()]
    for program in test if half == "test" else programs[1::2]:
        goals = len(re.findall(r"^goal ", why3("-D", "why3", program), re.MULTILINE))
        if 0 < goals <= MOST_GOALS_A_PROGRAM:
            yield program


def configure(folder: Path) -> Path:
    subprocess.run(["lazycop", "integrate", "why3", folder], check=True, capture_output=True)
    drivers = Path(run("why3", "--print-datadir").strip(), "drivers")
    (folder / "cvc5.drv").write_text(CVC5_DRIVER.format(drivers=drivers))
    configuration = folder / "lazycop.conf"
    configuration.write_text(configuration.read_text() + PEERS.format(folder=folder))
    return configuration


def export(configuration: Path, program: Path, target: Path, most: int) -> None:
    """Writes a sample of the program's goals as lazycop gets them."""
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        why3("-D", configuration.with_suffix(".drv"), "-o", folder, program)
        goals = sorted(Path(folder).glob("*.smt2"))
        for goal in random.Random(0).sample(goals, min(most, len(goals))):
            shutil.copy(goal, target)


def prove(configuration: Path, seconds: str, program: Path, prover: str) -> list[bool]:
    limits = ["-t", seconds, "-m", "1000"]
    output = why3("--extra-config", configuration, "-P", prover, *limits, program)
    return [it == "Valid" for it in re.findall(r"Prover result is: (\w+)", output)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=Path, default=EXAMPLES)
    parser.add_argument("--half", choices=["test", "tuning"], default="test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--provers", nargs="+", default=["lazycop", "z3", "cvc5"])
    parser.add_argument("--seconds", default="1")
    parser.add_argument("--jobs", type=int, default=1, help="provers to run at once")
    parser.add_argument("--export", type=Path, help="write the goals here, and prove none")
    parser.add_argument("--most", type=int, default=10, help="goals to export from each program")
    arguments = parser.parse_args()
    programs = islice(draw(arguments.examples, arguments.half, arguments.seed), arguments.programs)
    provers: list[str] = arguments.provers
    goals: list[tuple[bool, ...]] = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        configuration = configure(Path(folder))
        for program in programs:
            if arguments.export:
                export(configuration, program, arguments.export, arguments.most)
                continue
            attempt = partial(prove, configuration, arguments.seconds, program)
            results = list(pool.map(attempt, provers))
            counts = (f"{name} {sum(it)}" for name, it in zip(provers, results, strict=True))
            print(f"{program.stem}: {len(results[0])} goals, {', '.join(counts)}", flush=True)
            goals += zip(*results, strict=True)
    for place, name in enumerate(provers if goals else []):
        proved = [goal for goal in goals if goal[place]]
        alone = sum(sum(goal) == 1 for goal in proved)
        print(f"{name} proves {len(proved)} of {len(goals)} goals, and {alone} that no other does.")


if __name__ == "__main__":
    main()
