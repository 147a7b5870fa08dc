"""The `recall` model: its compiled twin, its heads, and what it learns from."""

import copy
import io
import json
from pathlib import Path

import numpy as np
import pytest
import torch
from export_support import exported, network, policy, sights
from paths import SAMPLES
from training_support import UPDATE, same_state

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.evaluators import products
from shuangsheng.agents.evaluators import recall_inputs as inputs
from shuangsheng.agents.evaluators.base import MASKED, SCORES
from shuangsheng.agents.evaluators.products import product
from shuangsheng.agents.networks.layers import Layer
from shuangsheng.agents.search.candidates import likeliest_moves
from shuangsheng.env import BatchEnv
from shuangsheng.env.names import Slots
from shuangsheng.env.observation.hidden import critic_inputs
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError
from shuangsheng.export import graphs
from shuangsheng.training import train
from shuangsheng.training.algorithms.heads_ppo import HeadsPPO, outcome_targets
from shuangsheng.training.config import Config
from shuangsheng.training.ranks import Ranks
from shuangsheng.training.revival import reviving
from shuangsheng.training.rollout import Rollout


@pytest.fixture(scope="module")
def seen():
    return inputs.ENCODING.observe(sights()[::17].copy())


@pytest.mark.parametrize("shape", [(0, 5, 3), (1, 1, 1), (7, 130, 45), (50, 300, 64)])
def test_the_compiled_product_is_numpys_and_a_row_does_not_depend_on_its_batch(shape):
    rng, (rows, depth, width) = np.random.default_rng(0), shape
    left, right, bias = (rng.standard_normal(size, np.float32) for size in ((rows, depth), (depth, width), width))
    np.testing.assert_allclose(product(left, right, bias, True), np.maximum(0, left @ right + bias), atol=1e-4)
    assert np.array_equal(product(np.asfortranarray(left), right)[-1:], product(left[-1:], right))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(1, 2, 64), (2, 64, 64), (300, 83, 120), (5, 258, 192)])
def test_skipping_zeros_changes_no_result(shape, order, monkeypatch):
    rng, (rows, depth, width) = np.random.default_rng(0), shape
    left, right, bias = (rng.standard_normal(size, np.float32) for size in ((rows, depth), (depth, width), width))
    left = np.where(left > 0.5, left, 0).copy(order)
    monkeypatch.setattr(products, "SKIPS_ZEROS", False)
    dense = product(left, right, bias, True)
    monkeypatch.setattr(products, "SKIPS_ZEROS", True)
    monkeypatch.delattr(products, "_dense_product")
    assert np.array_equal(product(left, right, bias, True), dense)


@pytest.mark.parametrize("outputs", [5, 9])
def test_the_compiled_layer_has_torchs_gradients(outputs):
    layer, values = Layer(np.linspace(0.1, 1, 9), outputs, 1.0, relu=True), torch.randn(20, 9, requires_grad=True)
    compiled, plain = (
        torch.autograd.grad(layer.train(mode)(values).square().sum(), [values, *layer.parameters()])
        for mode in (True, False)
    )
    assert all(torch.allclose(*pair, atol=1e-4) for pair in zip(compiled, plain, strict=True))


def test_torch_the_compiled_twin_and_both_graphs_give_the_same_heads(seen):
    model, tensors, out = network(), [torch.from_numpy(each) for each in seen], exported()
    twin, traced = model.frozen(), torch.jit.load(io.BytesIO((out / "policy.pt").read_bytes()))
    compiled = twin.numpy_logits(*seen), twin.beliefs(seen[0]), twin.outcomes(seen[0])
    for index, name in enumerate(model.outputs):
        for other in (model.all_heads(*tensors)[index].detach(), traced.all_heads(*tensors)[index].detach()):
            np.testing.assert_allclose(other, compiled[index], atol=1e-3)
        onnx = graphs.run_onnx((out / "policy.onnx").read_bytes(), *seen, name)
        np.testing.assert_allclose(onnx, compiled[index], atol=1e-3)
    np.testing.assert_allclose(model.numpy_logits(*seen), compiled[0], atol=1e-3)
    assert list(json.loads((out / "manifest.json").read_text())["outputs"]) == ["logits", "belief", "outcome"]


def test_the_compiled_critic_is_torchs():
    batch = BatchEnv(64, seed=0, observation=1)
    shown = batch.reset().observation[:, inputs.TABLE_ROWS], *critic_inputs(batch.deals.records)
    expected = network().critic(*map(torch.from_numpy, shown)).softmax(dim=1).detach()
    np.testing.assert_allclose(network().frozen().critic_outcomes(*shown), expected, atol=1e-4)


def test_beliefs_are_chances_for_the_unseen_cards_alone(seen):
    beliefs = network().frozen().beliefs(seen[0])
    assert beliefs.min() >= 0
    np.testing.assert_allclose(beliefs.sum(axis=1), seen[0][:, inputs.UNSEEN] > 0, atol=1e-5)


def test_during_the_play_a_belief_gives_each_seat_as_many_cards_as_it_holds(seen):
    observations = seen[0][seen[0][:, inputs.PLAYING] == 1]
    expected = (network().frozen().beliefs(observations) * observations[:, None, inputs.UNSEEN]).sum(axis=2)
    held = 25 - observations[:, inputs.PLAYED].reshape(-1, 4, 54).sum(axis=2, dtype=int)
    assert len(observations) > 20 and np.abs(expected[:, :3] - held[:, 1:]).mean() < 0.1


def test_it_rules_out_just_the_rash_actions(seen):
    rash = seen[0][:, inputs.RASH] == 1
    assert rash.any() and np.array_equal(network().frozen().numpy_logits(*seen) == MASKED, rash | (seen[1] == 0))


