import json
import math

import numpy as np
import pytest
import torch
from synthetic import FIXTURE, random_example, random_model

from lazycop_training.batch import Batch
from lazycop_training.evaluate import evaluate
from lazycop_training.examples import Example, read_file
from lazycop_training.network import read_networks

ONE_CHOICE = np.array([1]), np.array([0]), np.array([0])


@pytest.fixture
def batch():
    random = np.random.default_rng(1)
    return Batch([random_example(random, nodes) for nodes in (5, 200, 90)])


def test_means_count_the_node_once_and_parallel_edges_each():
    example = Example(
        np.zeros(3, int), np.array([[0, 1], [0, 1], [1, 2]]), np.array([2]), *ONE_CHOICE
    )
    incoming, outgoing = Batch([example]).directions
    for direction, expected in (
        (incoming, [[1, 0, 0], [2 / 3, 1 / 3, 0], [0, 1 / 2, 1 / 2]]),
        (outgoing, [[1 / 3, 2 / 3, 0], [0, 1 / 2, 1 / 2], [0, 0, 1]]),
    ):
        torch.testing.assert_close(direction.mean @ torch.eye(3), torch.tensor(expected))
        torch.testing.assert_close(direction.transposed @ torch.eye(3), torch.tensor(expected).T)


@pytest.mark.parametrize(
    ("wide", "narrow", "tolerance"),
    [
        (torch.float64, torch.float64, 1e-10),
        (torch.float32, torch.float32, 1e-3),
        (torch.float32, torch.bfloat16, 0.1),
    ],
)
@pytest.mark.parametrize("is_training", [True, False])
def test_folded_training_matches_the_definition(batch, wide, narrow, tolerance, is_training):
    def outcome(folded):
        model = random_model(3, 16).to(wide).train(is_training)
        logits = model(batch, folded)
        batch.cross_entropy(batch.log_policy(logits)).mean().backward()
        gradients = torch.cat([parameter.grad.flatten() for parameter in model.parameters()])
        return logits, gradients, model.fused().linear, model.fused().bias

    for fast, plain in zip(outcome(narrow), outcome(None), strict=True):
        assert (fast - plain).norm() <= tolerance * plain.norm()


def test_fusion_keeps_the_logits(batch):
    model = random_model(3, 16).eval()
    torch.testing.assert_close(model.fused().logits(batch), model(batch))


def test_the_fixture_holds_pytorchs_logits_even_when_batched():
    batch = Batch(read_file(FIXTURE / "examples.safetensors"))
    rows = json.loads((FIXTURE / "logits.json").read_text())
    expected = torch.tensor([logit for row in rows for logit in row])
    torch.testing.assert_close(
        read_networks(FIXTURE / "model.safetensors")["policy"].logits(batch), expected
    )


def test_narrow_indices_do_not_wrap_in_a_batch():
    example = Example(
        np.zeros(200, "u1"), np.array([[0, 199]], "u1"), np.array([199], "u1"), *ONE_CHOICE
    )
    assert Batch([example, example]).actions.tolist() == [199, 399]


def test_the_uniform_policy_scores_by_the_number_of_actions():
    random = np.random.default_rng(2)
    scores = evaluate(Batch.uniform_logits, [random_example(random, nodes) for nodes in (10, 40)])
    assert scores == pytest.approx(((3 * math.log(2) + math.log(4)) / 4, (3 / 2 + 1 / 4) / 4))


def test_each_choice_is_a_softmax_over_its_own_options():
    random = np.random.default_rng(3)
    examples = [random_example(random, nodes) for nodes in (30, 70)]
    logits = [torch.randn(len(example.actions)) for example in examples]
    options = [it for own in logits for it in (own, torch.tensor([0, own[0]]))]
    expected = torch.cat([it.log_softmax(0) for it in options])
    torch.testing.assert_close(Batch(examples).log_policy(torch.cat(logits)), expected)
