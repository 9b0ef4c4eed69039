"""The folder that `lazycop --traces` fills."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..files import InputError

VERSIONS = (1, 2)
# The second version has these traits before the first one's, and those after. In the strategies and
# problems of the first, most were 0.
TRAITS_BEFORE = (
    "saturation,model finder,learned,path order,splitting,limited resource,goal flattening,"
    "joinability,goal turns,constants apart,exchange,elimination,chosen facts,guesses,inductions,"
    "matches,combinators,all definitions"
)
TRAITS_AFTER = (
    "higher order,arithmetic,theories,has goal,unit equation share,ground share,"
    "variables a clause,greatest arity"
)
# As in the prover: no slice ends before so many reports, or so much work for each term.
FIRST_SLICE = 8
LEAST_WORK_A_TERM = 16

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Trace:
    """One strategy's run on one problem. Work is counted in reports."""

    problem: str
    strategy: str
    # "proved", "failed" or "stopped".
    ending: str
    length: float
    work_a_report: int
    traits: dict[str, float]
    # For each checkpoint: its reports, and the prover's view of the run up to it.
    checkpoints: NDArray[np.int64]
    views: Floats

    @property
    def is_proved(self) -> bool:
        return self.ending == "proved"

    @property
    def family(self) -> str:
        """The problem's name without a last number, which is what its variants share."""
        return re.sub(r"[-+_][\d.]+$", "", self.problem.rpartition("-")[0])

    @property
    def preparation(self) -> float:
        """What the scheduler takes a start to cost."""
        return LEAST_WORK_A_TERM * math.expm1(self.traits["size"]) / self.work_a_report

    def cut(self, reports: float) -> int:
        """The index of the last checkpoint within so many reports."""
        return int(np.searchsorted(self.checkpoints, reports, side="right")) - 1


def read_trace(path: Path) -> Trace:
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] not in VERSIONS:
            raise InputError(f"{path}: its version is {saved['version']!r}, not {VERSIONS[-1]}")
        length = saved["work"] / saved["work_a_report"]
        # The last report may come from the step that ended the run, and show how.
        checkpoints = [it for it in saved["checkpoints"] if it["reports"] <= length - 1]
        traits = dict(zip(saved["trait_names"], saved["traits"], strict=True))
        names = [*TRAITS_BEFORE.split(","), *traits, *TRAITS_AFTER.split(",")]
        return Trace(
            problem=path.parent.name,
            strategy=saved["strategy"],
            ending=saved["ending"],
            length=length,
            work_a_report=saved["work_a_report"],
            traits={name: traits.get(name, 0) for name in names},
            checkpoints=np.array([it["reports"] for it in checkpoints], np.int64),
            views=np.array([it["view"] for it in checkpoints], np.float32),
        )
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: not a whole trace ({error})") from error


def read_traces(folder: Path) -> list[Trace]:
    traces = [read_trace(path) for path in sorted(folder.glob("*/*.json"))]
    if not traces:
        raise InputError(f"{folder}: it holds no traces")
    return traces
