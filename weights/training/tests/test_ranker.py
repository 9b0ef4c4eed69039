import shutil

import pytest
import torch
from synthetic import FIXTURE

from lazycop_training.__main__ import main
from lazycop_training.lessons import LessonBatch, read_file
from lazycop_training.model import Model
from lazycop_training.network import read_network, read_networks

NETWORK = read_network(FIXTURE / "ranker.safetensors", "clauses")
[LESSON] = read_file(FIXTURE / "lesson.safetensors")


@pytest.mark.parametrize("copies", [1, 3])
def test_the_scores_are_those_that_the_prover_recorded(copies):
    batch = LessonBatch([LESSON] * copies)
    scores = NETWORK.ranker.scores(NETWORK.features(batch), batch)
    torch.testing.assert_close(scores, batch.recorded_scores, atol=2e-3, rtol=0)


def test_equal_scores_leave_a_useful_candidate_among_all_its_rivals():
    batch, rivals = LessonBatch([LESSON] * 2), float(LESSON.weights[LESSON.useful == 0].sum())
    equal = torch.zeros(len(batch.useful))
    assert batch.log_ranks(equal).exp().tolist() == pytest.approx([1 + rivals] * 2)
    assert batch.places(equal).exp().tolist() == pytest.approx([1 + rivals / 2] * 2)


def test_a_model_that_takes_a_network_is_that_network():
    model = Model(2, 32, has_ranker=True).eval()
    model.take(NETWORK)
    torch.testing.assert_close(model.fused().tensors(), NETWORK.tensors())


def test_fine_tuning_puts_the_useful_candidates_first(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples" / "clauses").mkdir(parents=True)
    shutil.copy(FIXTURE / "lesson.safetensors", tmp_path / "examples" / "clauses")
    options = ["--start", str(FIXTURE / "ranker.safetensors"), "--rate", "0.01", "--cycle", "100"]
    main(["train", "clauses", "examples", "run", *options, "--batch-nodes", "1", "--device", "cpu"])
    main(["export", "run", "weights"])
    main(["evaluate", "clauses", "examples", "weights"])
    recorded, network = (float(it.split()[1]) for it in capsys.readouterr().out.splitlines()[-2:])
    assert recorded > 3
    assert network == 1
    assert list(read_networks(tmp_path / "weights")) == ["clauses"]


def test_weights_of_the_first_format_load():
    networks = read_networks(FIXTURE.parent / "fixtures" / "weights-v1.safetensors")
    assert list(networks) == ["policy", "steps", "premises"]
