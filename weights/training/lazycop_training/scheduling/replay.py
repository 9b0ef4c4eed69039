"""Runs a schedule over recorded traces, as the prover's workers would.

A strategy proves nothing past the end of its trace.
"""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from .traces import FIRST_SLICE, Trace

# As in the prover.
LEAST_SCORE, MOST_SCORE = 0.005, 1.0


class Course:
    """A trace, and a predictor's score at each of its checkpoints."""

    def __init__(self, trace: Trace, scores: Mapping[int, float]) -> None:
        self.trace = trace
        self.least = trace.preparation
        self.form = tuple(trace.traits[it] for it in ("naming", "goal naming", "miniscope"))
        # One that was stopped before it began gives no speed to go on at.
        self.end = math.inf if trace.ending == "stopped" and trace.length else trace.length
        self._reports = [0, *trace.checkpoints.tolist(), trace.length + 1e-6]
        self._seconds = [0, *trace.checkpoint_seconds.tolist(), trace.seconds]
        self._asked, self._scores = list(scores), list(scores.values())

    def seconds(self, reports: float) -> float:
        """Of searching, up to so many reports."""
        after = bisect_right(self._reports, reports)
        before = after - 1 if after < len(self._reports) else 0
        after = min(after, len(self._reports) - 1)
        share = (reports - self._reports[before]) / (self._reports[after] - self._reports[before])
        return self._seconds[before] + share * (self._seconds[after] - self._seconds[before])

    def score(self, reports: float) -> float:
        latest = max(0, bisect_right(self._asked, reports) - 1)
        return min(max(self._scores[latest] if self._scores else 0, LEAST_SCORE), MOST_SCORE)


Problem = dict[str, Course]


def problems(courses: Iterable[Course]) -> list[Problem]:
    """Those that some strategy proves. One that left no trace spent all of its time preparing."""
    found, limits = defaultdict[str, Problem](dict), defaultdict[str, float](float)
    for course in courses:
        it = course.trace
        found[it.problem][it.strategy] = course
        limits[it.strategy] = max(limits[it.strategy], it.preparing_seconds + it.seconds)
    for problem in found.values():
        other = next(iter(problem.values())).trace
        for strategy in limits.keys() - problem.keys():
            lost = replace(other, strategy=strategy, ending="failed", length=0)
            problem[strategy] = Course(replace(lost, preparing_seconds=limits[strategy]), {})
    return [it for it in found.values() if any(course.trace.is_proved for course in it.values())]


class Scheduler(Protocol):
    def take(self, waiting: set[str]) -> tuple[str, float] | None:
        """A strategy, and the reports at which its slice ends."""

    def give_back(self, course: Course, reports: float) -> None: ...


class Listed:
    """Fixed slices, after which each strategy's work keeps doubling."""

    def __init__(self, slices: Iterable[tuple[str, float]]) -> None:
        self.slices, self.latest = list(slices), dict[str, float]()

    def take(self, waiting: set[str]) -> tuple[str, float] | None:
        taken = next((it for it in self.slices if it[0] in waiting), None)
        if taken:
            self.slices.remove(taken)
            self.latest[taken[0]] = taken[1]
        return taken

    def give_back(self, course: Course, reports: float) -> None:
        strategy = course.trace.strategy
        if all(later != strategy for later, _ in self.slices):
            self.slices.append((strategy, 2 * self.latest[strategy]))


@dataclass(frozen=True)
class Rule:
    """The constants of `src/portfolio/scheduler.rs`."""

    strategies: Sequence[str]
    # From a strategy's score and its reports.
    priority: Callable[[float, float], float]
    # If not, every score is 1.
    predicts: bool = True
    new_score: float = 0.5
    decay: float = 1
    # The reports of a first slice, and the checkpoints of each later one.
    first: float = FIRST_SLICE
    stride: int = 1


def checkpoint_after(reports: float) -> float:
    step = 1 << (max(int(reports), 4).bit_length() - 3)
    return (reports // step + 1) * step


class Ranked:
    """Resumes the best paused strategy, unless the next new one has a higher priority."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.started, self.preparation = rule, 0, 0.0
        # For each, its priority and its reports.
        self.paused: dict[str, tuple[float, float]] = {}

    def take(self, waiting: set[str]) -> tuple[str, float] | None:
        # Of equals, the prover takes the last to have started.
        rule, paused = self.rule, (it for it in self.rule.strategies[::-1] if it in self.paused)
        best = max(paused, key=lambda it: self.paused[it][0], default=None)
        for strategy in rule.strategies[self.started :]:
            score = rule.new_score * rule.decay**self.started
            if best and self.paused[best][0] > rule.priority(score, rule.first + self.preparation):
                break
            self.started += 1
            if strategy in waiting:
                return strategy, rule.first
        if best is None:
            return None
        reports = self.paused.pop(best)[1]
        for _ in range(rule.stride):
            reports = checkpoint_after(reports)
        return best, reports

    def give_back(self, course: Course, reports: float) -> None:
        priority = self.rule.priority(course.score(reports) if self.rule.predicts else 1, reports)
        self.paused[course.trace.strategy] = priority, reports
        self.preparation = max(self.preparation, course.least)


def replay(problem: Problem, scheduler: Scheduler, cores: int, limit: float) -> float:
    """The seconds to the first proof, or infinity if there is none within the limit."""
    waiting, spent, now = set(problem), defaultdict[str, float](float), 0.0
    # Strategies with one clause form share what has been prepared.
    prepared = defaultdict[object, float](float)
    running: list[tuple[float, str, float]] = []
    while True:
        while len(running) < cores and (taken := scheduler.take(waiting)):
            strategy, course = taken[0], problem[taken[0]]
            reports = min(max(taken[1], course.least), course.end)
            before, spent[strategy] = spent[strategy], course.seconds(reports)
            preparing = max(0, course.trace.preparing_seconds - prepared[course.form])
            prepared[course.form] += preparing
            heapq.heappush(running, (now + preparing + spent[strategy] - before, strategy, reports))
            waiting.remove(strategy)
        if not running or running[0][0] > limit:
            return math.inf
        now, strategy, reports = heapq.heappop(running)
        course = problem[strategy]
        if reports < course.end:
            waiting.add(strategy)
            scheduler.give_back(course, reports)
        elif course.trace.is_proved:
            return now