def test_outcome_targets_turn_with_the_team_and_end_in_the_real_score():
    rollout = Rollout.empty(2, 1, 1, {})
    rollout.team[:, 0], rollout.learner[:], rollout.fresh_move[:] = [1, -1, 1], True, True
    rollout.score[1], rollout.done[1] = 7, True
    guesses = np.tile(SCORES == 1, (3, 1, 1)).astype(np.float32)
    first, second = outcome_targets(rollout, guesses, 0.75)[:, 0]
    assert np.array_equal(second, SCORES == -5)
    assert np.array_equal(first, 0.75 * (SCORES == 5) + 0.25 * (SCORES == -1))


def test_drawn_decisions_weighted_back_stand_for_them_all():
    algorithm, rollout = HeadsPPO(network(), Config(drawn_share=0.25)), Rollout.empty(200, 500, 1, {})
    algorithm.rng, algorithm.progress = np.random.default_rng(0), 0
    rollout.learner[:], rollout.decisions = True, 100_000
    rollout.log_probability[:] = np.log(algorithm.rng.uniform(0.1, 1, (200, 500)))
    targets = algorithm.policy_targets(rollout, algorithm.rng.standard_normal((200, 500)), np.zeros((201, 500)))
    drawn, size = targets["drawn"], np.abs(targets["advantage"])
    assert drawn.sum() == pytest.approx(25_000, abs=2) and size[drawn].mean() > 1.3 * size.mean()
    for weight in ("weight", "sight_weight"):
        assert (size * targets[weight])[drawn].mean() == pytest.approx(size.mean(), rel=0.03)


def test_a_run_with_strangers_resumes_exactly(tiny):
    settings = {"network": "recall", "drawn_share": 0.3, "stranger_share": 0.25, "strangers": ["heuristic"]}
    settings["revive_every"] = 5 * UPDATE
    whole = train(tiny, tiny.parent / "whole", **settings)
    with pytest.warns(UserWarning, match="paused"):
        parted = train(tiny, tiny.parent / "parted", steps=24 * UPDATE, minutes=1e-6, **settings)
    train(out=parted, resume=True, minutes=0)
    assert same_state(whole.folder, parted.folder)


def test_release_1s_policy_is_shipped_unchanged_and_serves_as_a_start(tiny):
    assert load_agent("best-1").version == "c184a22c01c8"
    run = train("quick", tiny.parent / "run", init="best-1", steps=1, tables=4, eval_deals=4, export=False)
    assert load_agent(Path(run.folder, "checkpoints", f"step-{0:012d}.safetensors")).version == "c184a22c01c8"


def test_the_belief_algorithm_changes_the_belief_alone_resumes_exactly_and_later_ppo_drops_its_guesser(tiny, seen):
    first = train(tiny, tiny.parent / "first", network="recall")
    settings = {"init": str(first.folder), "algorithm": "belief", "learning_rate": 0.01, "revive_every": 1}
    whole = train(tiny, tiny.parent / "whole", **settings)
    with pytest.warns(UserWarning, match="paused"):
        parted = train(tiny, tiny.parent / "parted", steps=24 * UPDATE, minutes=1e-6, **settings)
    train(out=parted, resume=True, minutes=0)
    assert same_state(whole.folder, parted.folder)
    before, after = (load_agent(run.folder).network for run in (first, whole))
    assert np.array_equal(before.numpy_logits(*seen), after.numpy_logits(*seen))
    assert np.abs(before.beliefs(seen[0]) - after.beliefs(seen[0])).max() > 0.02
    later = train(tiny, tiny.parent / "later", init=str(whole.folder), steps=1)
    assert load_agent(later.folder).network.guesser is None


def test_the_belief_algorithm_refuses_a_policy_with_no_belief(tiny):
    with pytest.raises(InputError, match="no trained belief to sharpen"):
        train(tiny, tiny.parent / "run", init="best-1", algorithm="belief")


def test_dead_units_start_anew_and_the_policy_and_its_living_units_stay_as_they_were(seen):
    model, tensors = copy.deepcopy(network()).train(), [torch.from_numpy(each) for each in seen]
    with torch.no_grad():
        model.encoder.entry.bias[:8] = model.from_trunk.bias[:3] = -1e3
        model.encoder.entry.bias[8] = 5
        average, before = copy.deepcopy(model), copy.deepcopy(model)
        with reviving(model, average, Ranks(), seed=0):
            expected = model.allowed_logits(*tensors).softmax(dim=1)
        assert (model.allowed_logits(*tensors).softmax(dim=1) - expected).abs().sum(dim=1).mean() < 0.1
    model.allowed_logits(*tensors).logsumexp(dim=1).sum().backward()
    assert model.encoder.entry.bias.grad[:8].count_nonzero() >= 6 and model.from_suit.bias.grad[:3].any()
    assert torch.equal(model.encoder.entry.weight[8], before.encoder.entry.weight[8])
    assert torch.equal(model.critic.encoder.entry.weight, before.critic.encoder.entry.weight)  # never run
    assert all(map(torch.equal, model.parameters(), average.parameters()))


@pytest.mark.parametrize("index", range(4), ids=["a card beat one", "a pair beat one", "a shown twin", "no room"])
def test_no_order_of_cards_leads_to_a_throw_that_the_history_shows_must_fail(index):
    case = json.loads((SAMPLES / "hopeless-throws.jsonl").read_text().splitlines()[index])
    sight = sight_of(case["view"])
    throw = Slots(sight[0]["table"]).pack(case["throw"])
    check_move(case["view"], case["throw"])
    assert not likeliest_moves(policy().scores, sight, only=throw)
