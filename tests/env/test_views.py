"""`encode` on views that are malformed or that no deal could give."""

import copy
import random
from contextlib import suppress
from itertools import islice

import pytest
from positions import drawing, holding, same, walk

from shuangsheng.agents import load_agent
from shuangsheng.env import encode
from shuangsheng.errors import InputError


def playing():
    """Seat 3 is to follow SK SK. Seat 1 had one spade, and seat 2 no pair."""
    return holding("SK SK", "S5 H3", "S6 S7", "S3 S3 S9").put("SK SK", "S5 H3", "S6 S7").view()


def bidding():
    """Seat 1 can counter S7."""
    return drawing("S7 H7 - - - H7").put("S7").view()


def second_trick():
    """Seat 1 is to follow again."""
    return holding("SK SK CA", "S5 H3", "S6 S7", "S3 S9").put("SK SK", "S5 H3", "S6 S7", "S3 S9", "CA").view()


def plays(*moves):
    return [{"seat": seat % 4, "cards": move.split()} for seat, move in enumerate(moves)]


def bid(seat, cards, dealt):
    return {"seat": seat, "cards": cards.split(), "dealt": dealt}


@pytest.mark.parametrize(
    ("start", "changes", "cause"),
    [
        (playing, {"version": 2}, "protocol version 2"),
        (playing, {"ask": "dance"}, "allowed: bid, bury, play"),
        (playing, {"seat": 4}, "seat must be a whole number from 0 to 3"),
        (playing, {"seat": 1}, "seat 1 is asked out of turn"),
        (playing, {"level": "1"}, "unknown level"),
        (playing, {"rules": {"throws": "maybe"}}, "allowed: true, false"),
        (playing, {"rules": "common"}, '"rules" must be an object'),
        (playing, {"dealt": 99}, "from 100 to 100"),
        (playing, {"dealer": 2}, "the dealer is 2"),
        (playing, {"trump": "S"}, "the flipped card make it H"),
        (playing, {"flipped": None}, '"flipped" is a card once'),
        (playing, {"hand": ["S3"]}, "the hand has 1 cards, but seat 3 must hold 25"),
        (playing, {"hand": ["S3"] * 25}, "three copies of S3"),
        (playing, {"hand": ["X1"]}, "unknown card 'X1'"),
        (playing, {"buried": ["S4"]}, "must see 0"),
        (playing, {"plays": plays("SK SK", "S5 H3", "S6")}, "play 3 has 1 cards, but 2 were led"),
        (playing, {"plays": plays("SK SA", "S5 H3", "S6 S7")}, "play 1 is not legal"),
        (playing, {"plays": plays("SK SK", "S5 H3", "S3 S7")}, "three copies of S3"),
        (playing, {"plays": plays("SK SK", "S5 H3", "S6 S7")[::-1]}, "play 1 is out of turn"),
        (playing, {"plays": [{"seat": 0}]}, 'play 1 has no "cards"'),
        (playing, {"plays": [{}] * 10**6}, "at most 99 entries"),
        (playing, {"plays": [{"seat": 0, "cards": ["SK"], "shown": ["SK", "SA"]}]}, "throws are off"),
        (bidding, {"bids": [bid(0, "S8", 1)]}, "bid 1 is not legal"),
        (bidding, {"bids": [bid(0, "S7", 9)]}, "from 1 to 6"),
        (bidding, {"bids": [bid(0, "", 1)]}, "a pass is not listed"),
        (bidding, {"bids": [bid(0, "H7", 1)], "trump": "H"}, "three copies of H7"),
    ],
)
def test_an_impossible_view_names_the_cause(start, changes, cause):
    with pytest.raises(InputError, match=cause):
        encode({**start(), **changes})


@pytest.mark.parametrize("name", ["random", "heuristic", "best@easy", "best", "best@expert:2"])
def test_a_seat_with_no_legal_bid_passes(name):
    assert load_agent(name).choose(bidding() | {"hand": ["H7", "C3"]}) == []


def test_a_hand_cannot_hold_what_the_seat_owed_to_an_earlier_trick():
    view = second_trick()
    with pytest.raises(InputError, match="a suit that seat 1 did not follow earlier"):
        encode({**view, "hand": [*view["hand"][1:], "SQ"]})
    view["plays"][1]["cards"] = ["S5", "S4"]
    with pytest.raises(InputError, match="a pair that seat 1 owed to an earlier trick"):
        encode({**view, "hand": [*view["hand"][2:], "SQ", "SQ"]})


def test_the_picked_cards_must_be_part_of_a_legal_move():
    with pytest.raises(InputError, match="cannot play S9: it owes 1 pair"):
        encode(playing(), picked=["S9"])
    with pytest.raises(InputError, match="picked must be a list"):
        encode(playing(), picked="S3")


def test_unknown_fields_left_out_options_and_the_order_of_cards_change_nothing():
    view = playing()
    loose = {**view, "rules": {"later_option": 1}, "note": "hi", "hand": [card.lower() for card in view["hand"][::-1]]}
    assert same(encode(loose), encode(view))


JUNK = [None, True, -1, 0, 3, 100, 10**30, 1.5, "", "BJ", "S3", "NT", "bury", [], ["BJ"], ["S3"] * 30, [[]], {}, [{}]]


def damage(value, rng):
    """Replace, drop or repeat one value somewhere inside."""
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if value[key] and isinstance(value[key], dict | list) and rng.random() < 0.8:
        damage(value[key], rng)
    elif rng.random() < 0.2:
        del value[key]
    elif isinstance(value, list) and rng.random() < 0.3:
        value.append(value[key])
    else:
        value[key] = copy.deepcopy(rng.choice(JUNK))


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_view_is_refused_or_has_a_legal_action_and_nothing_else_happens(seed):
    rng, refused = random.Random(seed), 0
    for env in islice(walk(seed), 0, None, 2):
        for _ in range(8):
            view = env.game.view()
            damage(view, rng)
            refused += 1
            with suppress(InputError):
                assert encode(view)["action_mask"].any()
                refused -= 1
    assert refused > 200
