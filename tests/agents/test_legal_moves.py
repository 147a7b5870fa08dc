"""The helpers that list and check a view's moves."""

import itertools
import math

import pytest
from positions import holding, views_of_a_deal

from shuangsheng.agents import check_move, is_trump, legal_moves, sort_cards, trick_winner
from shuangsheng.env import IllegalMove


def is_legal(view, cards):
    try:
        check_move(view, cards)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize(("rules", "player"), [("app", "heuristic"), ("common", "random")])
def test_the_listed_moves_are_just_those_that_pass_the_check(rules, player):
    small = [view for view in views_of_a_deal(rules, 2, player) if len(view["hand"]) <= 6]
    assert len(small) > 8
    for view in small:
        hand = sorted(view["hand"])
        subsets = {cards for size in range(len(hand) + 1) for cards in itertools.combinations(hand, size)}
        listed = sorted(tuple(sorted(move)) for move in legal_moves(view))
        assert listed == sorted(cards for cards in subsets if is_legal(view, cards))


def test_millions_of_ways_to_bury_are_listed_only_as_far_as_asked():
    views = views_of_a_deal("common", 0)
    view = next(view for view in views if view["ask"] == "bury")
    assert math.comb(len(set(view["hand"])), 8) > 1_000_000
    moves = list(itertools.islice(legal_moves(view), 50))
    assert len(set(map(tuple, moves))) == 50 and all(is_legal(view, move) for move in moves)


def test_a_bot_can_ask_about_trumps_their_order_and_the_trick():
    game = holding("SQ", "S7 SK", "S9", "S3")
    assert trick_winner(game.view()) is None
    view = game.put("SQ").view()
    assert [trick_winner(view, cards) for cards in (None, ["S7"], ["SK"])] == [0, 0, 1]
    assert [is_trump(view, card) for card in ("H3", "S2", "LJ", "SA")] == [True, True, True, False]
    assert sort_cards(view, ["S3", "H3", "BJ", "SA", "S2", "H2", "S3"]) == ["BJ", "H2", "S2", "H3", "SA", "S3", "S3"]
    assert not is_trump(view | {"trump": None}, "D3")
