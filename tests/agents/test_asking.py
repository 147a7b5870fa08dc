"""`shuangsheng ask`, cards as people type them, and partial views."""

import json

import pytest
from positions import views_of_a_deal

from shuangsheng.agents import check_move, load_agent
from shuangsheng.env.typed_cards import typed_cards
from shuangsheng.errors import InputError

ASK = ["ask", "--advisor", "best@expert:16", "--level", "9"]
TRICK = ["--hand", "♥A4 ♠T6 ♦3", "--trump", "H", "--role", "attacker", "--trick", "CJ / CA / C4"]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("黑桃3，红心A、草花K；大王", "S3 HA CK BJ"),
        ("♠3 3S CT c10 10c", "S3 S3 C10 C10 C10"),
        ("♠AKK5♥️2", "SA SK SK S5 H2"),
        ("♠ A K, little joker", "SA SK LJ"),
        ("\uff33\uff13 ace of spades", "S3 SA"),
    ],
)
def test_cards_are_read_as_people_write_them(text, cards):
    assert typed_cards(text) == cards.split()


@pytest.mark.parametrize(
    ("text", "word"), [("♠3 王", "王"), ("K ♠3", "K"), ("♠3♥", "♠3♥"), ("S1", "S1"), ("♠3 ♦", "♦")]
)
def test_what_is_ambiguous_is_named(text, word):
    with pytest.raises(InputError, match=repr(word)):
        typed_cards(text)


def test_it_answers_in_either_language_or_as_json(shuangsheng):
    status, output, _ = shuangsheng(*ASK, *TRICK, "--json")
    answer = json.loads(output)
    assert status == 0 and answer["hints"][0]["cards"] == ["S10"] == load_agent("best").choose(answer["view"])
    assert shuangsheng(*ASK, *TRICK, "--language", "en")[1].startswith("1. ♠10  wins")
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
        (["--gone", "♥AA"], "HA"),
    ],
)
def test_a_wrong_position_gets_one_line(shuangsheng, flags, cause):
    status, output, errors = shuangsheng(*ASK, *TRICK, *flags)
    assert (status, output, errors.count("\n")) == (2, "", 1) and cause in errors


@pytest.mark.parametrize("name", ["best", "heuristic", "best@expert:2"])
def test_a_partial_view_gets_a_move_that_is_legal_in_the_full_one(name):
    agent = load_agent(name)
    for view in [view for view in views_of_a_deal("common", 1, "heuristic") if view["ask"] == "play"][::7]:
        done = len(view["plays"]) // 4 * 4
        gone = [card for play in view["plays"][: done // 2] for card in play["cards"]]
        kept = {name: view[name] for name in ("ask", "seat", "rules", "level", "dealer", "trump", "hand")}
        check_move(view, agent.choose(kept | {"partial": True, "plays": view["plays"][done:], "gone": gone}))
