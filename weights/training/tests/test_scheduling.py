import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from lazycop_training.files import InputError
from lazycop_training.scheduling import fit
from lazycop_training.scheduling.export import export_predictor
from lazycop_training.scheduling.samples import Table, quarters, questions
from lazycop_training.scheduling.traces import read_traces

FIXTURES = Path(__file__).parents[3] / "tests/fixtures/traces"
CHECKPOINTS = np.array([1, 2, 3, *(m << k for k in range(9) for m in (4, 5, 6, 7))])
FIXTURE, SECOND_VERSION = read_traces(FIXTURES)


def trace(problem, strategy, ending, length, level=0.0):
    """Every figure stays at `level`."""
    checkpoints = CHECKPOINTS[: np.searchsorted(CHECKPOINTS, length, side="right")]
    return replace(
        FIXTURE,
        problem=f"{problem}-0",
        strategy=strategy,
        ending=ending,
        length=length,
        checkpoints=checkpoints,
        views=np.full((len(checkpoints), *FIXTURE.views.shape[1:]), level, np.float32),
    )


def telling_traces():
    """Only its figures tell a success from a failure."""
    lengths = np.random.default_rng(0).integers(5, 100, size=60).tolist()
    successes = [trace(it, "a", "proved", length, 1) for it, length in enumerate(lengths)]
    return successes + [trace(100 + it, "a", "stopped", 200) for it in range(60)]


def test_the_fixture_opens():
    assert (FIXTURE.family, FIXTURE.strategy, FIXTURE.ending) == ("endless", "ground", "stopped")
    assert FIXTURE.views.shape == (1, 10, 23), "the last of its two reports is dropped"
    assert FIXTURE.traits["rewrites"] == FIXTURE.traits["unit share"] == 1


def test_the_first_version_gains_the_traits_of_the_second():
    saved = json.loads((FIXTURES / "endless-1/ground.json").read_text())
    assert list(FIXTURE.traits) == list(SECOND_VERSION.traits) == saved["trait_names"]


@pytest.mark.parametrize(
    ("text", "cause"), [('{"version":1,"str', "not a whole trace"), ('{"version":3}', "version")]
)
def test_a_bad_trace_is_named(tmp_path, text, cause):
    (tmp_path / "problem").mkdir()
    (tmp_path / "problem/bad.json").write_text(text)
    with pytest.raises(InputError, match=f"bad.json.*{cause}"):
        read_traces(tmp_path)


def test_the_length_of_a_quarter_says_nothing_of_its_label():
    traces = telling_traces()
    cut = list(quarters(traces, seed=0))
    lengths = [sorted(it.checkpoint for it in cut if it.is_proved == side) for side in (0, 1)]
    assert lengths[0] == lengths[1]
    assert len(lengths[1]) == 4 * sum(it.is_proved and it.length >= 10 for it in traces)


def test_a_stopped_run_counts_only_while_it_was_watched():
    runs = [trace("p", "a", "proved", 18), trace("q", "a", "stopped", 18)]
    found = [(it.is_proved, round(2**it.doublings, 3)) for it in questions(runs)]
    growths = [2, 1.8, 1.5, 1.286, 1.125]
    assert found[:5] == [(it < 2, it) for it in growths]
    assert found[5:] == [(False, it) for it in growths]


@pytest.mark.parametrize("name", ["baseline", "convolution"])
def test_the_predictor_learns_what_the_baseline_cannot_see(name, monkeypatch):
    monkeypatch.setattr(fit, "BATCHES", 30)
    cut = list(quarters(telling_traces(), seed=0))
    table = Table.of(cut)
    logits = fit.cross_validate(name, table, fit.folds(cut), fit.ending_loss)
    scores = fit.accuracy(logits, table), fit.area_under_curve(logits, table)
    assert max(scores) < 0.6 if name == "baseline" else scores == (1, 1)


def test_fusing_changes_no_output(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "BATCHES", 30)
    export_predictor(telling_traces(), tmp_path / "predictor")
    saved = {name.partition(".")[2]: it for name, it in load_file(tmp_path / "predictor").items()}
    views, context = saved["example.inputs"].tensor_split([10 * 23], 1)
    windows = views.unfold(1, 3 * 23, 23) @ saved["convolution.weight"] + saved["convolution.bias"]
    inputs = torch.cat([windows.relu().flatten(1), context], 1)
    hidden = inputs @ saved["hidden.weight"] + saved["hidden.bias"]
    outputs = hidden.relu() @ saved["output.weight"] + saved["output.bias"]
    torch.testing.assert_close(outputs[:, 0], saved["example.outputs"], atol=1e-3, rtol=0)


def test_variants_of_a_problem_share_a_family():
    names = ["SET001+1", "SET001-2", "SET001_1.005", "SET002+1"]
    assert [trace(it, "a", "proved", 9).family for it in names] == [*["SET001"] * 3, "SET002"]
