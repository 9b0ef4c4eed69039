"""Fits lists of turns to the table that `record.py` fills, to say what each technique adds.

Each turn doubles one strategy's work, or more. The next turn is always the one that is expected to
prove most for its time, so every prefix is a good schedule (Streeter and Golovin's greedy rule).
"""

import argparse
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from record import TABLE

FIRST_WORK = 1 << 15
# These get a small share of the time whatever they prove: the guided search, and a complete one.
GUARANTEED = ("lazy,limited=on", "depth,cuts=none")
GUARANTEED_SHARE = 0.02
# One run is one draw: on a like problem the work might be this many times more or less.
SPREAD = 2.0
# What a strategy costs before its first step, on a problem of middling size.
START_SECONDS = 0.005

Turn = tuple[str, int]


@dataclass(frozen=True)
class Table:
    # For each strategy, the work that each of its proofs took.
    proofs: dict[str, dict[str, int]]
    seconds_per_work: dict[str, float]
    # Every list weighs the same, whatever its length.
    weights: dict[str, float]

    def seconds(self, strategy: str, before: int, after: int) -> float:
        return (after - before) * self.seconds_per_work[strategy] + START_SECONDS * (before == 0)


def read_table(lists: Iterable[Path], is_guided: bool) -> Table:
    weights: dict[str, float] = {}
    for names in (path.read_text().split() for path in lists):
        weights |= dict.fromkeys(names, 1 / len(names))
    entries = [
        it for it in json.loads(TABLE.read_text()).items() if is_guided or "premises" not in it[0]
    ]
    proofs = {strategy: entry["work"] for strategy, entry in entries}
    rates = {strategy: entry["nanoseconds_per_work"] / 1e9 for strategy, entry in entries}
    return Table(proofs, rates, weights)


def chance(work: int, needed: int) -> float:
    return 1 / (1 + math.pow(needed / work, 2 / math.log(SPREAD))) if work else 0


def fit(table: Table, horizon: float) -> Iterator[Turn]:
    done, elapsed, unproved = Counter[str](), 0.0, dict(table.weights)

    def chances(strategy: str, work: int) -> Iterator[tuple[str, float]]:
        for problem in table.proofs[strategy].keys() & unproved.keys():
            needed = table.proofs[strategy][problem]
            before = chance(done[strategy], needed)
            yield problem, (chance(work, needed) - before) / (1 - before + 1e-9)

    def seconds(turn: Turn) -> float:
        return table.seconds(turn[0], done[turn[0]], turn[1])

    def worth(turn: Turn) -> float:
        return sum(unproved[it] * share for it, share in chances(*turn)) / seconds(turn)

    while elapsed < horizon:
        turns = [(it, max(2 * done[it], FIRST_WORK) << k) for it in table.proofs for k in range(4)]
        is_due = [
            (it, work)
            for it, work in turns
            if it in GUARANTEED and table.seconds(it, 0, work) < GUARANTEED_SHARE * elapsed
        ]
        turn = is_due[0] if is_due else max(turns, key=worth)
        for problem, share in chances(*turn):
            unproved[problem] *= 1 - share
            if unproved[problem] < table.weights[problem] / 1000:
                del unproved[problem]
        elapsed += seconds(turn)
        done[turn[0]] = turn[1]
        yield turn


def proved(table: Table, turns: Iterable[Turn], limit: float) -> set[str]:
    """Replays a schedule on one core."""
    done, found = Counter[str](), set[str]()
    for strategy, work in turns:
        if limit <= 0:
            break
        cost = table.seconds(strategy, done[strategy], work)
        reach = done[strategy] + (work - done[strategy]) * min(1, limit / cost)
        found |= {problem for problem, needed in table.proofs[strategy].items() if needed <= reach}
        limit, done[strategy] = limit - cost, work
    return found


def report(table: Table, horizon: float) -> Iterator[str]:
    """What the portfolio loses without each technique, and its score on unseen problems."""

    def count(turns: list[Turn]) -> list[int]:
        return [len(proved(table, turns, limit)) for limit in (horizon / 4, horizon)]

    def refit(**changes: Any) -> list[Turn]:
        return list(fit(replace(table, **changes), horizon))

    turns = refit()
    yield f"strategies that get turns: {sorted({it for it, _ in turns})}"
    yield f"proved in {horizon / 4} s and in {horizon} s: {count(turns)}"
    for key in sorted({word.split("=")[0] for it in table.proofs for word in it.split(",")}):
        rest = {it: found for it, found in table.proofs.items() if not re.search(rf"\b{key}\b", it)}
        yield f"without {key}: {count(refit(proofs=rest))}"
    unseen = 0
    for fold in range(5):
        held = set(sorted(table.weights)[fold::5])
        seen = {it: weight for it, weight in table.weights.items() if it not in held}
        unseen += len(held & proved(table, refit(weights=seen), horizon))
    yield f"proved in {horizon} s, by five-fold cross-validation: {unseen}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, nargs="+", help="the problems that count")
    parser.add_argument("--seconds", type=float, default=4, help="the time to plan for")
    parser.add_argument("--unguided", action="store_true", help="for `--guidance off`")
    arguments = parser.parse_args()
    table = read_table(arguments.lists, not arguments.unguided)
    print(*report(table, arguments.seconds), sep="\n")


if __name__ == "__main__":
    main()
