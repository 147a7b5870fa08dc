"""`agent.hints`: the moves and their figures. `test_reasons.py` checks the words."""

from collections import Counter

import numpy as np
import pytest
from export_support import exported, policy, sights
from positions import views_of_a_deal

from shuangsheng.agents import Agent, check_move, legal_moves, load_agent
from shuangsheng.agents.reason_words import DRAWBACKS
from shuangsheng.agents.search.appraisal import appraised, by_figures
from shuangsheng.env import Setup
from shuangsheng.env.game import Game
from shuangsheng.env.names import Slots
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError


@pytest.mark.parametrize("name", ["best", "best@easy", "best@0.7", "best@expert:8", "best-1", "heuristic", "random"])
def test_hints_are_distinct_legal_moves_and_the_first_is_the_one_chosen(name):
    agent = load_agent(name)
    views = views_of_a_deal("common", 3, "heuristic")
    for view in [*views[::5], *(view for view in views if view["ask"] == "bury")]:
        hints = agent.hints(view, 3)
        assert hints[0].cards == agent.choose(view)
        assert 1 <= len({tuple(hint.cards) for hint in hints}) == len(hints) <= 3
        for hint in hints:
            check_move(view, hint.cards)
            assert hint.reasons
            assert 0 <= hint.chance <= 1 if name.startswith("best") else hint.chance is None
            if name.partition("@")[0] == "best":
                assert 0 <= hint.win_chance <= 1 and -6 < hint.score < 6
                assert hint.is_better or hint.win_chance <= hints[0].win_chance or hint.score <= hints[0].score
                assert hint.is_better == (hint.reasons[0].code == "does_better")
                assert not hint.about_equal or (hint.win_chance, hint.score) == (hints[0].win_chance, hints[0].score)
            else:
                assert hint.win_chance is hint.score is None


def test_advice_is_ranked_by_the_chance_that_it_shows_and_a_bid_stands_beside_the_pass():
    advisor, overruled = load_agent("best@expert:16"), 0
    for seed in range(6):
        views = views_of_a_deal("chaodipi", seed, "best")
        for view in [*(view for view in views if view["ask"] == "bid"), *views[-30::6]]:
            hints = advisor.hints_at(sight_of(view), 2)
            chances = [hint.win_chance for hint in hints]
            assert chances == sorted(chances, reverse=True) and not any(hint.is_better for hint in hints)
            assert view["ask"] != "bid" or [] in [hint.cards for hint in hints]
            overruled += hints[0].cards != advisor.choose(view)
    assert overruled


def test_a_move_that_beats_the_agents_own_is_shown_and_marked():
    agent, marked = load_agent("best@easy"), 0
    for view in views_of_a_deal("app", 1, "best")[-60::2]:
        first, *later = agent.hints(view)
        assert 1 + len(later) == min(3, len([*agent.other_moves(sight_of(view))]))
        for hint in later:
            assert hint.is_better or not (hint.win_chance > first.win_chance and hint.score > first.score)
            assert not (hint.is_better and "nothing_better" in [reason.code for reason in first.reasons])
            marked += hint.is_better
        agent.choose(view)
    assert marked


def test_a_figure_within_the_noise_of_the_first_moves_is_shown_as_that():
    noise, results = np.tile([0.3, -0.3], 32), np.full((4, 64, 6), 0.5)
    results[1, :, :3] += noise[:, None] + 0.02
    results[2, :, :3] += [-0.002, 0.5, 0.1]
    results[3, :, :3] += [0.02, -0.5, -0.1]
    own, noisy, richer, safer = found = appraised({(1 << card, 0): 0.25 for card in range(4)}, results)
    assert noisy.ties(own) and richer.win_chance == 0.5 and richer.beats(own) and not safer.beats(own)
    assert by_figures(found) == [safer, richer, own, noisy]


def test_a_hints_chance_is_how_often_the_policy_makes_the_move_in_any_order():
    table, agent = sights()["table"], policy()
    agent.temperature = 1.0
    on_a_pair = sights()[(table["plays"] % 4 > 0) & (table["lead_size"] == 2) & (sights()["picked"][:, 0] == 0)]
    sight = next(one for one in on_a_pair[:, None] if int(one["allowed"][0]).bit_count() == 5)
    made = Counter(tuple(Slots(sight[0]["table"]).names(move)) for move in agent.moves(sight.repeat(4000)))
    assert len(hints := agent.hints_at(sight, 100)) > 1
    for hint in hints:
        assert made[tuple(hint.cards)] / 4000 == pytest.approx(hint.chance, abs=0.03)


@pytest.mark.parametrize("exported_file", [False, True])
def test_the_dealers_last_card_of_a_deal_knows_the_result(exported_file):
    agent, checked = load_agent(exported() / "policy.onnx" if exported_file else "best"), 0
    for seed in range(12):
        game, player = Game("app", Setup.shuffled(np.random.default_rng(seed))), load_agent("heuristic")
        while not game.over:
            view = game.view()
            game.play(player.choose(view))
        if view["seat"] == view["dealer"]:
            (hint,), score = agent.hints(view), game.scores[view["seat"]]
            assert (hint.win_chance, hint.score) == (score > 0, max(-5, score))
            checked += 1
    assert checked


def test_the_first_hint_starts_with_what_speaks_for_it_and_playouts_are_marked_as_estimates():
    agent, said = load_agent("best@expert:16"), []
    for view in (view for seed in (2, 3, 4) for view in views_of_a_deal("app", seed, "heuristic")[-48::2]):
        hints = agent.hints(view)
        assert hints[0].reasons[0].code not in DRAWBACKS
        said += [reason for hint in hints for reason in hint.reasons]
    assert all(reason.estimate for reason in said if "playouts" in reason.en)
    assert {"this_trick_share", "nets_more", "nets_less"} <= {reason.code for reason in said}


def test_a_users_agent_gives_its_move_with_reasons():
    class Lowest(Agent):
        def choose(self, view):
            return next(legal_moves(view))

    view = views_of_a_deal("app", 0)[-20]
    (hint,) = Lowest().hints(view)
    assert (hint.cards, hint.chance, hint.win_chance) == (next(legal_moves(view)), None, None) and hint.reasons


def test_the_count_is_checked():
    view = views_of_a_deal("app", 0)[0]
    assert load_agent("best").hints(view, 0) == []
    with pytest.raises(InputError, match="count must be a whole number"):
        load_agent("best").hints(view, "3")
