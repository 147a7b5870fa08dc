"""What a rollout holds, and what the algorithms make of it."""

from collections import Counter

import numpy as np
import pytest

from shuangsheng.agents import legal_moves, load_agent
from shuangsheng.agents.evaluators.base import SCORES
from shuangsheng.agents.networks.critic import OutcomeCritic
from shuangsheng.agents.networks.model import Critic, Policy
from shuangsheng.agents.networks.suits import SuitsNetwork
from shuangsheng.agents.own_bot import OwnBot
from shuangsheng.env import BatchEnv, Rules
from shuangsheng.env.observation import state_encoding
from shuangsheng.env.views.writer import plays_of
from shuangsheng.training.algorithms.base import Algorithm, sample
from shuangsheng.training.algorithms.dmc import DeepMonteCarlo
from shuangsheng.training.algorithms.ppo import PPO
from shuangsheng.training.algorithms.returns import lambda_returns
from shuangsheng.training.collector import FIXED, Collector
from shuangsheng.training.config import Config
from shuangsheng.training.demonstrators import AgentDemonstrator
from shuangsheng.training.ranks import Ranks
from shuangsheng.training.rollout import Rollout
from shuangsheng.training.threads import Threads


def collector(kind=PPO, rules="app", **settings):
    policy = Policy(SuitsNetwork(8, 0, 4, 4))
    policy.critic = Critic(OutcomeCritic(8, 0, 4))
    algorithm = kind(policy, Config(**settings))
    algorithm.rng, algorithm.ranks = np.random.default_rng(0), Ranks()
    return Collector(algorithm, [Rules.load(rules)], algorithm.rng, Threads()), algorithm.rng


def test_returns_turn_sign_with_the_team_and_stop_at_a_deals_end():
    rollout = Rollout.empty(3, 1, 1, {})
    rollout.team[:, 0] = [1, -1, 1, 1]
    rollout.learner[:] = rollout.fresh_move[:] = True
    rollout.reward[1], rollout.outcome[1], rollout.done[1] = 2, 1, True
    guesses = np.zeros((4, 1, 11), np.float32)
    guesses[:, 0, -1] = [0.5, -1, 0.25, 1]
    assert lambda_returns(rollout, guesses, rollout.reward, 0.5)[:, 0, -1].tolist() == [1.5, -2, 1]
    rollout.fresh_move[1] = False  # the critic's guess at a half-built move drops out
    assert lambda_returns(rollout, guesses, rollout.reward, 0.5)[:, 0, -1].tolist() == [2, -2, 1]


def test_outcome_targets_turn_with_the_team_and_end_in_the_real_score():
    rollout = Rollout.empty(2, 1, 1, {})
    rollout.team[:, 0], rollout.learner[:], rollout.fresh_move[:] = [1, -1, 1], True, True
    rollout.outcome[1], rollout.done[1] = 7, True
    guesses = np.tile(np.r_[SCORES, 0] == 1, (3, 1, 1)).astype(np.float32)
    first, second = lambda_returns(rollout, guesses, rollout.reward, 0.75)[:, 0, :-1]
    assert np.array_equal(second, SCORES == -5)
    assert np.array_equal(first, 0.75 * (SCORES == 5) + 0.25 * (SCORES == -1))


def test_drawn_decisions_weighted_back_stand_for_them_all():
    algorithm, rollout = collector(drawn_share=0.25)[0].algorithm, Rollout.empty(200, 500, 1, {})
    algorithm.rng, algorithm.progress = np.random.default_rng(0), 0
    rollout.learner[:], rollout.decisions = True, 100_000
    rollout.log_probability[:] = np.log(algorithm.rng.uniform(0.1, 1, (200, 500)))
    targets = algorithm.policy_targets(rollout, algorithm.rng.standard_normal((200, 500)), np.zeros((201, 500)))
    drawn, size = targets["drawn"], np.abs(targets["advantage"])
    assert drawn.sum() == pytest.approx(25_000, abs=2) and size[drawn].mean() > 1.3 * size.mean()
    for weight in ("weight", "sight_weight"):
        assert (size * targets[weight])[drawn].mean() == pytest.approx(size.mean(), rel=0.03)


