"""Every reason's code, held against the real hands."""

import re
from collections import Counter
from copy import copy
from dataclasses import replace
from functools import cache
from itertools import combinations, islice
from types import SimpleNamespace

import numpy as np
import pytest
from oracle import rules as slow
from positions import random_deal

from shuangsheng.agents import legal_moves, load_agent
from shuangsheng.agents.comparisons import OPPOSITES
from shuangsheng.agents.hints import hints_of
from shuangsheng.agents.reason_words import ESTIMATES, WORDS
from shuangsheng.agents.search.appraisal import Candidate
from shuangsheng.env.game import Game
from shuangsheng.env.names import Slots
from shuangsheng.env.views.reader import sight_of


def after(game, cards):
    game = copy(game)
    game.play(cards)
    return game


def in_suit(case, cards, suit=None):
    return [card for card in cards if case.game.slots.suit_of(card) == (suit or case.suit)]


def is_void(case, turn):
    return not in_suit(case, case.game.hand((case.seat + turn) % 4))


def wins(case, cards):
    return after(case.game, cards).winner == case.seat


def stands(case):
    return "shown" not in case.after.view()["plays"][-1]


def beaters(case):
    """The suits of the answers that would beat a lead, were the trick theirs to take."""
    order = slow.order_for(slow.Rules(**vars(case.game.rules)), case.view["level"], case.view["trump"])
    for turn in (1, 2, 3):
        for suit in {case.game.slots.suit_of(case.cards[0]), "T"}:
            pool = in_suit(case, case.game.hand((case.seat + turn) % 4), suit)[::-1]
            for cards in islice(combinations(pool, len(case.cards)), 200):
                if order.winner([case.cards, list(cards)]) == 1:
                    yield case.game.slots.suit_of(cards[0])


def trumps_after_bid(case):
    trump, level = slow.trump_of(case.cards[0]), case.view["level"]
    return sum(card in ("LJ", "BJ") or card[1:] == level or card[0] == trump for card in case.view["hand"])


def trick_points(case):
    plays = case.view["plays"]
    return slow.points(case.cards + [card for play in plays[len(plays) - len(plays) % 4 :] for card in play["cards"]])


def partner_wins(case):
    return case.after.winner == (case.seat + 2) % 4


def rival_wins(case):
    return (case.after.winner - case.seat) % 2 == 1


def left(case, cards):
    return list((Counter(case.view["hand"]) - Counter(cards)).elements())


def spares(case):
    return left(case, case.better).count(case.card) > left(case, case.worse).count(case.card)


def is_master(case):
    order = slow.order_for(slow.Rules(**vars(case.game.rules)), case.view["level"], case.view["trump"])
    others = [card for turn in (1, 2, 3) for card in case.game.hand((case.seat + turn) % 4)]
    rivals = in_suit(case, others, case.game.slots.suit_of(case.card))
    return all(order.winner([[case.card], [card]]) == 0 for card in rivals)


def trumps_left(case):
    return [len(in_suit(case, left(case, cards), "T")) for cards in (case.better, case.worse)]


def pairs_in_suit(case, cards):
    return list(Counter(in_suit(case, cards)).values()).count(2)


COMPARISONS = {
    "leaves_lead": lambda c: after(c.game, c.better).winner == (c.seat + 2) % 4 and wins(c, c.worse),
    "keeps_tractor": lambda c: pairs_in_suit(c, c.view["hand"]) > max(1, pairs_in_suit(c, left(c, c.worse))),
    "keeps_pair": lambda c: [left(c, cards).count(c.card) for cards in (c.better, c.worse)] == [2, 1],
    "keeps_last_trump": lambda c: trumps_left(c)[0] > trumps_left(c)[1] == 0,
    "saves_entry": lambda c: spares(c) and is_master(c),
    "keeps_master": lambda c: spares(c) and is_master(c),
    "keeps_more_trumps": lambda c: trumps_left(c)[0] > trumps_left(c)[1],
    "keeps_higher": spares,
}
CHECKS = {
    **COMPARISONS,
    **{OPPOSITES[code]: check for code, check in COMPARISONS.items()},
    "loses_points": lambda c: rival_wins(c) and len(c.view["plays"]) % 4 > 1 and slow.points(c.cards) == c.points > 0,
    "only_move": lambda c: len(list(islice(legal_moves(c.view), 2))) == 1,
    "empties_suit": lambda c: sorted(in_suit(c, c.view["hand"])) == sorted(in_suit(c, c.cards)) != [],
    "bid_trumps": lambda c: (c.count, c.total) == (trumps_after_bid(c), len(c.view["hand"])),
    "bid_deals": lambda c: c.game.dealer is None and c.game.rules.first_dealer == "first",
    "bid_deals_so_far": lambda c: c.game.dealer is None and c.after.dealer == c.seat,
    "bid_takes_kitty": lambda c: (c.after.phase, c.after.seat, len(c.after.hand(c.seat))) == ("bury", c.seat, 33),
    "pass_no_trump": lambda c: not c.view["bids"] and c.game.rules.no_bid == "no_trump",
    "buries_to_win": lambda c: c.points == slow.points(c.after.kitty) > 0 and (c.seat - c.game.dealer) % 2,
    "pass_trumps": lambda c: (c.count, c.total) == (len(in_suit(c, c.view["hand"], "T")), len(c.view["hand"])),
    "pass_waits": lambda c: c.count == 25 - len(c.view["hand"]) > 0,
    "pass_flips": lambda c: not c.view["bids"] and c.game.rules.no_bid == "flip",
    "buries_points": lambda c: c.points == slow.points(c.after.kitty) > 0,
    "buries_no_points": lambda c: slow.points(c.after.kitty) == 0,
    "keeps_trumps": lambda c: in_suit(c, c.after.hand(c.seat), "T") == in_suit(c, c.view["hand"], "T") != [],
    "unbeatable": lambda c: stands(c) and not set(beaters(c)),
    "top_of_suit": lambda c: set(beaters(c)) <= {"T"} - {c.game.slots.suit_of(c.cards[0])},
    "throw_stands": stands,
    "throw_may_fail": lambda c: 0 <= c.chance <= 1 and len(c.cards) > 1,
    "next_seat_void": lambda c: is_void(c, 1),
    "partner_void": lambda c: is_void(c, 2),
    "last_seat_void": lambda c: is_void(c, 3),
    "draws_trumps": lambda c: in_suit(c, c.cards, "T") == c.cards,
    "draws_pairs": lambda c: stands(c) and set(Counter(in_suit(c, c.cards)).values()) == {2},
    "risks_no_points": lambda c: slow.points(c.cards) == 0,
    "risks_points": lambda c: slow.points(c.cards) == c.points > 0,
    "cashes_points": lambda c: slow.points(c.cards) == c.points > 0 and set(beaters(c)) <= {"T"},
    "reaches_80": lambda c: (c.seat - c.game.dealer) % 2 and c.game.points < 80 <= c.after.points,
    "takes_trick": lambda c: wins(c, c.cards) and len(c.view["plays"]) % 4 == 3 and c.points == trick_points(c),
    "takes_lead": lambda c: wins(c, c.cards),
    "ruffs": lambda c: not in_suit(c, c.view["hand"]) and in_suit(c, c.cards, "T") == c.cards,
    "feeds_partner": lambda c: partner_wins(c) and c.points == slow.points(c.cards) > 0,
    "partner_holds": partner_wins,
    "cannot_win": lambda c: not any(wins(c, cards) for cards in islice(legal_moves(c.view), 40)),
    "gives_no_points": lambda c: rival_wins(c) and slow.points(c.cards) == 0,
    "gives_points": lambda c: rival_wins(c) and slow.points(c.cards) == c.points > 0,
}


