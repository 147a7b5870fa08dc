"""An illegal action is refused in the game's words, and changes nothing."""

import pickle
from itertools import islice

import numpy as np
import pytest
import torch
from positions import drawing, holding, position, swept, walk

from shuangsheng.env import IllegalMove
from shuangsheng.errors import InputError


def burying():
    game = drawing("S2")
    while game.phase == "bid":
        game.put("")
    return game


@pytest.mark.parametrize(
    ("game", "move", "rule", "words"),
    [
        (lambda: drawing("S7"), "H7", "not_held", "player_0 cannot bid H7: it holds no H7"),
        (lambda: drawing("S7"), "S7 S7", "not_held", "it holds no other S7"),
        (lambda: drawing("S7 - - - S7").put(""), "S7 S7", "bid_opening", "the opening bid is one level card (a 7)"),
        (lambda: drawing("S7 H7 - - - H7").put("S7"), "H7", "bid_stronger", "stronger than S7"),
        (lambda: drawing("S7 - - - S7", open_bidding=True).put("S7"), "S7", "bid_own", "reinforced to that pair"),
        (burying, "S2", "bury_count", "the kitty takes exactly 8 cards"),
        (lambda: holding("SA"), "", "lead_empty", "a lead needs at least one card"),
        (lambda: holding("SA CA"), "SA CA", "lead_one_suit", "a lead is all of one suit"),
        (lambda: holding("SA SK"), "SA SK", "lead_shape", "a pair or a tractor, since throws are off"),
        (lambda: position("SA SA", "S3 S9"), "S3", "follow_count", "2 cards were led"),
        (
            lambda: position("SA", "S3 S9 H4"),
            "H4",
            "follow_suit",
            "player_1 cannot play H4: spades were led and it still holds S3 S9",
        ),
        (lambda: position("HA", "S2 H3 H4 C9"), "C9", "follow_suit", "trumps were led and it still holds H3 H4 S2"),
        (lambda: position("SA SA", "S3 S3 S9"), "S3 S9", "follow_pairs", "owes 1 pair to the lead, and holds S3 S3"),
        (lambda: position("SK SK SA SA", "S3 S3 S4 S4 S9 S9"), "S3 S3 S9 S9", "follow_tractor", "a tractor was led"),
        (lambda: swept("H8", "S3 S3 S4 S4 C3 C3 C4 C4"), "S3", "over", "the deal is over"),
    ],
)
def test_a_refusal_names_the_rule(game, move, rule, words):
    refusal = game().refusal(move)
    assert refusal.rule == rule and words in str(refusal)


def test_a_card_that_cannot_join_the_half_built_move_says_so():
    game = holding("S3 S3 C9")
    game.step(game.slots.action_for("S3"))
    with pytest.raises(IllegalMove, match="player_0 cannot play C9 with S3: a lead is all of one suit"):
        game.step(game.slots.action_for("C9"))


@pytest.mark.parametrize("seed", range(3))
def test_every_masked_action_is_refused_in_one_line_and_changes_nothing(seed):
    for env in islice(walk(seed), 0, None, 3):
        before = pickle.dumps(env.game)
        for action in np.flatnonzero(env.last()[0]["action_mask"] == 0):
            with pytest.raises(IllegalMove, match=f"^{env.agent_selection} cannot [^\n]+: [^\n]+[^ ]$"):
                env.step(action)
        assert pickle.dumps(env.game) == before


@pytest.mark.parametrize("action", [-1, 55, 64 + 54, 2**70, 54.0, True, None, "DONE", np.array([54, 54]), np.nan])
def test_what_is_no_action_is_refused(action):
    with pytest.raises(InputError, match="an action must be a whole number from 0 to 54"):
        drawing("S7").step(action)


@pytest.mark.parametrize("action", [np.uint8(48), np.array(48), np.array([48]), torch.tensor(48)])
def test_an_action_may_be_a_numpy_or_torch_number(action):
    game = drawing("S7")
    game.step(action)
    assert game.view()["trump"] == "S"


def test_a_refusal_keeps_its_rule_between_processes():
    assert pickle.loads(pickle.dumps(holding("SA").refusal(""))).rule == "lead_empty"
