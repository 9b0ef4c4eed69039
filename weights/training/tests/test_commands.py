import numpy as np
import pytest
from synthetic import FIXTURE, write_examples

from lazycop_training.__main__ import main
from lazycop_training.examples import Example
from lazycop_training.train import Recipe

SMALL = ["--blocks", "2", "--channels", "16", "--batch-size", "8", "--device", "cpu"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Three like actions, of which the right one points to a node of kind 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").mkdir()
    random = np.random.default_rng(0)
    examples = []
    for taken in random.integers(3, size=40):
        kinds = np.array([14, 14, 14, *random.integers(2, 6, size=3)])
        kinds[3 + taken] = 1
        examples.append(Example(kinds, np.array([[0, 3], [1, 4], [2, 5]]), np.arange(3), taken))
    write_examples(examples, tmp_path / "examples" / "problem.safetensors")
    return tmp_path


def test_an_exported_policy_has_learnt(capsys):
    main(["train", "examples", "run", "--cycle", "150", *SMALL])
    main(["export", "run", "weights"])
    main(["evaluate", "examples", "weights"])
    uniform, network = (line.split() for line in capsys.readouterr().out.splitlines()[-2:])
    assert uniform == ["uniform", "1.099", "33.3%"]
    assert float(network[1]) < 0.1
    assert network[2] == "100.0%"


def test_resuming_changes_nothing(folder):
    for run, stops in (("whole", ["12"]), ("resumed", ["7", "12"])):
        for stop in stops:
            main(["train", "examples", run, "--batches", stop, *SMALL])
        main(["export", run, f"{run}.weights"])
    assert (folder / "whole.weights").read_bytes() == (folder / "resumed.weights").read_bytes()


def test_the_rate_anneals_and_restarts():
    rates = [Recipe().rate_at(step) for step in (0, 1000, 1999, 2000)]
    assert rates == pytest.approx([0.01, 0.005, 0, 0.01], abs=1e-7)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["train", "nowhere", "new"], "no examples"),
        (["train", "examples", "new", "--max-nodes", "5"], "no examples of at most 5 nodes"),
        (["train", "examples", "new", "--channels", "20"], "multiple of 16"),
        (["train", "examples", "new", "--rate", "1e30", *SMALL], "diverged"),
        (["train", "examples", "run"], "other options"),
        (["train", "examples", "nowhere/new", *SMALL], "No such file"),
        (["export", str(FIXTURE / "logits.json"), "weights"], "not a whole checkpoint"),
        (["evaluate", "examples", "run"], "not a whole safetensors file"),
        (["evaluate", "examples", str(FIXTURE / "examples.safetensors")], "its format is"),
    ],
)
def test_bad_input_is_named(command, cause):
    main(["train", "examples", "run", "--batches", "1", *SMALL])
    with pytest.raises(SystemExit, match=cause):
        main(command)
