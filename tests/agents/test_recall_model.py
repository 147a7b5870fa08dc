"""The `recall` model: its graphs, its heads, and what it learns from."""

import copy
import io
import json
import shutil

import numpy as np
import onnx
import pytest
import torch
from export_support import exported, models, network, policy, sights
from paths import SAMPLES
from training_support import UPDATE, resumes_exactly

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.evaluators.base import MASKED
from shuangsheng.agents.evaluators.onnx_graph import OnnxEvaluator
from shuangsheng.agents.evaluators.torch_model import TorchEvaluator
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.networks import inputs, layers
from shuangsheng.agents.networks.checks import trial_deals
from shuangsheng.agents.networks.layers import Layer
from shuangsheng.agents.search.candidates import likeliest_moves
from shuangsheng.env.names import Slots
from shuangsheng.env.observation import encoding
from shuangsheng.env.sights import take
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError
from shuangsheng.training import train
from shuangsheng.training.ranks import Ranks
from shuangsheng.training.revival import reviving


@pytest.fixture(scope="module")
def seen():
    return encoding(2).observe(sights()[::17].copy())


def test_a_large_layer_has_the_same_gradients_through_onednn():
    layer, values = Layer(np.linspace(0.1, 1, 100), 90, 1.0, relu=True), torch.randn(20, 100, requires_grad=True)
    onednn, plain = (
        torch.autograd.grad(layer.train(mode)(values).square().sum(), [values, *layer.parameters()])
        for mode in (True, False)
    )
    assert all(torch.allclose(*pair, atol=1e-4) for pair in zip(onednn, plain, strict=True))


def test_a_network_learns_nearly_the_same_in_bfloat16_and_still_answers_in_float32(monkeypatch):
    for model in map(copy.deepcopy, models()):
        given, gradients = [torch.from_numpy(each) for each in model.inputs_in(trial_deals())], []
        for has_bfloat16 in (False, True):
            monkeypatch.setattr(layers, "HAS_BFLOAT16", has_bfloat16)
            heads = [each(slice(None)) if callable(each) else each for each in model.train().network(*given).values()]
            assert {each.dtype for each in heads} == {torch.float32}
            loss = sum(each.logsumexp(dim=1).mean() for each in heads)
            found = torch.autograd.grad(loss, list(model.network.encoder.parameters()))
            gradients.append(torch.cat([each.flatten() for each in found]))
        assert 1e-4 < (gradients[1] - gradients[0]).norm() / gradients[0].norm() < 0.1


@pytest.mark.parametrize("count", [0, 1, 256, 300])
def test_torch_and_the_graphs_give_the_same_heads_together_and_one_by_one(count):
    for model in models():
        given = model.inputs_in(take(trial_deals(), np.arange(count) % 256))
        expected, graphs = TorchEvaluator(model).run(model.heads, *model.inputs_in(trial_deals())), model.evaluator()
        assert isinstance(graphs, OnnxEvaluator) and graphs.heads == list(model.heads)
        for head, found, wanted in zip(model.heads, graphs.run(model.heads, *given), expected, strict=True):
            np.testing.assert_allclose(found, wanted[np.arange(count) % 256], atol=1e-3)
            np.testing.assert_allclose(graphs(head, *given), found, atol=1e-3)


def test_the_graph_of_one_head_leaves_out_the_others_and_holds_no_weights():
    graph = onnx.load_from_string(network().graphs()["logits"]).graph
    used = {name for node in graph.node for name in node.input}
    assert "model.network.query.weight" in used and not [name for name in used if "guesser" in name]
    assert not [each.name for each in graph.initializer if each.name.endswith(".weight") and each.raw_data]


def test_torchscript_gives_all_heads(seen):
    traced = torch.jit.load(io.BytesIO((exported() / "policy.pt").read_bytes()))
    heads = list(json.loads((exported() / "manifest.json").read_text())["outputs"])
    assert heads == ["logits", "belief", "outcome"]
    for found, head in zip(traced.all_heads(*map(torch.from_numpy, seen)), heads, strict=True):
        np.testing.assert_allclose(found.detach(), policy().network(head, *seen), atol=1e-3)


def test_beliefs_are_chances_for_the_unseen_cards_alone(seen):
    beliefs = policy().network("belief", *seen)
    assert beliefs.min() >= 0
    np.testing.assert_allclose(beliefs.sum(axis=1), encoding(2).parts(seen[0])["unseen"] > 0, atol=1e-5)


def test_during_the_play_a_belief_gives_each_seat_as_many_cards_as_it_holds(seen):
    parts = encoding(2).parts(seen[0])
    expected = (policy().network("belief", *seen) * parts["unseen"][:, None]).sum(axis=2)
    held, playing = 25 - parts["played"].sum(axis=2, dtype=int), parts["phase"][:, 2] == 1
    assert playing.sum() > 20 and np.abs(expected[:, :3] - held[:, 1:])[playing].mean() < 0.1


