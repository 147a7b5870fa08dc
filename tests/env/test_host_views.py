"""Views from hosts with rules of their own: `lenient`, `points`, `legal` and `more_legal`. `test_android_hosts.py`
plays whole deals with such hosts.
"""

import random
from contextlib import suppress
from itertools import islice

import pytest
from positions import drawing, holding, same, walk
from test_views import bid, damage, playing, plays

from shuangsheng.agents import check_move, legal_moves, load_agent
from shuangsheng.env import IllegalMove, encode, sample_hands, shuangsheng_v1
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError

AGENTS = ["best", "best@easy", "best@expert:4", "best-1", "heuristic", "random"]


def parts(view):
    return shuangsheng_v1.observation_parts(encode(view, observation=1)["observation"])


@pytest.mark.parametrize("seed", range(12))
def test_under_our_rules_lenient_changes_nothing(seed):
    for env in islice(walk(seed), 0, None, 3):
        view = env.game.view()
        assert sight_of({**view, "lenient": True, "points": env.game.points}).tobytes() == sight_of(view).tobytes()


def test_a_seat_may_bid_at_any_moment_and_need_not_say_when():
    view = drawing("S7 H7 - - - H7").put("S7").view()
    late = {**view, "dealt": 8, "bids": [{"seat": 0, "cards": ["S7"]}]}
    assert list(legal_moves(late)) == [[], ["H7", "H7"]] == list(legal_moves({**view, "bids": [bid(0, "S7", 3)]}))


@pytest.mark.parametrize("name", AGENTS)
def test_the_fewest_fields_will_do(name):
    view, agent = playing(), load_agent(name)
    least = {name: view[name] for name in ("ask", "seat", "level", "hand", "dealer", "trump", "plays")}
    assert agent.choose({**least, "lenient": True}) == ["S3", "S3"]
    assert agent.choose({"lenient": True, "ask": "bid", "seat": 2, "level": "7", "hand": ["S3", "C4"]}) == []


def lenient(*moves, **changes):
    """Seat 3's view after some plays that our rules need not allow."""
    view = holding("SK SK SA", "S5 H3 S4", "S6 S7 S8", "S3 S3 S9").put("SK SK", "S5 S4", "S6 S7").view()
    history = [{"seat": seat, "cards": cards.split()} for seat, cards in moves]
    hand = list(view["hand"])
    for card in (card for play in history if play["seat"] == 3 for card in play["cards"]):
        hand.remove(card)
    return {**view, "lenient": True, "hand": hand, "plays": history, **changes}


def test_whoever_leads_won_the_trick_before_and_the_hosts_points_count():
    trick = [(0, "SK"), (1, "S5"), (2, "S6"), (3, "S9")]
    assert parts(lenient(*trick))["points"] == 3 and parts(lenient(*trick, (2, "S7")))["points"] == 0
    assert parts(lenient(*trick, points=45))["points"] == 9


def test_an_inference_is_dropped_once_a_card_contradicts_it():
    first = [(0, "SK SK"), (1, "H3 S5"), (2, "S6 S7"), (3, "S3 S9")]
    seen = parts(lenient(*first))
    assert seen["suit_void"][:, 0].tolist() == [0, 0, 1, 0] and seen["suit_no_pairs"][:, 0].tolist() == [0, 0, 1, 1]
    seen = parts(lenient(*first, (1, "S4"), (2, "S6")))
    assert not seen["suit_void"].any() and seen["suit_no_pairs"][:, 0].tolist() == [0, 0, 1, 0]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"plays": plays("SK SK", "S5", "S6 S7")}, "play 2 has 1 cards, but 2 were led"),
        ({"plays": plays("SK SK", "S5 SK", "S6 S7")}, "three copies of SK"),
        ({"plays": plays("SK", "S5", "S6")[::-1]}, "play 2 is out of turn"),
        ({"plays": plays("SK", "X5", "S6")}, "unknown card"),
        ({"hand": ["S3"]}, "must hold 25"),
        ({"lenient": "yes"}, "must be true or false"),
        ({"legal": [["SA", "SA"]]}, "the hand does not hold"),
        ({"legal": []}, "is empty"),
    ],
)
def test_what_no_two_decks_could_give_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        encode({**playing(), "lenient": True, **changes})


@pytest.mark.parametrize("name", AGENTS)
def test_the_answer_is_one_of_the_hosts_moves_even_if_our_rules_forbid_it(name):
    agent, view = load_agent(name), {**playing(), "legal": [["S9", "S3"]]}
    assert agent.choose(view) == ["S3", "S9"] and [hint.cards for hint in agent.hints(view)] == [["S3", "S9"]]
    assert agent.choose({**view, "more_legal": True}) == ["S3", "S3"]


def test_a_policy_takes_its_next_best_move_when_the_host_refuses_its_first():
    agent, view = load_agent("best"), holding("SK", "S3 S5 S9 SA").put("SK").view()
    first, second, *_ = (hint.cards for hint in sorted(agent.hints(view, 4), key=lambda hint: -hint.chance))
    assert agent.choose({**view, "legal": [cards for cards in legal_moves(view) if cards != first]}) == second


def test_the_rulebook_and_the_mask_follow_the_host():
    view = {**playing(), "legal": [["S9", "S3"]]}
    check_move(view, ["S3", "S9"])
    with pytest.raises(IllegalMove, match="not among"):
        check_move(view, ["S3", "S3"])
    assert list(legal_moves({**view, "more_legal": True})) == [["S3", "S9"], ["S3", "S3"]]
    assert [encode(view, picked)["action_mask"].sum() for picked in ([], ["S9"], ["S9", "S3"])] == [2, 1, 1]
    assert same(encode({**playing(), "legal": [["S3", "S3"]]}, ["S3"]), encode(playing(), ["S3"]))


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_lenient_view_is_refused_or_answered_and_nothing_else_happens(seed):
    rng, answered, agents = random.Random(seed), 0, [load_agent(name) for name in ("best@expert:1", "heuristic")]
    for env in islice(walk(seed), 0, None, 3):
        for agent in agents:
            view = {**env.game.view(), "lenient": True}
            damage(view, rng)
            with suppress(InputError):
                cards = agent.hints(view, 1)[0].cards
                answered += 1
                check_move(view, cards)
                answered -= 1
                sample_hands(view)
    assert answered == 0