@cache
def cases():
    """By code, what was said of the moves of a good and a random player, and of each pass."""
    found, players = {code: [] for code in WORDS}, [load_agent("heuristic"), load_agent("random")]
    for seed in range(24):
        rules, setup = random_deal(seed)
        game = Game(rules, replace(setup, dealer=None) if seed % 3 == 1 else setup)
        while not game.over:
            view, sight = game.view(), game.sight()
            moves = [player.choose(view) for player in players] + [[]] * (game.phase == "bid")
            hints = hints_of(sight, [Candidate(game.slots.pack(cards)) for cards in moves], players[0].guesses)
            position = {"game": copy(game), "view": view, "seat": game.seat, "better": moves[0], "worse": moves[1]}
            for cards, hint in zip(moves, hints, strict=True):
                assert hint.reasons
                for reason in hint.reasons:
                    own = {"after": after(game, cards), "cards": cards, "reason": reason}
                    found[reason.code].append(SimpleNamespace(**position, **own, **reason.values))
            game.play(moves[-1 if seed % 4 == 0 and game.drawing else seed % 3 == 0])
    return found


@pytest.mark.parametrize("code", [code for code in WORDS if code not in ESTIMATES or code in CHECKS])
def test_a_reason_is_true_and_has_its_words(code):
    assert cases()[code]
    for case in cases()[code][:: 1 + len(cases()[code]) // 120]:
        assert CHECKS[code](case), (case.view, case.cards)
        assert case.reason.estimate == (code == "throw_may_fail")
        assert not re.search("[{}一-鿿]", case.reason.en) and not re.search("[a-z{}]", case.reason.zh)


def test_the_risk_of_a_throw_is_how_often_it_really_fails():
    said, failed = np.array([(case.chance, not stands(case)) for case in cases()["throw_may_fail"]]).T
    assert len(said) > 50 and said.mean() == pytest.approx(failed.mean(), abs=0.08)
    assert failed[said < 0.9].mean() < 0.9 < failed[said > 0.9].mean()


def said_of(hand, trick, *options):
    """Each hint's reasons, for moves that come with their chances of winning."""
    plays = [{"seat": seat, "cards": cards.split()} for seat, cards in enumerate(trick)]
    table = {"ask": "play", "level": "2", "trump": "C", "dealer": 0, "lenient": True, "partial": True}
    sight = sight_of(table | {"seat": len(trick), "hand": hand.split(), "plays": plays})
    pack = Slots(sight[0]["table"]).pack
    candidates = [Candidate(pack(cards.split()), win_chance=chance) for cards, chance in options]
    return [{reason.code: reason.en for reason in hint.reasons} for hint in hints_of(sight, candidates, None)]


def test_a_worse_hint_never_has_the_words_of_the_first():
    first, second, tied = said_of("SA SA SK DA HA", [], ("SK", 0.79), ("DA", 0.74), ("HA", 0.79))
    assert list(first) == ["top_of_suit", "cashes_points"]
    assert list(second) == ["does_worse", "top_of_suit", "empties_suit"]
    assert "does_worse" not in tied


def test_a_kept_card_is_not_called_the_top_or_the_only_one_when_the_hand_has_another():
    first, second = said_of("HA HA HK H4 S3", ["D9"], ("H4", 0.5), ("HK", 0.4))
    assert first["keeps_master"] == "It keeps ♥K, which no other seat tops in its suit."
    assert second["spends_master"] == "It spends ♥K, which no other seat tops in its suit."
    assert "keeps_master" not in said_of("HA SA H4 S3", ["D9"], ("HA", 0.5), ("SA", 0.4))[0]
    assert "keeps_master" in said_of("HA SA H4 S3", ["D9 D9"], ("H4 S3", 0.5), ("HA SA", 0.4))[0]
