"""Whether the status line comes in time under a hammer's crowding, and under CASC's limits.

Needs `lazycop` on PATH, and Linux.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple


class Ending(NamedTuple):
    status: str
    seconds: float
    peak_mib: int


def run(command: Sequence[str | Path]) -> Ending:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        line, seconds = child.stdout.readline(), time.monotonic() - start
        assert line.startswith("% SZS status ") and "% SZS status " not in child.stdout.read()
        peak = os.wait4(child.pid, 0)[2].ru_maxrss
    return Ending(line.split()[3], round(seconds, 3), peak >> 10)


def run_as_in_casc(folder: str, problem: Path, megabytes: str) -> Ending:
    subprocess.check_call(["tar", "-xf", "lazycop-starexec.tar"], cwd=folder)
    limits = ["WALLCLOCK_LIMIT=120", "CPU_LIMIT=960", f"MAX_MEM={megabytes}"]
    # `nproc` believes this, so there are eight threads on any machine.
    environment = ["OMP_NUM_THREADS=8", *(f"STAREXEC_{it}" for it in limits)]
    return run(["env", *environment, f"{folder}/bin/starexec_run_default", problem])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("caller", choices=["coqhammer", "starexec"])
    parser.add_argument("problems", type=Path, nargs="+")
    parser.add_argument("--memory", default="8192", metavar="MB", help="for starexec")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(7) as pool:
        subprocess.check_output(["lazycop", "integrate", arguments.caller, folder])
        for problem in arguments.problems:
            if arguments.caller == "coqhammer":
                endings = list(pool.map(run, [[f"{folder}/vampire", "-t", "5", problem]] * 7))
            else:
                endings = [run_as_in_casc(folder, problem, arguments.memory)]
            print(problem.name, max(endings, key=lambda it: it.seconds), flush=True)


if __name__ == "__main__":
    main()
