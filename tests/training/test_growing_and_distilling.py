"""A larger network from a small one, a student from a teacher, and training for the match."""

import numpy as np
import pytest
from torch import nn
from training_support import UPDATE, logged

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.evaluators.base import SCORES, softmax
from shuangsheng.env import BatchEnv, Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.match import Match
from shuangsheng.env.setups import setup_of, shuffled, unpack
from shuangsheng.errors import InputError
from shuangsheng.training import train
from shuangsheng.training.config import Config
from shuangsheng.training.rewards import Rewards
from shuangsheng.training.standings import next_deals


def some_deals():
    batch, player = BatchEnv(64, ["app", "common"], seed=0), load_agent("random")
    batch.reset()
    for _ in range(40):
        batch.step(player.actions(batch.deals.sights(np.arange(64))))
    return batch.deals.records


def answers(network, deals):
    return [
        *network.run(["logits", "outcome"], *network.encoding.observe(deals["now"])),
        network.predicted_outcome(deals),
    ]


def test_a_grown_network_and_its_critic_start_as_they_were_and_cannot_shrink(tiny):
    small = train(tiny, tiny.parent / "small", steps=6 * UPDATE)
    sizes = {"width": 20, "depth": 3, "suit_width": 6, "card_width": 12, "observation": 2}
    large = train(tiny, tiny.parent / "large", init=small, steps=UPDATE, **sizes)
    first = next((large.folder / "checkpoints").glob("step-000000000000.*"))
    assert load_checkpoint(first).policy.settings == sizes and "critic" in load_checkpoint(first).trained
    for before, after in zip(
        *(answers(load_agent(each).network, some_deals()) for each in (small, first)), strict=True
    ):
        assert after == pytest.approx(before, abs=0.02)
    with pytest.raises(InputError, match="width is 8, but .* has 20"):
        train(tiny, tiny.parent / "again", init=large, width=8)


def test_a_student_comes_closer_to_every_head_of_its_teacher(tiny):
    settings = {
        "algorithm": "distil",
        "teacher": "best",
        "imitation_steps": 0,
        "width": 32,
        "suit_width": 16,
        "card_width": 16,
    }
    run = train(
        tiny,
        tiny.parent / "run",
        steps=60 * UPDATE,
        learning_rate=0.01,
        checkpoint_seconds=99,
        eval_every=10**6,
        **settings,
    )
    assert load_checkpoint(run.folder / "last.safetensors").trained == ["belief", "critic", "outcome"]
    deals = some_deals()

    def heads(name):
        network = load_agent(name).network
        logits, *others = network.run(["logits", "belief", "outcome"], *network.encoding.observe(deals["now"]))
        return [softmax(logits), *others, network.critic("outcome", network.critic.encoding.states(deals))]

    # Before the first update no head counts as trained, so the first to compare is one update on.
    young = train(tiny, tiny.parent / "young", steps=UPDATE, **settings)
    before, after = (
        np.array([np.abs(own - wanted).mean() for own, wanted in zip(heads(path), heads("best"), strict=True)])
        for path in (young.folder / "last.safetensors", run.folder / "last.safetensors")
    )
    assert (after < 0.95 * before).all(), after / before


@pytest.mark.parametrize(
    ("teacher", "cause"), [("", "needs a teacher"), ("heuristic", "use --imitate"), ("best@easy", "no @ part")]
)
def test_what_cannot_teach_is_refused(tiny, teacher, cause):
    with pytest.raises(InputError, match=cause):
        train(tiny, tiny.parent / "run", algorithm="distil", teacher=teacher)


def test_match_tables_go_from_standing_to_standing_and_are_rewarded_for_the_match():
    rules, rng, player = (
        [Rules(jack_hook=True, last_level="Q", score_step=20)],
        np.random.default_rng(0),
        load_agent("heuristic"),
    )
    deals, rows = Deals(rules, shuffled(rng, 40)), np.arange(40)
    rewards = Rewards(Config(win_bonus=10 / 3), False)
    for _ in range(3):
        for going in deals.until_over():
            deals.play(going, player.moves(deals.sights(going)))
        reward, score, outcome, explained = rewards.of_results(deals.table)
        assert (np.sign(score) == np.sign(outcome)).all() and np.median(np.abs(reward - explained)) < 2
        assert (np.diff(rewards.of_outcomes(deals.table, deals.now["seat"])) >= -1e-5).all()
        setups, _ = next_deals(deals.table, rows, rules, 1, rng)
        for deal, setup in zip(deals.records, map(unpack, setups), strict=True):
            (match := Match.starting_with(rules[0], setup_of(deal))).record_table(deal["now"]["table"])
            assert (
                (setup.level, setup.dealer) == ("2", None)
                if match.winner is not None
                else match.dealt_from(setup) == setup
            )
        deals.restart(rows, setups)
    assert rewards.of_outcomes(deals.table, rows % 4).shape == (40, len(SCORES))


class Blind(nn.Linear):
    observation = ["start"]

    def __init__(self):
        super().__init__(5, 55)

    def forward(self, observation, action_mask):
        return super().forward(observation.float())


def test_manners_are_learned_by_a_network_that_reads_their_groups(tiny):
    settings = {
        "imitation_steps": 0,
        "steps": 12_000,
        "tables": 64,
        "width": 16,
        "card_width": 32,
        "learning_rate": 0.01,
    }
    run = train(tiny, tiny.parent / "run", manners_weight=10, eval_every=10**6, **settings)
    assert np.mean(logged(run, "loss/manners")[-3:]) < logged(run, "loss/manners")[0] / 4
    with pytest.raises(InputError, match="needs a network that reads the groups"):
        train(tiny, tiny.parent / "blind", manners_weight=1, network=Blind)
