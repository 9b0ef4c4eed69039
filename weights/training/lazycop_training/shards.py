"""A round's proving, spread by the user's own launcher over machines that share a file system."""

import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .files import InputError, replacing

SCRIPT = """\
#!/bin/sh
shard=${{1:-$SLURM_ARRAY_TASK_ID}}
cd {directory} || exit
{batch} --shard "$shard/{count}" --results {stem}"$shard.jsonl" >/dev/null
# Exit code 3 means a crash on some problem, whose result says so.
code=$?
[ $code = 0 ] || [ $code = 3 ]
"""


@dataclass(frozen=True)
class Shards:
    count: int
    # A shell command, which takes a script as its last argument.
    launcher: str

    def run(self, batch: Sequence[str], results: Path) -> None:
        """Runs every shard of a `lazycop batch` command, and joins their results."""
        script, stem = results.with_suffix(".sh"), f"{results.with_suffix('')}-shard-"
        text = SCRIPT.format(
            directory=shlex.quote(str(Path.cwd())),
            batch=shlex.join(batch),
            count=self.count,
            stem=shlex.quote(stem),
        )
        with replacing(script) as file:
            file.write(text.encode())
        script.chmod(0o755)
        launch = f"{self.launcher} {shlex.quote(str(script))}"
        if subprocess.run(launch, shell=True, check=False).returncode != 0:
            raise InputError(f"this failed: {launch}")
        parts = [Path(f"{stem}{number}.jsonl") for number in range(1, self.count + 1)]
        if missing := [it.name for it in parts if not it.exists()]:
            raise InputError(f"this did not make {missing[0]}: {launch}")
        with replacing(results) as file:
            file.writelines(it.read_bytes() for it in parts)
