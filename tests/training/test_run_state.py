"""What a network or an algorithm keeps outside its weights is saved, or refused at once."""

from collections import Counter, deque

import numpy as np
import pytest
import torch
from paths import EXAMPLES
from torch import nn
from training_support import UPDATE, on_update, resumes_exactly

from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators.torch_model import TorchEvaluator
from shuangsheng.env import BatchEnv
from shuangsheng.errors import InputError
from shuangsheng.training import Algorithm, train


class Replaying(Algorithm):
    def __init__(self, policy, config):
        super().__init__(policy, config)
        self.updates, self.buffer, self.counts = 0, [], Counter()
        self.models, self.activation = nn.ModuleList([nn.Linear(1, 1)]), nn.ReLU  # a name and a class of the usual kind
        self.scale = nn.Parameter(torch.ones(()))
        self.own_optimizer, self.aliases = torch.optim.Adam([self.scale]), [self.scale]

    def update(self, rollout):
        self.updates += 1
        self.buffer = [*self.buffer, {"actions": rollout.action.copy(), "mean": (rollout.reward.mean(), None)}][-3:]
        self.counts[self.updates % 2] += 1
        super().update(rollout)
        self.own_optimizer.step()

    def loss(self, batch):
        past = sum(float(each["actions"].mean() + each["mean"][0]) for each in self.buffer) + self.counts[1]
        self.last = (
            self.aliases[0] * self.logits(batch).gather(1, batch["action"][:, None]) - self.updates - past
        ) ** 2
        return self.last.mean()


class Queueing(Replaying):
    def update(self, rollout):
        self.queue = deque([1])


class Growing(Replaying):
    def update(self, rollout):
        self.target = nn.Linear(1, 1)


class Centring(nn.Module):
    """It keeps a running mean in a buffer that is not persistent, and a plain number."""

    def __init__(self):
        super().__init__()
        self.register_buffer("mean", torch.zeros(54), persistent=False)
        self.gain, self.layer = 1.0, nn.Linear(54, 55)

    def forward(self, observation, action_mask):
        hand = observation[:, :54].float()
        if self.training:
            self.mean.lerp_(hand.mean(0), 0.5)
            self.gain *= 1.1
        return self.layer(self.gain * (hand - self.mean))


def test_an_algorithms_plain_attributes_resume_exactly(tiny):
    resumes_exactly(tiny, algorithm=Replaying)


@pytest.mark.parametrize(("kind", "words"), [(Queueing, "changes queue.*deque"), (Growing, "adds or resizes target")])
def test_what_cannot_be_saved_is_refused_at_its_first_update(tiny, monkeypatch, kind, words):
    on_update(monkeypatch, 4, lambda _: pytest.fail("it went on"))
    with pytest.raises(InputError, match=words):
        train(tiny, tiny.parent / "run", algorithm=kind, checkpoint_seconds=1000)


def test_the_saved_policy_is_the_one_that_trained(tiny, monkeypatch):
    trainers, settings = [], {"network": Centring, "steps": 5 * UPDATE, "averaging": 0, "checkpoint_seconds": 1000}
    on_update(monkeypatch, 5, trainers.append)
    resumes_exactly(tiny, **settings)
    trained, step = trainers[-1].algorithm.policy.eval(), BatchEnv(64, seed=0).reset()
    assert trained.network.gain == pytest.approx(1.1**10) and trained.network.mean.any()
    assert isinstance(trained.evaluator(), TorchEvaluator)  # its graph has an earlier gain
    saved = load_agent(tiny.parent / "parted" / "last.safetensors").network(
        "logits", step.observation, step.action_mask
    )
    np.testing.assert_allclose(saved, TorchEvaluator(trained)("logits", step.observation, step.action_mask), atol=1e-4)


@pytest.mark.parametrize(
    ("settings", "trained"),
    [
        ({}, ["belief", "critic", "outcome"]),
        ({"algorithm": f"py:{EXAMPLES / 'own_algorithm.py'}:Weighted"}, []),
        ({"belief_weight": 0}, ["critic", "outcome"]),
    ],
)
def test_heads_are_trusted_only_while_they_are_trained_with_the_layers_under_them(tmp_path, settings, trained):
    run = train("finetune", tmp_path, steps=1, tables=8, eval_deals=4, export=False, threads=1, **settings)
    network = load_agent(run.folder / "last.safetensors").network
    assert sorted([*network.heads, *["critic"] * bool(network.critic)]) == sorted(["logits", *trained])
