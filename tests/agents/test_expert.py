"""`@expert`: the search."""

import subprocess
import sys
from copy import copy
from types import SimpleNamespace

import numpy as np
import pytest
from export_support import exported
from positions import position_in, races_of, views_of_a_deal

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.search import expert, playouts
from shuangsheng.agents.search.budgets import TO_END
from shuangsheng.agents.search.playouts import Request, guess_worlds, play_out, positions_at
from shuangsheng.agents.search.worth import SCORE, WORTH, expected
from shuangsheng.env import Rules, Setup, encode, observation_parts
from shuangsheng.env.deals import Deals
from shuangsheng.env.game import Game
from shuangsheng.env.setups import shuffled
from shuangsheng.env.sights import joined
from shuangsheng.env.standing import TYPICAL, match_chances
from shuangsheng.env.terms import RANK_NAMES
from shuangsheng.env.views.reader import sight_of
from shuangsheng.env.worlds.sampling import WORLD
from shuangsheng.errors import InputError


def played_to_the_end(network, sight, moves, worlds):
    """By the policy itself, and not by its playout policy."""
    network = copy(network)
    network.playout = None
    position = position_in(sight, worlds, horizons=(TO_END,), is_endgame=True)
    return play_out(network, [Request(position, list(map(tuple, moves.tolist())))])[0]


def test_its_seed_and_the_view_decide_its_move_whatever_was_asked_before():
    views, agent, policy = views_of_a_deal("common", 1, "best")[15::2], load_agent("best@expert:6"), load_agent("best")
    answers = []
    for seed, order in ((1, 1), (1, -1), (2, 1)):
        agent.seed(seed)
        answers.append([agent.choose(view) for view in views[::order]][::order])
    assert answers[0] == answers[1] != answers[2] != [policy.choose(view) for view in views]


def test_it_moves_alike_at_the_table_and_from_a_view():
    game, agent = Game("common", Setup.shuffled(np.random.default_rng(0))), load_agent("best@expert:4")
    while not game.over:
        cards = game.slots.names(agent.moves(game.sight())[0])
        assert cards == agent.choose(game.view())
        game.play(cards)


def test_it_moves_alike_alone_and_in_batches_of_any_size(monkeypatch):
    agent = load_agent("best@expert:13")
    sights = joined([sight_of(view) for view in views_of_a_deal("common", 2, "best")[::9]])
    alone = [races_of(agent, sight)[0].ranking for sight in sights[:, None]]
    assert agent.moves(sights).tolist() == [list(ranking[0]) for ranking in alone]
    monkeypatch.setattr(expert, "BATCH_WORLDS", 5 * 13)
    monkeypatch.setattr(playouts, "CHUNK", 5)
    assert [race.ranking for race in races_of(agent, sights)] == alone


def test_a_race_drops_a_move_that_trails_and_keeps_one_that_is_in_doubt():
    """Two moves always do alike. The third is behind them in the first round, and wins in the end."""
    first, twin, late, bad = (1, 0), (2, 0), (4, 0), (8, 0)
    worths = {first: np.zeros(64), twin: np.zeros(64), late: np.array([1, -1.1] * 8 + [1] * 48), bad: -np.ones(64)}
    race, tried = expert.Race(SimpleNamespace(worlds=64), {first: 0.4, twin: 0.2, late: 0.2, bad: 0.2}), {}
    while race.remaining[1:]:
        _, moves, worlds = race.next_round()
        tried |= dict.fromkeys(moves, worlds)
        race.drop_trailing(np.array([worths[move][:worlds] for move in moves]))
    assert race.ranking == [late, first, twin, bad] and tried[bad] == expert.FIRST_ROUND < tried[late] < 64


def test_a_playout_is_run_once_however_often_it_is_asked_for(monkeypatch):
    network, sight = load_agent("best").network, sight_of(views_of_a_deal("app", 0, "best")[-32])
    moves, (position,), (fresh,) = (
        [*load_agent("best").other_moves(sight)][:2],
        *(positions_at(sight, network, 12) for _ in range(2)),
    )
    whole, sizes, run = play_out(network, [Request(fresh, moves)])[0], [], playouts._results
    monkeypatch.setattr(playouts, "_results", lambda *args: sizes.append(len(args[2])) or run(*args))
    play_out(network, [Request(position, moves[:1], 5)])
    assert play_out(network, [Request(position, moves)])[0] == pytest.approx(whole, abs=1e-4, nan_ok=True)
    assert sum(sizes) == 2 * position.worlds


def test_the_playout_policy_plays_on_and_a_policy_without_one_plays_on_with_itself():
    sight = sight_of(views_of_a_deal("app", 0, "best")[-60])
    for name, has_one in (("best", True), ("best-2", False)):
        network, asked = copy(load_agent(name).network), []
        run = network.run
        network.run = lambda heads, *inputs, run=run, asked=asked: asked.extend(heads) or run(heads, *inputs)
        play_out(network, [Request(positions_at(sight, network, 4)[0], load_agent(name).next_moves(sight))])
        assert (network.playout is not None, "logits" not in asked) == (has_one, has_one)