def test_shaped_rewards_add_up_to_the_score_and_the_win_bonus():
    tables, rng = collector(Algorithm, tables=32, rollout=200, win_bonus=0.25, opponent_share=0.5)
    rollout = tables.play({FIXED: load_agent("heuristic")}, None, rng)
    assert rollout.done.any(axis=0).all()
    totals = rollout.reward.cumsum(axis=0)[rollout.done.argmax(axis=0), np.arange(32)]
    assert np.abs(totals) % 1 == pytest.approx(0.25, abs=1e-4)
    assert totals[:16].mean() < -1  # an untrained learner in seats 0 and 2, against the heuristic
    assert (rollout.learner[:, :16] == (rollout.team[:, :16] == 1)).all()
    assert rollout.learner[:, 16:].all()


def test_sampling_follows_the_softmax_and_never_leaves_the_mask():
    logits = np.tile(np.array([-1e9, 0, -1e9, np.log(3), -1e9], np.float32), (20_000, 1))
    actions, log_probabilities = sample(logits, logits > -1e8, np.random.default_rng(0))
    assert set(actions) == {1, 3}
    assert (actions == 3).mean() == pytest.approx(0.75, abs=0.01)
    assert np.exp(log_probabilities) == pytest.approx(np.where(actions == 3, 0.75, 0.25))


def test_the_critic_is_shown_whole_hands_while_the_cards_are_drawn():
    batch = BatchEnv(8, seed=0)
    batch.reset()
    shown = state_encoding(["open_suits"])
    lengths = shown.parts(shown.states(batch.deals.records))["open_length"].sum(axis=2)
    assert all(sorted(row) in ([25] * 4, [25, 25, 25, 33]) for row in lengths.tolist())


@pytest.mark.parametrize("sees_all", [True, False])
def test_only_a_critic_that_sees_all_notices_when_two_other_seats_swap_hands(sees_all):
    tables, rng = collector(tables=32, rollout=40)
    tables.play({}, None, rng)
    deals, critic = tables.deals.records, Critic(OutcomeCritic(128, 1, 48, sees_all)).evaluator()
    playing, before = tables.deals.table["plays"] > 0, critic("outcome", critic.encoding.states(deals))[:, 0]
    for deal in deals:
        others = [(deal["now"]["seat"] + turn) % 4 for turn in (1, 2)]
        deal["hands"][others] = deal["hands"][others[::-1]]
    after = critic("outcome", critic.encoding.states(deals))[:, 0]
    assert playing.sum() > 16 and ((before != after)[playing] == sees_all).all()


def test_whole_deals_give_every_decision_the_result_of_its_own_team():
    tables, rng = collector(DeepMonteCarlo, "common", tables=16, win_bonus=0, point_shaping=0)
    for _ in range(2):
        rollout = tables.play({}, None, rng)
        own = rollout.learner[:-1]
        assert (rollout.done.sum(axis=0) == 1).all() and rollout.decisions == own.sum()
        assert (own.sum(axis=0) == rollout.done.argmax(axis=0) + 1).all()
        assert (rollout.returns() == rollout.reward.sum(axis=0) * rollout.team[:-1])[own].all()
        assert rollout.reward.sum(axis=0).all()


@pytest.mark.parametrize("role", ["opponent", "teacher"])
def test_a_bot_with_whole_moves_is_asked_once_and_its_move_is_played_whole(role):
    asked, answers, choices = Counter(), {}, np.random.default_rng(0)

    def fickle(view):
        moves = [move for move, _ in zip(legal_moves(view), range(50), strict=False)]
        move = moves[choices.integers(len(moves))]
        if view["ask"] == "play":
            place = (str(view["plays"]), view["level"], view["trump"], view["seat"])
            asked[place, str(view["hand"])] += 1
            answers[place] = sorted(move)
        return move

    tables, rng = collector(rules="common", tables=8, rollout=20, opponent_share=1)
    teacher = AgentDemonstrator(OwnBot(fickle), 8) if role == "teacher" else None
    for _ in range(3):
        tables.play({FIXED: OwnBot(fickle)}, teacher, rng)
    assert set(asked.values()) == {1}
    long_moves = 0
    for table in tables.deals.table:
        plays = plays_of(table)
        for number, play in enumerate(plays[1:], 1):
            given = [move for place, move in answers.items() if place[0] == str(plays[:number])]
            assert given in ([], [sorted(play.get("shown", play["cards"]))])
            long_moves += bool(given) and len(given[0]) > 1
    assert long_moves > 5
