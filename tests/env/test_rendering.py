"""The table as text and as a picture."""

from itertools import islice

import numpy as np
import pytest
from positions import drawing, holding, swept, walk

from shuangsheng.env import Rules, shuangsheng_v0
from shuangsheng.env.match import Match
from shuangsheng.env.render.picture import deal_picture
from shuangsheng.env.render.text import deal_text


def test_the_text_while_bidding():
    game = drawing("S7 H7 C3 D4 SA H7", kitty="BJ BJ LJ LJ C7 C7 D7 D7").put("S7")
    assert deal_text(game, Match(Rules(), ["7", "3"])).splitlines() == [
        "Level 7, trump spades, attackers' points 0",
        "6 of 100 cards drawn: player_1 is to bid",
        "Match: seats 0 and 2 are at level 7, seats 1 and 3 at level 3",
        "",
        "  player_0 dealer   SA S7",
        "                    -> S7  (bid)",
        "> player_1 attacks  H7 H7",
        "  player_2 defends  C3",
        "  player_3 attacks  D4",
        "  kitty             BJ BJ LJ LJ C7 C7 D7 D7",
    ]


def test_the_text_shows_the_trick_a_failed_throw_and_the_half_built_move():
    game = holding("S9 S9 SA", "SJ SJ", "S3 S4", throws=True).put("S9 S9 SA", "SJ SJ")
    game.step(game.slots.action_for("S3"))
    text = deal_text(game)
    assert "-> S9 S9  (led, failed to throw S9 S9 SA)" in text and "-> SJ SJ  (winning)" in text
    assert "Trick 1: player_2 is to play, and has picked S3" in text and "> player_2 defends  S3 S4 | " in text


def test_the_text_ends_with_the_result():
    text = deal_text(swept("HA", "S5 S3 S4 S4 C3 C3 C4 C4"), Match(Rules(), winner=1))
    assert "The attackers win the deal, with a score of +4; the kitty gave 10 points" in text
    assert "-> HA  (led, won)" in text and "Seats 1 and 3 win the match" in text


def test_every_position_has_a_text_and_a_picture_of_its_own():
    shown = [(deal_text(env.game), deal_picture(env.game)) for env in islice(walk(1), 0, None, 12)]
    assert all(text.isascii() for text, _ in shown)
    assert {(picture.shape, picture.dtype.name) for _, picture in shown} == {((640, 1200, 3), "uint8")}
    assert len({text for text, _ in shown}) == len({picture.tobytes() for _, picture in shown}) == len(shown)


def test_the_picture_tells_suits_apart():
    pictures = {deal_picture(drawing(f"{suit}7", kitty="BJ BJ LJ LJ S2 S2 S3 S3")).tobytes() for suit in "SHCD"}
    assert len(pictures) == 4


def test_human_mode_prints_after_a_reset_and_after_each_whole_move(capsys):
    env = shuangsheng_v0.env(render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out == deal_text(env.game) + "\n"
    while env.game.phase == "bid":
        env.step(54)
    capsys.readouterr()
    for _ in range(8):
        env.step(np.argmax(env.last()[0]["action_mask"]))
    assert capsys.readouterr().out == deal_text(env.game) + "\n"


def test_with_no_mode_render_warns():
    with pytest.warns(UserWarning, match="no render_mode"):
        assert shuangsheng_v0.env().render() is None
