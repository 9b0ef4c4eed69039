"""The predictors side by side, by cross-validation."""

from collections.abc import Iterator, Sequence

from .fit import accuracy, area_under_curve, cross_validate, ending_loss, folds, rate_loss
from .predictors import PREDICTORS
from .samples import Table, quarters, questions
from .traces import Trace


def compare(traces: Sequence[Trace]) -> Iterator[str]:
    """The lines of a table: the paper's task, and then the scheduler's."""
    cut, asked = list(quarters(traces, seed=0)), list(questions(traces))
    endings, rates = Table.of(cut), Table.of(asked)
    yield f"| Predictor | Accuracy on {len(cut):,} quarters | AUC on {len(asked):,} questions |"
    yield "|---|--:|--:|"
    for name in PREDICTORS:
        correct = accuracy(cross_validate(name, endings, folds(cut), ending_loss), endings)
        area = area_under_curve(cross_validate(name, rates, folds(asked), rate_loss), rates)
        yield f"| {name} | {correct:.1%} | {area:.3f} |"
