"""Rounds of proving and training. Everything is kept in one folder, so a kill loses nothing."""

import json
import logging
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import torch
from matplotlib.figure import Figure

from .examples import NoExamplesError
from .files import InputError, replacing
from .network import Network, read_networks, write_networks
from .shards import Shards
from .train import Recipe, Run

PROVED = ("Theorem", "Unsatisfiable")

log = logging.getLogger(__name__)


class Row(NamedTuple):
    round: int
    problems: int
    proved: int
    proved_so_far: int
    # The most of any network, behind the weights that the round proved with.
    training_steps: int


@dataclass(frozen=True)
class Loop:
    folder: Path
    # `lazycop batch` with its problems and options.
    prover: Sequence[str]
    # Of the networks to train. Those without a start begin from random weights.
    recipes: Mapping[str, Recipe]
    starts: Mapping[str, Network]
    precision: torch.dtype
    device: str
    shards: Shards | None = None

    def weights(self, number: int) -> Path:
        """Those that were trained after a round."""
        return self.folder / f"weights-{number}.safetensors"

    def prove(self, number: int) -> dict[str, bool]:
        results = self.folder / f"round-{number}.jsonl"
        command = [*self.prover, "--examples", str(self.folder / "examples")]
        command += ["--teach", ",".join(self.recipes)]
        if number > 0:
            command += ["--weights", str(self.weights(number - 1))]
            if not {"cpu", "cuda"} & {it.removeprefix("--guidance=") for it in self.prover}:
                command += ["--guidance", "auto"]
        if self.shards and not results.exists():
            self.shards.run(command, results)
        command += ["--results", str(results)]
        # Exit code 3 means a crash on some problem, whose result says so.
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode not in (0, 3):
            raise InputError(f"round {number} did not finish")
        records = map(json.loads, results.read_text().splitlines())
        return {record["path"]: record["status"] in PROVED for record in records}

    def train(self, task: str, number: int) -> Network | None:
        """One more cycle, unless there is nothing to learn from."""
        recipe = self.recipes[task]
        try:
            graphs = recipe.read(self.folder / "examples")
        except NoExamplesError as error:
            log.warning("%s, so the %s network stays the built-in one", error, task)
            return None
        checkpoint = self.folder / f"{task}.checkpoint"
        run = Run.resume(checkpoint, recipe, self.starts.get(task), self.device)
        log.info("round %d: training the %s network", number, task)
        run.train(graphs, (number + 1) * recipe.cycle, self.precision, checkpoint)
        return run.model.fused()

    def rounds(self, count: int) -> Iterator[Row]:
        """Round 0 proves without new weights, and the last round only proves."""
        self.folder.mkdir(parents=True, exist_ok=True)
        so_far: set[str] = set()
        for number in range(count + 1):
            results = self.prove(number)
            so_far |= {path for path, is_proved in results.items() if is_proved}
            steps = number * max(it.cycle for it in self.recipes.values())
            yield Row(number, len(results), sum(results.values()), len(so_far), steps)
            if number < count and not self.weights(number).exists():
                trained = {task: it for task in self.recipes if (it := self.train(task, number))}
                write_networks(trained, self.weights(number))


def built_in_networks(lazycop: str, folder: Path) -> dict[str, Network]:
    """Keeps a copy in the folder, so that a resumed run starts from the same."""
    path = folder / "built-in.safetensors"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            if subprocess.run(
                [lazycop, "generate", "weights"], stdout=file, check=False
            ).returncode:
                raise InputError(f"{lazycop} did not give its weights")
    return read_networks(path)


def table(rows: Sequence[Row]) -> str:
    lines = ["| Round | Proved | Proved so far | Training steps |", "|--:|--:|--:|--:|"]
    for row in rows:
        counts = (f"{it} ({it / row.problems:.1%})" for it in (row.proved, row.proved_so_far))
        lines.append(f"| {row.round} | {' | '.join(counts)} | {row.training_steps} |")
    return "\n".join(lines) + "\n"


def report(rows: Sequence[Row], folder: Path) -> None:
    figure = Figure(figsize=(5, 3), layout="constrained")
    axes, numbers = figure.subplots(), [row.round for row in rows]
    axes.plot(numbers, [row.proved_so_far for row in rows], "s--", label="so far")
    axes.plot(numbers, [row.proved for row in rows], "o-", label="in the round")
    axes.set(xlabel="round", ylabel="problems proved", xticks=numbers)
    axes.legend()
    with replacing(folder / "rounds.svg") as file:
        figure.savefig(file, format="svg")
    with replacing(folder / "rounds.md") as file:
        file.write(table(rows).encode())