def test_it_rules_out_just_the_rash_actions(seen):
    rash = seen[0][:, inputs.FIRST.span("action_is_rash")] == 1
    assert rash.any() and np.array_equal(policy().network("logits", *seen) == MASKED, rash | (seen[1] == 0))


def test_a_run_with_strangers_resumes_exactly(tiny):
    settings = {"network": "recall", "drawn_share": 0.3, "stranger_share": 0.25, "strangers": ["heuristic"]}
    settings["revive_every"] = 5 * UPDATE
    resumes_exactly(tiny, **settings)


def test_earlier_policies_are_shipped_unchanged_and_serve_as_a_start(tiny):
    assert (load_agent("best-1").version, load_agent("best-2").version) == ("c184a22c01c8", "763e5f6b3a79")
    run = train("quick", tiny.parent / "run", init="best-1", steps=1, tables=4, eval_deals=4, export=False)
    first = load_checkpoint(run.folder / "checkpoints" / f"step-{0:012d}.safetensors")
    assert first.policy.weights == load_checkpoint(checkpoint_path("best-1")).policy.weights


def test_the_belief_algorithm_changes_the_belief_alone_resumes_exactly_and_later_training_keeps_its_guesser(tiny, seen):
    first = train(tiny, tiny.parent / "first", observation=2)
    settings = {
        "init": str(first.folder),
        "algorithm": "belief",
        "learning_rate": 0.01,
        "revive_every": 1,
        "steps": 24 * UPDATE,
    }
    whole = resumes_exactly(tiny, **settings)
    before, after = (load_agent(run.folder).network for run in (first, whole))
    assert np.array_equal(before("logits", *seen), after("logits", *seen))
    assert np.abs(before("belief", *seen) - after("belief", *seen)).max() > 0.005
    (later := tiny.parent / "later" / "tiny.toml").parent.mkdir()
    resumes_exactly(shutil.copy(tiny, later), init=str(whole.folder), eval_deals=4)
    grown = train(tiny, tiny.parent / "grown", init=str(whole.folder), steps=1, width=12, suit_width=6, card_width=8)
    for path in (grown.folder / "checkpoints").iterdir():
        np.testing.assert_allclose(load_agent(path).network("belief", *seen), after("belief", *seen), atol=1e-3)


def test_the_belief_algorithm_keeps_the_rules_that_a_policy_was_trained_under(tiny):
    first = train(tiny, tiny.parent / "first", steps=3 * UPDATE, rules=["chaodipi", {"score_step": 20}])
    run = train(tiny, tiny.parent / "run", init=first, algorithm="belief", steps=UPDATE)
    assert load_agent(run).trained_rules == load_agent(first).trained_rules


def test_the_belief_algorithm_refuses_a_policy_with_no_belief(tiny):
    with pytest.raises(InputError, match="no trained belief to sharpen"):
        train(tiny, tiny.parent / "run", init="best-1", algorithm="belief")


def test_dead_units_start_anew_and_the_policy_and_its_living_units_stay_as_they_were(seen):
    model, tensors = copy.deepcopy(network()).train(), [torch.from_numpy(each) for each in seen]
    with torch.no_grad():
        model.network.encoder.entry.bias[:8] = model.network.from_trunk.bias[:3] = -1e3
        model.network.encoder.entry.bias[8] = 5
        average, before = copy.deepcopy(model), copy.deepcopy(model)
        with reviving(model, average, Ranks(), seed=0):
            expected = model(*tensors).softmax(dim=1)
        assert (model(*tensors).softmax(dim=1) - expected).abs().sum(dim=1).mean() < 0.1
    model(*tensors).logsumexp(dim=1).sum().backward()
    assert (
        model.network.encoder.entry.bias.grad[:8].count_nonzero() >= 6 and model.network.from_suit.bias.grad[:3].any()
    )
    assert torch.equal(model.network.encoder.entry.weight[8], before.network.encoder.entry.weight[8])
    assert all(map(torch.equal, model.parameters(), average.parameters()))


@pytest.mark.parametrize("index", range(4), ids=["a card beat one", "a pair beat one", "a shown twin", "no room"])
def test_no_order_of_cards_leads_to_a_throw_that_the_history_shows_must_fail(index):
    case = json.loads((SAMPLES / "hopeless-throws.jsonl").read_text().splitlines()[index])
    sight = sight_of(case["view"])
    throw = Slots(sight[0]["table"]).pack(case["throw"])
    check_move(case["view"], case["throw"])
    assert not likeliest_moves(policy().scores, sight, only=[throw])[0]
