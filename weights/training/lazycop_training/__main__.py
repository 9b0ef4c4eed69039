"""Trains lazycop's networks on its own proofs and traces."""

import logging
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

import torch

from . import loop
from .batch import Batch
from .evaluate import evaluate
from .examples import read_folder
from .files import InputError
from .network import LANES, TASKS, Network, read_networks, write_networks
from .scheduling.compare import compare
from .scheduling.export import export_predictor
from .scheduling.traces import read_traces
from .shards import Shards
from .train import RECIPES, Recipe, Run


def _recipe(task: str, arguments: Namespace) -> Recipe:
    given = {field.name: getattr(arguments, field.name) for field in fields(Recipe)[1:]}
    recipe = replace(RECIPES[task], **{name: it for name, it in given.items() if it is not None})
    if recipe.channels % LANES:
        raise InputError(f"the prover needs --channels to be a multiple of {LANES}")
    return recipe


def _loop(arguments: Namespace) -> None:
    problems = [str(path.absolute()) for path in arguments.problems]
    prover = [arguments.lazycop, "batch", *problems, *shlex.split(arguments.options)]
    recipes = {task: _recipe(task, arguments) for task in TASKS}
    folder, rows = arguments.folder.absolute(), []
    if (arguments.shards is None) != (arguments.launcher is None):
        raise InputError("--shards and --launcher go together")
    shards = arguments.shards and Shards(arguments.shards, arguments.launcher)
    rounds = loop.Loop(folder, prover, recipes, arguments.precision, arguments.device, shards)
    for row in rounds.rounds(arguments.rounds):
        rows.append(row)
        loop.report(rows, folder)
        logging.info("round %d: %d of %d proved", row.round, row.proved, row.problems)
    print(f"{loop.table(rows)}\nThe weights are {rounds.weights(arguments.rounds - 1)}")


def _train(arguments: Namespace) -> None:
    recipe, checkpoint = _recipe(arguments.task, arguments), arguments.checkpoint
    run = Run.resume(checkpoint, recipe, arguments.device)
    examples = read_folder(arguments.examples / recipe.task, recipe.max_nodes)
    run.train(examples, arguments.batches or recipe.cycle, arguments.precision, checkpoint)


def _export(arguments: Namespace) -> None:
    path, run = arguments.weights, Run.load(arguments.checkpoint)
    if path.exists():
        others = read_networks(path)
    else:
        others = dict.fromkeys(TASKS, Network.uniform())
        logging.info("%s is new, so its networks other than %s are uniform", path, run.recipe.task)
    write_networks(others | {run.recipe.task: run.model.fused()}, path)


def _evaluate(arguments: Namespace) -> None:
    network = read_networks(arguments.weights, arguments.device)[arguments.task]
    examples = read_folder(arguments.examples / arguments.task, arguments.max_nodes)
    print(
        f"{sum(len(it.taken) for it in examples)} choices\n         cross-entropy  top-1 accuracy"
    )
    for name, logits_of in (("uniform", Batch.uniform_logits), ("network", network.logits)):
        scores = evaluate(logits_of, examples, arguments.device)
        print(f"{name}  {scores.cross_entropy:13.4f}  {scores.accuracy:14.1%}")


def _compare(arguments: Namespace) -> None:
    print(*compare(read_traces(arguments.traces)), sep="\n")


def _predictor(arguments: Namespace) -> None:
    export_predictor(read_traces(arguments.traces), arguments.weights)


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ArgumentTypeError(f"{text} is not positive")
    return int(text)


def natural(text: str) -> int:
    return 0 if int(text) == 0 else positive(text)


def positive_number(text: str) -> float:
    if not float(text) > 0:
        raise ArgumentTypeError(f"{text} is not positive")
    return float(text)


def _add_recipe(command: ArgumentParser) -> None:
    for name, parse, meaning in (
        ("blocks", positive, "residual blocks"),
        ("channels", positive, f"a multiple of {LANES}"),
        ("batch_nodes", positive, "a batch takes examples until it has this many nodes"),
        ("rate", positive_number, "the learning rate at the start of a cycle"),
        ("cycle", positive, "batches between warm restarts, and so in a round"),
        ("max_nodes", positive, "larger graphs are skipped"),
        ("seed", natural, "for the first weights and the order of examples"),
    ):
        defaults = ", ".join(f"{task} {getattr(RECIPES[task], name)}" for task in TASKS)
        flag = "--" + name.replace("_", "-")
        command.add_argument(flag, type=parse, help=f"{meaning} (default: {defaults})")
    command.add_argument(
        "--bfloat16",
        action="store_const",
        dest="precision",
        const=torch.bfloat16,
        default=torch.float32,
        help="faster, where the hardware has it",
    )


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m lazycop_training", description=__doc__)
    commands = parser.add_subparsers(required=True)

    rounds = commands.add_parser("loop", help="prove and train in rounds; resumes when run again")
    rounds.set_defaults(command=_loop)
    rounds.add_argument("folder", type=Path, help="for results, examples, weights and the report")
    rounds.add_argument("problems", type=Path, nargs="+", help="lists, directories or problems")
    rounds.add_argument("--rounds", type=positive, default=3, help="of training (default: 3)")
    rounds.add_argument("--lazycop", default="lazycop", help="the prover's path")
    rounds.add_argument("--options", default="-t 1", help="for `lazycop batch` (default: '-t 1')")
    rounds.add_argument("--shards", type=positive, metavar="N", help="split each round's proving")
    rounds.add_argument(
        "--launcher",
        metavar="COMMAND",
        help="runs the script that is appended to it once a shard, and waits: "
        "'seq N | parallel -q', or 'sbatch --wait --array=1-N'",
    )

    train = commands.add_parser("train", help="train one network; resumes when run again")
    train.set_defaults(command=_train)
    export = commands.add_parser("export", help="put a checkpoint's network into a weights file")
    export.set_defaults(command=_export)
    score = commands.add_parser("evaluate", help="compare a network with the uniform policy")
    score.set_defaults(command=_evaluate)

    rivals = commands.add_parser("compare", help="cross-validate the predictors of success")
    rivals.set_defaults(command=_compare)
    predictor = commands.add_parser("predictor", help="train the scheduler's predictor")
    predictor.set_defaults(command=_predictor)

    for command in (rivals, predictor):
        command.add_argument("traces", type=Path, help="a folder from `lazycop --traces`")
    for command in (train, score):
        command.add_argument("task", choices=TASKS)
        command.add_argument("examples", type=Path, help="a folder from `lazycop --examples`")
    score.add_argument("--max-nodes", type=positive, help="skip larger graphs")
    for command in (train, export):
        command.add_argument("checkpoint", type=Path)
    for command in (export, score, predictor):
        command.add_argument("weights", type=Path)
    train.add_argument("--batches", type=positive, help="when to stop (default: one cycle)")
    for command in (rounds, train):
        _add_recipe(command)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    for command in (rounds, train, score):
        command.add_argument("--device", choices=sorted({"cpu", device}), default=device)
    return parser


def main(command_line: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(command_line)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # Gradients fade with distance from the actions, and subnormal numbers are slow.
    torch.set_flush_denormal(True)
    try:
        arguments.command(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
