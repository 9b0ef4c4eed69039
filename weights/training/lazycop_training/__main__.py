"""Trains, exports and evaluates lazycop's policy network."""

import logging
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from .batch import Batch
from .evaluate import evaluate
from .examples import read_folder
from .files import InputError
from .policy import LANES, Policy
from .train import Recipe, Run


def _train(arguments: Namespace) -> None:
    recipe = Recipe(**{name: getattr(arguments, name) for name in asdict(Recipe())})
    if recipe.channels % LANES:
        raise InputError(f"the prover needs --channels to be a multiple of {LANES}")
    checkpoint, device = arguments.checkpoint, arguments.device
    run = Run.load(checkpoint, device) if checkpoint.exists() else Run(recipe, device)
    if run.recipe != recipe:
        raise InputError(f"{checkpoint}: it was started with other options, {run.recipe}")
    examples = read_folder(arguments.examples, arguments.max_nodes)
    precision = torch.bfloat16 if arguments.bfloat16 else torch.float32
    run.train(examples, arguments.batches or recipe.cycle, precision, checkpoint)


def _export(arguments: Namespace) -> None:
    Run.load(arguments.checkpoint).model.fused().write(arguments.weights)


def _evaluate(arguments: Namespace) -> None:
    policy = Policy.read(arguments.weights, arguments.device)
    examples = read_folder(arguments.examples, arguments.max_nodes)
    print(f"{len(examples)} examples\npolicy   cross-entropy  top-1 accuracy")
    for name, logits_of in (("uniform", Batch.uniform_logits), ("network", policy.logits)):
        scores = evaluate(logits_of, examples, arguments.device)
        print(f"{name}  {scores.cross_entropy:13.3f}  {scores.accuracy:14.1%}")


def positive(text: str) -> int:
    if int(text) <= 0:
        raise ArgumentTypeError(f"{text} is not positive")
    return int(text)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m lazycop_training", description=__doc__)
    commands = parser.add_subparsers(required=True)

    train = commands.add_parser("train", help="train, resuming if the checkpoint exists")
    train.set_defaults(command=_train)
    train.add_argument("examples", type=Path, help="a folder from `lazycop batch --examples`")
    train.add_argument("checkpoint", type=Path)
    train.add_argument("--batches", type=positive, help="when to stop (default: one cycle)")
    train.add_argument("--bfloat16", action="store_true", help="faster, where the hardware has it")
    for name, parse, meaning in (
        ("blocks", positive, "residual blocks"),
        ("channels", positive, f"a multiple of {LANES}"),
        ("batch_size", positive, "examples in a batch"),
        ("rate", float, "the learning rate at the start of a cycle"),
        ("cycle", positive, "batches between warm restarts"),
        ("seed", int, "for the first weights and the order of examples"),
    ):
        default = getattr(Recipe, name)
        flag = "--" + name.replace("_", "-")
        train.add_argument(
            flag, type=parse, default=default, help=f"{meaning} (default: {default})"
        )

    export = commands.add_parser("export", help="write a checkpoint's weights for the prover")
    export.set_defaults(command=_export)
    export.add_argument("checkpoint", type=Path)
    export.add_argument("weights", type=Path)

    score = commands.add_parser("evaluate", help="compare exported weights with the uniform policy")
    score.set_defaults(command=_evaluate)
    score.add_argument("examples", type=Path, help="a folder of held-out examples")
    score.add_argument("weights", type=Path)

    default_device = "cuda" if torch.cuda.is_available() else "cpu"
    for command in (train, score):
        command.add_argument("--max-nodes", type=positive, help="skip larger graphs")
        command.add_argument(
            "--device", choices=sorted({"cpu", default_device}), default=default_device
        )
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