def test_in_the_real_world_a_playout_to_the_end_gives_the_real_result():
    agent, deals = load_agent("best"), Deals([Rules.load("common")], shuffled(np.random.default_rng(0), 1))
    played = []
    for rows in deals.until_over():
        sight, world = deals.sights(rows), np.zeros(1, WORLD)
        move = agent.moves(sight)
        world["hands"], world["kitty"] = deals.records["hands"], deals.records["buried"]
        if sight["table"]["plays"][0] % 7 == 6:
            played.append((sight["seat"][0], played_to_the_end(agent.network, sight, move, world)[0, 0, SCORE]))
        deals.play(rows, move)
    assert played and all(score == deals.scores(np.zeros(1, int))[0, seat] for seat, score in played)


def test_it_prefers_the_move_that_wins_in_its_worlds():
    agent, policy, gains = load_agent("best@expert:48"), load_agent("best"), []
    for view in (view for seed in range(8) for view in views_of_a_deal("app", seed, "best")[-24:]):
        sight = sight_of(view)
        moves = np.concatenate([agent.moves(sight), policy.moves(sight)])
        if (moves[0] != moves[1]).any():
            worlds = guess_worlds(sight, 200, policy.network, 0)
            gains.append(-np.diff(played_to_the_end(policy.network, sight, moves, worlds).mean(axis=1)[:, WORTH]))
    assert len(gains) > 2 and np.mean(gains) > 0


def test_in_a_match_a_result_is_worth_what_it_does_to_the_match():
    chances = match_chances(Rules())[:, :, 0]
    assert chances[12, 0, :5].tolist() == [1] * 5, "any win at A ends the match"
    assert len(set(chances[2, 0, :5])) == 1 < len(set(chances[4, 0, :5])), "a gain from 4 stops at 5"
    assert (np.diff(chances) <= 1e-9).all() and 0.5 < chances[0, 0] @ TYPICAL < 0.6
    assert match_chances(Rules(last_level="5"))[3, 0, 0, :5].tolist() == [1] * 5
    view = next(view for view in views_of_a_deal("app", 1) if view["ask"] == "play")

    def steps(**changes):
        return observation_parts(encode(view | changes, observation=["worth"])["observation"], ["worth"])["worth_steps"]

    assert steps().tolist() == [14, 0, 14, 0, 125, 0, 14, 0, 14, 0, 14, 0, 14]
    assert steps(rules={"score_step": 20}).tolist() == [7] * 4 + [110] + [7] * 8
    assert np.flatnonzero(steps(attackers_level="5", rules={"must_play": list(RANK_NAMES)})).tolist() == [4]


def test_an_outcome_in_steps_of_40_is_shared_among_the_scores_that_are_still_possible():
    view = next(view for view in views_of_a_deal("app", 1) if view["ask"] == "play")
    narrow_win = np.eye(10)[[5]]
    for points, least, most in ((0, 1.4, 1.6), (65, 1, 1)):
        sight = sight_of(view | {"rules": {"score_step": 20}, "lenient": True, "points": points})
        assert least <= expected(sight["table"], narrow_win, view["seat"])[0, SCORE] <= most


def test_at_the_jack_the_last_trick_is_worth_guarding():
    policy, hooks = load_agent("best-2"), []  # it cannot see the option, so it plays both alike
    for seed in range(12):
        setup = Setup.shuffled(np.random.default_rng(seed), {"level": "J", "attackers_level": "9", "dealer": 0})
        game = Game("app", setup)
        while game.seat or game.phase != "play" or len(game.hand(0)) > 10:
            game.play(policy.choose(game.view()))
        plain, hooked = (sight_of(game.view() | {"rules": {"jack_hook": each}}) for each in (False, True))
        worlds = guess_worlds(plain, 32)
        without, with_hook = (
            played_to_the_end(policy.network, each, policy.moves(plain), worlds)[0] for each in (plain, hooked)
        )
        assert (without[:, SCORE] == with_hook[:, SCORE]).all()
        hooks += (without[:, WORTH] - with_hook[:, WORTH] > 2).tolist()
    assert 0.01 < np.mean(hooks) < 0.3


def test_an_exported_graph_searches_with_its_outcome_head():
    agent = load_agent(f"{exported() / 'policy.onnx'}@expert:2")
    for view in views_of_a_deal("app", 0)[20::15]:
        check_move(view, agent.choose(view))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("best-1@expert", "has no trained critic"),
        ("heuristic@expert", "use a policy"),
        ("best@expert:0", "write 1 to 65536"),
        ("best@expert:many", "not a number of worlds"),
        ("best@exprt", "easy, normal, hard, expert"),
    ],
)
def test_what_cannot_search_says_why(name, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(name)


def test_best_plays_and_searches_without_torch():
    view = views_of_a_deal("app", 0)[30]
    script = f"from shuangsheng.agents import *; load_agent('best@expert:2').hints({view})\n"
    script += "import sys; print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_deal_that_is_as_good_as_decided_is_searched_only_with_many_worlds():
    sights = joined([sight_of(view) for seed in range(6) for view in views_of_a_deal("app", seed, "best")[-24::3]])
    network = load_agent("best").network
    wins = network("outcome", *network.encoding.observe(sights))[:, 5:].sum(axis=1)
    usual, thorough = (
        np.array([len(each) > 1 for each in agent._candidates(sights, positions_at(sights, network))])
        for agent in (load_agent("best@expert"), load_agent("best@expert:65536"))
    )
    is_open, is_decided = abs(wins - 0.5) < 0.3, abs(wins - 0.5) > 0.495
    assert (usual == thorough)[is_open].all() and usual[is_open].any()
    assert thorough[is_decided].any() and not usual[is_decided].any()
