"""What observation 1 adds: the whole history, and what it suggests."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from positions import holding, walk

from shuangsheng.env import encode, shuangsheng_v1


def parts(game, seat=None):
    return shuangsheng_v1.observation_parts(game.observe(game.seat if seat is None else seat, 1)["observation"])


def named(row, game):
    return [game.slots.action_name(slot) for slot in np.flatnonzero(row)]


def history(seen, game, observer):
    """The bids and the plays of a view, read back from the observation."""

    def card(value):
        return game.slots.action_name(int(value) - 1)

    bids = zip(*(seen[f"bid_{part}"].tolist() for part in ("seat", "card", "size", "after")), strict=True)
    plays = {}
    for value, turn, trick in zip(*(seen[f"play_{part}"].tolist() for part in ("card", "seat", "trick")), strict=True):
        if value:
            plays.setdefault((trick, turn), {"seat": (observer + turn - 1) % 4, "cards": []})["cards"].append(
                card(value)
            )
    plays = list(plays.values())
    for trick in np.flatnonzero(seen["failed_throws"].any(axis=1)):
        copies = np.unpackbits(seen["failed_throws"][trick], bitorder="little").reshape(2, 56).sum(axis=0, dtype=int)
        plays[4 * trick]["shown"] = [card(slot + 1) for slot in np.repeat(np.arange(56), copies)]
    return [{"seat": (observer + t - 1) % 4, "cards": [card(c)] * n, "dealt": d} for t, c, n, d in bids if t], plays


@pytest.mark.parametrize("seed", range(8))
def test_it_begins_with_version_0_and_gives_back_every_bid_and_play_in_order(seed):
    for index, env in enumerate(walk(seed)):
        game, seat = env.game, index % 4
        old, view = game.observe(seat)["observation"], game.view(seat)
        assert np.array_equal(game.observe(seat, 1)["observation"][: len(old)], old)
        assert history(parts(game, seat), game, seat) == (view["bids"], view["plays"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_passes_the_checks_of_pettingzoo_and_gymnasium():
    api_test(shuangsheng_v1.env("common"), num_cycles=300)
    seed_test(shuangsheng_v1.env)
    env = gymnasium.make("shuangsheng:Shuangsheng-v1", partner="random", opponents="random").unwrapped
    check_env(env)
    assert env.observation_space == shuangsheng_v1.env().observation_space("player_0")["observation"]


def test_it_shows_the_newer_options_and_points_below_zero():
    game = holding("S3 SJ", "SA S4 S6 S7", "S8 SQ", "S9 S9", throws=True, throw_penalty="cards", self_counter=True)
    seen = parts(game.put("S3", "SA", "S8", "S9", "S4 S6 S7"))
    assert (seen["throw_penalty"].tolist(), seen["self_counter"], seen["points_below_zero"]) == ([0, 0, 1], 1, 4)


def test_a_followers_card_tells_what_it_likely_lacks():
    game = holding("SQ", "S7", "S9", "S3").put("SQ", "S7", "S9")
    seen = parts(game, 0)
    assert named(seen["passed_cheaper"][0], game) == ["S3", "S4", "S6"]
    assert named(seen["passed_winners"][0], game) == ["SK", "SA"]
    assert named(seen["passed_points"][1], game) == ["S5", "S10", "SK"]
    assert not seen["passed_points"][0].any() and not seen["passed_winners"][1].any()
    assert seen["suit_last_led"][:, 0].tolist() == [8, 0, 0, 0]


def test_a_throw_that_must_fail_is_rash_and_the_way_to_a_sound_one_is_not():
    hand = "SA SA SK SQ SQ S4 H3 H4 H5 H6 H8 H9 C3 C4 C5 C6 C8 C9 D3 D4 D5 D6 D8 D9 H7"
    view = {
        **{"ask": "play", "seat": 0, "level": "7", "first": 0, "dealer": 0, "dealt": 100, "trump": "H"},
        "rules": {"throws": True},
        **{"hand": hand.split(), "buried": ["C2", "C2", "D2", "D2", "CJ", "CJ", "DJ", "DJ"]},
        "bids": [{"seat": 0, "cards": ["H7"], "dealt": 1}],
    }

    def rash(*picked):
        seen = shuangsheng_v1.observation_parts(encode(view, picked=picked, observation=1)["observation"])
        return np.flatnonzero(seen["action_is_rash"]).tolist()

    four, king, ace, done = 2, 10, 11, 54
    assert (rash(), rash("SA"), rash("SA", "SQ")) == ([], [four], [four, king, ace, done])
