"""`shuangsheng ask`, cards as people type them, and partial views."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from positions import fixed_policy, views_of_a_deal

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.answering import described, hints_for
from shuangsheng.agents.asking import Question
from shuangsheng.env import Rules
from shuangsheng.env.names import Slots
from shuangsheng.env.typed_cards import typed_cards
from shuangsheng.env.views.reader import sight_of
from shuangsheng.errors import InputError, Refusal

ASK = ["ask", "--advisor", "best@expert:16", "--level", "9"]
TRICK = ["--hand", "♥A4 ♠T6 ♦3", "--trump", "H", "--role", "attacker", "--trick", "CJ / CA / C4"]
FULL = "♠AKQJT876 ♥AKQJT876 ♦AKQJT8765"  # 25 cards, so the trick is the first
WITH_KITTY = FULL + " ♦432 ♠5432 ♥9"
BIDDING = {"trump": "", "role": "", "hand": "♠99AKK ♥3 BJ"}


def question(rules="app", **changes):
    typed = {"hand": "♥A4 ♠T6 ♦3", "level": "9", "trump": "♥", "role": "attacker"}
    return Question(typed | changes, Rules.load(rules))


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("黑桃3，红心A、草花K；大王", "S3 HA CK BJ"),
        ("♠3 3S CT c10 10c", "S3 S3 C10 C10 C10"),
        ("♠AKK5♥️2", "SA SK SK S5 H2"),
        ("♠ A K, little joker", "SA SK LJ"),
        ("\uff33\uff13 ace of spades", "S3 SA"),
        ("黑桃十 红桃二三 AK♦", "S10 H2 H3 DA DK"),
        ("一对红桃9 黑桃K一对 梅花对5 一对大王", "H9 H9 SK SK C5 C5 BJ BJ"),
        ("大小王 一对大小王", "BJ LJ BJ LJ BJ LJ"),
        ("🂱🂴🂪🂦🃃 🂽🂿🃏", "HA H4 S10 S6 D3 HQ BJ LJ"),
    ],
)
def test_cards_are_read_as_people_write_them(text, cards):
    assert typed_cards(text) == cards.split()


@pytest.mark.parametrize(
    ("text", "word"),
    [("♠3 王", "王"), ("K ♠3", "K"), ("♠3♥", "♠3♥"), ("S1", "S1"), ("♠3 ♦", "♦"), ("♠3 K 5♥", "5♥"), ("3♠4", "3♠4")]
    + [(word, word) for word in ("红桃9一对黑桃K", "一对", "♠¹⁰")],
)
def test_what_is_ambiguous_is_named(text, word):
    with pytest.raises(InputError, match=repr(word)):
        typed_cards(text)


def test_it_answers_in_either_language_or_as_json(shuangsheng):
    status, output, _ = shuangsheng(*ASK, *TRICK, "--json")
    answer = json.loads(output)
    assert status == 0 and answer["hints"][0]["cards"] == ["S10"] == load_agent("best").choose(answer["view"])
    output = shuangsheng(*ASK, *TRICK, "--language", "en")[1]
    assert "\n1. ♠10  wins" in output and "This trick: next ♣J / partner ♣A / previous ♣4\n" in output
    assert "胜率" in shuangsheng(*ASK, *TRICK, "--role", "闲家")[1]


@pytest.mark.parametrize(
    ("flags", "size"),
    [(["--hand", "♠AAKQJT8765 ♥AKQJT8765 ♣AKQJT876 ♦AKQJT8", "--trump", "♠"], 8), (["--hand", "♠99AAKKQQ 大王"], 1)],
)
def test_it_says_what_to_bury_and_whether_to_bid(shuangsheng, flags, size):
    hints = json.loads(shuangsheng(*ASK, *flags, "--json")[1])["hints"]
    assert size in [len(hint["cards"]) for hint in hints]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--gone", "♠X"], "--gone"),
        (["--role", "king"], "--role"),
        (["--points", "7"], "multiple of 5"),
        (["--gone", "♥AA"], "--gone: that makes a third ♥A"),
        (["--role", "闲家", "--points", "900"], "--points: 这一轮之前"),
        (["--level", ""], "--level"),
    ],
)
def test_a_wrong_position_gets_one_line(shuangsheng, flags, cause):
    status, output, errors = shuangsheng(*ASK, *TRICK, *flags)
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors


@pytest.mark.parametrize(
    ("rules", "trick", "plays"),
    [
        ("app", "♣J, ♣A, ♣4", "CJ / CA / C4"),
        ("app", "♣J ♣A ♣4", "CJ / CA / C4"),
        ("app", "梅花J、梅花A", "CJ / CA"),
        ("app", "♣J ♣J ♣A ♦4", "CJ CJ / CA D4"),
        ("app", "♣5 ♣5", "C5 C5"),
        ("app", "♣5 ♣5 ♣6 ♣6", "C5 C5 C6 C6"),
        ("app", "♣55, ♣66", "C5 C5 / C6 C6"),
        ("app", "♣5, ♣5 / ♣6, ♣7", "C5 C5 / C6 C7"),
        ("common", "♣J ♦A ♣4", "CJ / DA / C4"),
        ("common", "♠J ♠A ♠4", "SJ / SA / S4"),  # my own spades would have stopped the throw
        ("common", "♣J ♣A ♣4 /", "CJ CA C4"),
        ("common", "♣JA4", "CJ CA C4"),
    ],
)
def test_a_trick_is_divided_as_the_rules_allow(rules, trick, plays):
    read = question(rules, trick=trick).views[0]["plays"]
    assert " / ".join(" ".join(play["cards"]) for play in read) == plays and read[-1]["seat"] == 3


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        ({"hand": FULL + " ♣2"}, "hand", "26 cards"),
        ({"hand": "♠AAA"}, "hand", "a third ♠A"),
        ({"hand": WITH_KITTY, "trump": ""}, "trump", "give the trump"),
        ({"trump": "", "trick": "♣J"}, "trick", "belongs to the play"),
        ({"role": ""}, "role", "give your role"),
        ({"points": "900"}, "points", "0 to 190 points"),
        ({"points": "-5"}, "points", "0 to 190 points"),
        ({"points": "5", "hand": FULL, "role": "dealer"}, "points", "0 to 0 points"),
        ({"points": "25", "hand": FULL[:-1], "gone": "♣234"}, "points", "0 to 10 points"),
        ({"hand": FULL[:-1], "gone": "♣23456"}, "gone", "only 4 were played"),
        ({"trick": "♣J ♦A ♠4 /"}, "trick", "all of one suit"),
        ({"trick": "♣J♦A♠4", "rules": "common"}, "trick", "all of one suit"),
        ({"trick": "♣JA4"}, "trick", "a pair or a tractor"),
        ({"trick": "♣JJ ♣A"}, "trick", "put a slash"),
        ({"trick": "♣JJ / ♣A"}, "trick", "as many cards"),
        ({"trick": "♣J / ♣A / ♣4 / ♣5"}, "trick", "at most three"),
        ({"trick": "♣556677"}, "trick", "more than you hold"),
        ({"trick": "♠A5 /", "rules": "common"}, "trick", "would have failed"),
        ({"trick": "♣A5 / ♣K2", "rules": "common"}, "trick", "would have failed"),
        ({"trick": "♣J, ♣A, ♣4", "rules": "common"}, "trick", "1 or 3 plays"),
        ({"trick": "♣J ♣A ♣4", "rules": "common"}, "trick", "1 or 3 plays"),
        ({"trick": "♣5, ♣5"}, "trick", "1 or 2 plays"),
        ({"voids": "me: ♠"}, "voids", "holds spades"),
        ({"voids": "me: ♥"}, "voids", "holds trumps"),
        ({"voids": "previous: ♣", "trick": "♣J"}, "voids", "followed with them"),
        ({"voids": "next: ♠ ♣ ♦ T"}, "voids", "do not fit"),
        ({"voids": "next: ♠♣♦, partner: ♠♣♦, previous: ♠♣♦", "hand": FULL[:-1]}, "voids", "do not fit"),
        ({"voids": "♣"}, "voids", "whose it is"),
        ({"bid": "next: ♥7"}, "bid", "at level 9"),
        ({"bid": "next: BJ", "trump": "NT"}, "bid", "a pair of jokers"),
        ({"bid": "next: ♥9", "hand": "♥99"}, "bid", "a third ♥9"),
        ({"bid": "next: ♥99", "trick": "♥9"}, "bid", "a third ♥9"),
        ({**BIDDING, "bid": "next: ♠9"}, "bid", "a third ♠9"),
        ({**BIDDING, "bid": "me: ♥9"}, "bid", "your own bid"),
        ({"bid": "next: ♠9"}, "bid", "another trump"),
        ({"bid": "next: 一对大王"}, "bid", "another trump"),
        ({"bid": "next: ♠9 / partner: ♥99"}, "bid", "only the standing bid"),
        ({"buried": "♣2345678J"}, "buried", "only the dealer buries"),
        ({"buried": "♣2345678J", "rules": "chaodipi", "bid": "next: ♥99"}, "buried", "whose pair stands"),
        ({"buried": "♣2345678JQ", "role": "dealer"}, "buried", "9 cards"),
        ({"hand": WITH_KITTY}, "hand", "only the dealer buries"),
        ({"hand": FULL}, "trick", "leads the first trick"),
        ({"hand": FULL, "role": "dealer", "trick": "♣J"}, "trick", "leads the first trick"),
        ({"hand": FULL, "dealer": "next", "trick": "♣J"}, "trick", "leads the first trick"),
        ({"dealer": "partner"}, "dealer", "your role"),
        ({"dealer": "north"}, "dealer", "no seat"),
    ],
)
def test_an_impossible_position_is_refused_by_its_field_in_both_languages(changes, field, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        question(**changes)
    refusal = caught.value
    assert refusal.field == field and not refusal.zh.isascii()
    assert "view" not in refusal.en and "seat 0" not in refusal.en


@pytest.mark.parametrize(
    "voids", ["partner: ♣ / partner: ♦ / next: T", "partner: ♣, ♦, next: ♥", "对家：梅花、方块，下家：主"]
)
def test_every_void_is_kept(voids):
    assert question(voids=voids).views[0]["voids"] == {2: ["C", "D"], 1: ["T"]}


def guessed_hands(seat, **changes):
    sight = sight_of(question(role="dealer", **changes).views[0])
    return [Slots(sight[0]["table"]).names(hands[seat]) for hands in load_agent("best").guesses(sight, 50)["hands"]]


@pytest.mark.parametrize("changes", [{"hand": FULL}, {"hand": FULL[:-1], "gone": "♣234 ♦5"}, {"hand": FULL[:-1]}])
def test_no_guessed_world_deals_a_seat_a_suit_that_it_lacks(changes):
    hands = guessed_hands(2, voids="partner: ♣", **changes)
    assert {card for hand in hands for card in hand if card[0] == "C"} == {"C9"}  # a level card is a trump


def test_a_bidder_holds_its_card_in_every_guessed_world_unless_the_card_is_gone():
    assert all("H9" in hand for hand in guessed_hands(2, bid="partner: ♥9", hand=FULL))
    assert not all("H9" in hand for hand in guessed_hands(2, bid="partner: ♥9", hand=FULL[:-1], gone="♥9234"))


@pytest.mark.parametrize(
    ("changes", "dealers"),
    [
        ({}, [1, 3]),
        ({"dealer": "next"}, [1]),
        ({"dealer": "对家", "role": ""}, [2]),
        ({"hand": FULL, "trick": "♣J / ♣A / ♣4"}, [1]),
        ({"hand": FULL, "trick": "♣J / ♣A", "role": ""}, [2]),
        ({"buried": "♣2345678J", "role": ""}, [0]),
        ({"buried": "♣2345678J", "rules": "chaodipi", "bid": "me: ♥99"}, [1, 3]),
        ({"hand": WITH_KITTY, "role": ""}, [0]),
        ({**BIDDING, "level": "九"}, [0, 1, 2, 3]),
        ({**BIDDING, "level": "2", "attackers_level": "5"}, [0, 1, 2, 3]),
        ({**BIDDING, "level": "2"}, [None]),
        ({**BIDDING, "level": "2", "bid": "previous: ♥2"}, [3]),
        ({**BIDDING, "level": "2", "bid": "previous: ♥22"}, [0, 1, 2]),
        ({**BIDDING, "level": "2", "bid": "previous: ♥22", "rules": "common"}, [3]),
    ],
)
def test_the_dealer_is_worked_out_as_far_as_the_position_tells(changes, dealers):
    assert [view["dealer"] for view in question(**changes).views] == dealers


@pytest.mark.parametrize(
    ("changes", "deals"),
    [
        ({}, False),
        ({"level": "2", "hand": "♠22AKK", "bid": "next: ♥2"}, False),
        ({"level": "2", "hand": "♠2AKK"}, True),
    ],
)
def test_only_the_opening_bid_of_a_first_deal_makes_the_dealer(changes, deals):
    hints = hints_for(question(**BIDDING | changes), load_agent("best"))
    bid = next(hint for hint in hints if hint.cards)
    assert ("bid_deals" in [reason.code for reason in bid.reasons]) == deals


def test_with_an_unknown_dealer_a_hints_figures_are_the_mean_over_the_seats():
    agent, asked = load_agent("best"), question(trick="♣J / ♣A / ♣4", points="60")
    first, apart = hints_for(asked, agent)[0], [agent.hints(view)[0] for view in asked.views]
    assert [first.cards] * 2 == [hint.cards for hint in apart] and apart[0].score != apart[1].score
    assert first.score == pytest.approx(np.mean([hint.score for hint in apart]))
    assert first.win_chance == pytest.approx(np.mean([hint.win_chance for hint in apart]))
    hints = hints_for(asked, fixed_policy(-np.arange(55.0)))
    assert hints[0].cards == ["S6"] and hints[0].win_chance is None and hints[0].chance > hints[1].chance


def test_the_position_is_shown_as_it_was_understood():
    asked = question(dealer="next", points="35", gone="♣K", voids="partner: ♦", bid="next: ♥9", attackers_level="5")
    assert described(asked, 0) == [
        "What to play: rules app, level 9, trump hearts",
        "Attackers' level: 5",
        "Dealer: next",
        "Standing bid: next ♥9",
        "My hand (5): ♥A ♥4 ♦3 ♠10 ♠6",
        "Cards gone: ♣K",
        "Voids: partner diamonds",
        "Attackers' points: 35",
        "This trick: I lead",
    ]
    assert "庄家：下家" in described(asked, 1)
    assert "first deal" in described(question(**BIDDING, level="2"), 0)[1]


@pytest.mark.parametrize("rules", ["app", "common", "chaodipi"])
def test_no_position_of_a_real_deal_is_refused(rules):
    for view in views_of_a_deal(rules, 1, "heuristic"):
        seat, done = view["seat"], len(view["plays"]) // 4 * 4
        names = dict(zip(np.roll(range(4), -seat).tolist(), ["me", "next", "partner", "previous"], strict=True))
        typed = {"level": view["level"], "hand": " ".join(view["hand"]), "dealer": names.get(view["dealer"], "")}
        typed["bid"] = "".join(f"{names[bid['seat']]}: {' '.join(bid['cards'])}" for bid in view["bids"][-1:])
        if view["ask"] != "bid":
            typed["trump"] = view["trump"]
        if view["ask"] == "play":
            typed["trick"] = "".join(" ".join(play["cards"]) + " / " for play in view["plays"][done:])
            typed["gone"] = " ".join(card for play in view["plays"][:done] for card in play["cards"])
            typed["points"] = str(sight_of(view)["table"]["points"][0])
            typed["buried"] = " ".join(view["buried"] if view.get("burier", seat) == seat else [])
        assert Question(typed, Rules.load(rules)).ask == view["ask"]


def test_output_that_is_redirected_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "shuangsheng", "ask", "--hand", "♠X", "--level", "九"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "看不出 '♠X'" in done.stderr.decode()
    done = subprocess.run(
        [*command[:4], "--help"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "♥A4" in done.stdout.decode()


@pytest.mark.parametrize("name", ["best", "heuristic", "best@expert:2"])
def test_a_partial_view_gets_a_move_that_is_legal_in_the_full_one(name):
    agent = load_agent(name)
    for view in [view for view in views_of_a_deal("common", 1, "heuristic") if view["ask"] == "play"][::7]:
        done = len(view["plays"]) // 4 * 4
        gone = [card for play in view["plays"][: done // 2] for card in play["cards"]]
        kept = {name: view[name] for name in ("ask", "seat", "rules", "level", "dealer", "trump", "hand")}
        check_move(view, agent.choose(kept | {"partial": True, "plays": view["plays"][done:], "gone": gone}))
