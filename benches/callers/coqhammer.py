"""Closes the goals of CoqHammer's own tests with the real `hammer`: by lazycop alone, and by E.

Needs Debian's `coq`, `libcoq-hammer` and `eprover`, and `lazycop` on PATH.
"""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

TESTS = Path("/usr/share/doc/libcoq-hammer/examples/hammer_tests.v")
# The first call looks for provers, and switches on those that it finds.
PRELUDE = """
From Hammer Require Import Hammer.
Set Hammer SAutoLimit 0. Set Hammer ATPLimit {seconds}. Set Hammer GSMode {calls}.
Goal True. hammer. Qed.
Unset Hammer Z3. Unset Hammer CVC4. Unset Hammer {other}.
"""
STATEMENT = re.compile(r"^(Require .*?\.)$|^(Lemma (\w+).*?\.)\s+(?:Proof\.\s+)?(\w+)", re.M | re.S)


def attempts(source: str, count: int) -> str:
    """The first lemmas that `hammer` is to close by itself. None is kept as a premise."""
    lines = []
    for require, lemma, name, tactic in STATEMENT.findall(re.sub(r"(?s)\(\*.*?\*\)", "", source)):
        if require:
            lines.append(require)
        elif tactic == "hammer":
            report = f'tryif hammer then idtac "CLOSED {name}" else idtac "OPEN {name}".'
            lines += [lemma, report, "Abort."]
            count -= 1
        if count == 0:
            break
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=Path, default=TESTS)
    parser.add_argument("--goals", type=int, default=25)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--calls", type=int, default=os.cpu_count(), help="of a prover at once")
    arguments = parser.parse_args()
    goals = attempts(arguments.tests.read_text(), arguments.goals)
    with tempfile.TemporaryDirectory() as folder:
        command = ["lazycop", "integrate", "coqhammer", folder]
        subprocess.run(command, check=True, capture_output=True)
        os.environ["PATH"] = f"{folder}:{os.environ['PATH']}:/usr/libexec/coq-hammer"
        for prover, other in [("lazycop", "Eprover"), ("E", "Vampire")]:
            prelude = PRELUDE.format(seconds=arguments.seconds, calls=arguments.calls, other=other)
            Path(folder, "goals.v").write_text(prelude + goals)
            output = subprocess.check_output(["coqc", "goals.v"], cwd=folder, text=True)
            closed, left = (re.findall(rf"^{it} (\w+)", output, re.M) for it in ("CLOSED", "OPEN"))
            print(f"{prover} closes {len(closed)} of {len(closed + left)}, but not:", *left)


if __name__ == "__main__":
    main()
