"""Replays schedules over traces, to compare rules and choose their constants.

Predictors are replayed only on the problems that their fold held out.
A rule's two constants are chosen on all of them. Needs `pip install ./weights/training`.
"""

import argparse
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from lazycop_training.scheduling import fit, replay, samples
from lazycop_training.scheduling.predictors import BUILT_IN
from lazycop_training.scheduling.replay import Course, Listed, Problem, Ranked, Rule, Scheduler
from lazycop_training.scheduling.traces import Trace, read_traces

PORTFOLIO = Path(__file__).parents[2] / "src/portfolio"
# Traces say little about runs that take more core-seconds than this.
HORIZON = 12
SLOW = 0.1
# The first slice of `sequential`, in reports.
SEQUENTIAL_SLICE = 64


def scored(traces: Sequence[Trace], predictor: str) -> list[Problem]:
    asked = list(samples.questions(traces))
    outputs = fit.cross_validate(
        predictor, samples.Table.of(asked), fit.folds(asked), fit.rate_loss
    )
    scores: dict[Trace, dict[int, float]] = defaultdict(dict)
    for it, score in zip(asked, outputs.exp().tolist(), strict=True):
        scores[it.trace][int(it.trace.checkpoints[it.checkpoint])] = score
    return replay.problems(Course(it, scores[it]) for it in traces)


@dataclass
class Trial:
    problems: list[Problem]
    scheduler: Callable[[Problem], Scheduler]

    def times(self, cores: int = 2) -> list[float]:
        return [
            replay.replay(it, self.scheduler(it), cores, HORIZON / cores) for it in self.problems
        ]

    def cost(self) -> float:
        """The root keeps the few slowest problems from deciding everything."""
        return statistics.mean(math.sqrt(min(it, HORIZON / 2)) for it in self.times())


def ranked(problems: list[Problem], rule: Rule) -> Trial:
    return Trial(problems, lambda _: Ranked(rule))


def best_rule(problems: list[Problem], rule: Rule, new_scores: Sequence[float]) -> Rule:
    grid = product(new_scores, (0.7, 0.8, 0.9, 1))
    rules = (replace(rule, new_score=score, decay=decay) for score, decay in grid)
    return min(rules, key=lambda it: ranked(problems, it).cost())


def figures(trial: Trial, sequential: Trial, cores: int = 2) -> str:
    times = trial.times(cores)
    pairs = zip(times, sequential.times(cores), strict=True)
    slow = [it for it in pairs if SLOW < max(it) < math.inf]
    ratio = sum(it[0] for it in slow) / sum(it[1] for it in slow) if slow else math.nan
    proved = [sum(it <= limit for it in times) for limit in (0.1, 1, HORIZON / cores)]
    return f"proved in 0.1 s, 1 s and at all: {proved}; time against sequential: {ratio:.2f}"


def variations(rule: Rule) -> Iterator[tuple[str, Rule]]:
    for factor in (2, 4):
        yield f"first slice times {factor}", replace(rule, first=factor * rule.first)
        yield f"later slices times {factor}", replace(rule, stride=factor * rule.stride)
    for strategy in rule.strategies[1:]:
        rest = [it for it in rule.strategies if it != strategy]
        yield f"without {strategy}", replace(rule, strategies=rest)
        yield f"{strategy} third", replace(rule, strategies=[*rest[:2], strategy, *rest[2:]])


def report(traces: Sequence[Trace], predictors: Sequence[str]) -> Iterator[str]:
    lines = (PORTFOLIO / "pool.txt").read_text().splitlines()
    pool = [it.split()[1] for it in lines if it[0] != "#"]
    problems = {name: scored(traces, name) for name in {BUILT_IN, *predictors}}
    built_in = problems[BUILT_IN]
    sequential = Trial(built_in, lambda _: Listed((it, SEQUENTIAL_SLICE) for it in pool))
    yield f"sequential, on {len(built_in)} problems: {figures(sequential, sequential)}"

    per_work, scores = Rule(pool, lambda score, reports: score / reports), (0.02, 0.04, 0.08, 0.16)
    families = {
        "round-robin": (built_in, replace(per_work, predicts=False), (0.04, 0.15, 0.5)),
        "by score alone": (built_in, Rule(pool, lambda score, _: score), (0.05, 0.1, 0.2, 0.5)),
    } | {name: (problems[name], per_work, scores) for name in problems}
    rules = {name: best_rule(*family) for name, family in families.items()}
    for name, rule in rules.items():
        outcome = figures(ranked(families[name][0], rule), sequential)
        yield f"{name}, new score {rule.new_score}, decay {rule.decay}: {outcome}"

    rule = rules[BUILT_IN]
    for cores in (1, 4, 8):
        yield f"{BUILT_IN}, {cores} cores: {figures(ranked(built_in, rule), sequential, cores)}"
        yield f"sequential, {cores} cores: {figures(sequential, sequential, cores)}"
    for name in (BUILT_IN, "round-robin"):
        cost = ranked(built_in, rules[name]).cost()
        for change, changed in variations(rules[name]):
            yield f"{name}, {change}: cost {ranked(built_in, changed).cost() / cost - 1:+.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path, help="a folder from `lazycop --traces`")
    parser.add_argument("predictors", nargs="*", help=f"to try besides `{BUILT_IN}`")
    arguments = parser.parse_args()
    traces = read_traces(arguments.traces)
    for line in report(traces, arguments.predictors):
        print(line, flush=True)


if __name__ == "__main__":
    main()
