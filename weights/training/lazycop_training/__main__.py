"""Trains lazycop's networks on its own proofs and traces."""

import logging
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

import torch

from . import lessons, loop
from .batch import Batch
from .evaluate import evaluate, places
from .examples import read_file, read_folder
from .files import InputError
from .network import LANES, TASKS, Network, read_network, write_networks
from .scheduling.compare import compare
from .scheduling.export import export_predictor
from .scheduling.traces import read_traces
from .shards import Shards
from .train import RECIPES, Recipe, Run


def _recipe(task: str, start: Network | None, arguments: Namespace) -> Recipe:
    if start and (arguments.blocks or arguments.channels):
        raise InputError("--blocks and --channels are those of the weights to start from")
    given = {field.name: getattr(arguments, field.name) for field in fields(Recipe)[1:-1]}
    recipe = RECIPES[task].for_fine_tuning(start) if start else RECIPES[task]
    recipe = replace(recipe, **{name: it for name, it in given.items() if it is not None})
    if recipe.channels % LANES:
        raise InputError(f"the prover needs --channels to be a multiple of {LANES}")
    return recipe


def _loop(arguments: Namespace) -> None:
    problems = [str(path.absolute()) for path in arguments.problems]
    prover = [arguments.lazycop, "batch", *problems, *shlex.split(arguments.options)]
    folder, rows = arguments.folder.absolute(), []
    is_random = arguments.random_start or arguments.blocks or arguments.channels
    starts = {} if is_random else loop.built_in_networks(arguments.lazycop, folder)
    recipes = {task: _recipe(task, starts.get(task), arguments) for task in arguments.networks}
    if (arguments.shards is None) != (arguments.launcher is None):
        raise InputError("--shards and --launcher go together")
    shards = arguments.shards and Shards(arguments.shards, arguments.launcher)
    rounds = loop.Loop(
        folder, prover, recipes, starts, arguments.precision, arguments.device, shards
    )
    for row in rounds.rounds(arguments.rounds):
        rows.append(row)
        loop.report(rows, folder)
        logging.info("round %d: %d of %d proved", row.round, row.proved, row.problems)
    print(f"{loop.table(rows)}\nThe weights are {rounds.weights(arguments.rounds - 1)}")


def _train(arguments: Namespace) -> None:
    start = arguments.start and read_network(arguments.start, arguments.task)
    recipe, checkpoint = _recipe(arguments.task, start, arguments), arguments.checkpoint
    run = Run.resume(checkpoint, recipe, start, arguments.device)
    graphs = [it for folder in arguments.examples for it in recipe.read(folder)]
    run.train(graphs, arguments.batches or recipe.cycle, arguments.precision, checkpoint)


def _export(arguments: Namespace) -> None:
    run = Run.load(arguments.checkpoint)
    write_networks({run.recipe.task: run.model.fused()}, arguments.weights)


def _evaluate(arguments: Namespace) -> None:
    network = read_network(arguments.weights, arguments.task, arguments.device)
    folder = arguments.examples / arguments.task
    if network.ranker:
        taught = read_folder(folder, lessons.read_file, arguments.max_nodes)
        print(f"{len(taught)} lessons\n          mean place of a useful candidate")
        for name, place in places(network, taught, arguments.device).items():
            print(f"{name:8}  {place:.1f}")
        return
    examples = read_folder(folder, read_file, arguments.max_nodes)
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
    rounds.add_argument(
        "--networks", nargs="+", choices=TASKS, default=TASKS, help="those to train (default: all)"
    )
    rounds.add_argument(
        "--random-start",
        action="store_true",
        help="and not from the built-in weights; implied by a shape",
    )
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
    predictor = commands.add_parser(
        "predictor", help="train the scheduler's predictor into a weights file"
    )
    predictor.set_defaults(command=_predictor)

    for command in (rivals, predictor):
        command.add_argument("traces", type=Path, help="a folder from `lazycop --traces`")
    for command in (train, score):
        command.add_argument("task", choices=TASKS)
    train.add_argument("examples", type=Path, nargs="+", help="folders from `lazycop --examples`")
    score.add_argument("examples", type=Path, help="a folder from `lazycop --examples`")
    train.add_argument("--start", type=Path, metavar="WEIGHTS", help="fine-tune these")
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
