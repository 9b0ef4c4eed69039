import shutil
from pathlib import Path

import numpy as np
import pytest
from synthetic import FIXTURE, write_examples

from lazycop_training.__main__ import main
from lazycop_training.examples import Example
from lazycop_training.train import Recipe

ROOT = Path(__file__).parents[3]
SMALL = ["--blocks", "2", "--channels", "16", "--batch-nodes", "48", "--device", "cpu"]
PROVER = ["--lazycop", str(ROOT / "target/debug/lazycop"), "--options", "--step-limit 1000"]
PROBLEMS = [
    str(ROOT / f"examples/{it}.p") for it in ("group", "lists", "question", "sets", "socrates")
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Three like actions, of which the right one points to a node of kind 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples" / "policy").mkdir(parents=True)
    random = np.random.default_rng(0)
    examples = []
    for taken in random.integers(3, size=40):
        kinds = np.array([14, 14, 14, *random.integers(2, 6, size=3)])
        kinds[3 + taken] = 1
        examples.append(
            Example(
                kinds,
                np.array([[0, 3], [1, 4], [2, 5]]),
                np.arange(3),
                np.array([3]),
                np.array([taken]),
                np.arange(3),
            )
        )
    write_examples(examples, tmp_path / "examples" / "policy" / "problem.safetensors")
    return tmp_path


def test_an_exported_policy_has_learnt(capsys):
    main(["train", "policy", "examples", "run", "--cycle", "150", "--rate", "0.02", *SMALL])
    main(["export", "run", "weights"])
    main(["evaluate", "policy", "examples", "weights"])
    uniform, network = (line.split() for line in capsys.readouterr().out.splitlines()[-2:])
    assert uniform == ["uniform", "1.0986", "33.3%"]
    assert float(network[1]) < 0.1
    assert network[2] == "100.0%"


def test_resuming_changes_nothing(folder):
    for run, stops in (("whole", ["12"]), ("resumed", ["7", "12"])):
        for stop in stops:
            main(["train", "policy", "examples", run, "--batches", stop, *SMALL])
        main(["export", run, f"{run}.weights"])
    assert (folder / "whole.weights").read_bytes() == (folder / "resumed.weights").read_bytes()


def test_the_rate_anneals_and_restarts():
    rates = [Recipe("policy", rate=0.03).rate_at(step) for step in (0, 1000, 1999, 2000)]
    assert rates == pytest.approx([0.001, 0.015, 0, 0.001], abs=1e-7)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["train", "policy", "nowhere", "new"], "no examples"),
        (
            ["train", "policy", "examples", "new", "--max-nodes", "5"],
            "no examples of at most 5 nodes",
        ),
        (["train", "policy", "examples", "new", "--channels", "20"], "multiple of 16"),
        (["train", "policy", "examples", "new", "--rate", "1e30", *SMALL], "diverged"),
        (["train", "policy", "examples", "run"], "other options"),
        (["train", "steps", "examples", "run", *SMALL], "task='policy'"),
        (["train", "policy", "examples", "nowhere/new", *SMALL], "No such file"),
        (["export", str(FIXTURE / "logits.json"), "weights"], "not a whole checkpoint"),
        (["evaluate", "policy", "examples", "run"], "not a whole safetensors file"),
        (
            ["evaluate", "policy", "examples", str(FIXTURE / "examples.safetensors")],
            "its format is",
        ),
    ],
)
def test_bad_input_is_named(command, cause):
    main(["train", "policy", "examples", "run", "--batches", "1", *SMALL])
    with pytest.raises(SystemExit, match=cause):
        main(command)


def test_the_loop_runs_the_real_prover_and_resumes(folder, capsys):
    command = ["loop", "my run", *PROBLEMS, *PROVER, "--cycle", "4", *SMALL]
    main([*command, "--rounds", "1"])
    first = (folder / "my run" / "weights-0.safetensors").stat().st_mtime_ns
    main([*command, "--rounds", "2"])
    assert (folder / "my run" / "weights-0.safetensors").stat().st_mtime_ns == first
    assert "| 2 | 5 (100.0%) | 5 (100.0%) | 8 |" in capsys.readouterr().out
    assert "<svg" in (folder / "my run" / "rounds.svg").read_text()
    assert len(list((folder / "my run" / "examples" / "premises").iterdir())) == 5


def test_the_loop_goes_on_when_every_graph_is_too_large(capsys, caplog):
    main(["loop", "run", *PROBLEMS, *PROVER, "--max-nodes", "1", "--rounds", "1"])
    assert "the premises network stays the built-in one" in caplog.text
    assert "| 1 | 5 (100.0%) | 5 (100.0%) |" in capsys.readouterr().out


@pytest.mark.parametrize(
    "launcher",
    [
        "seq 3 | parallel -q",
        # As a Slurm job array does: a copy of the script, with its number in the environment.
        """sh -c 'cp "$0" job && for i in 1 2 3; do SLURM_ARRAY_TASK_ID=$i ./job; done'""",
    ],
)
def test_the_loop_proves_in_shards(folder, capsys, launcher):
    command = ["loop", "it's a run", *PROBLEMS, *PROVER, "--cycle", "4", *SMALL]
    with pytest.raises(SystemExit, match=r"did not make round-0-shard-4\.jsonl"):
        main([*command, "--shards", "4", "--launcher", launcher])
    run = folder / "it's a run"
    shutil.rmtree(run)
    main([*command, "--rounds", "1", "--shards", "3", "--launcher", launcher])
    assert "| 1 | 5 (100.0%) | 5 (100.0%) | 4 |" in capsys.readouterr().out
    shards = [(run / f"round-1-shard-{it}.jsonl").read_text() for it in (1, 2, 3)]
    assert [it.count("\n") for it in shards] == [2, 2, 1]
    assert "".join(shards) == (run / "round-1.jsonl").read_text()
    assert len(list((run / "examples" / "premises").iterdir())) == 5
