"""The options that tables differ on."""

import numpy as np
import pytest
from positions import drawing, holding, position, swept, winner

from shuangsheng.env import shuangsheng_v0
from shuangsheng.env.terms import defenders_score


def thrown(throw, *hands):
    """What reaches the table."""
    return holding(throw, *hands, throws=True).put(throw).view()["plays"][0]


def test_a_throw_is_any_cards_of_one_suit():
    assert not holding("SA SK SK").allows("SA SK SK")
    game = holding("SA SK SK CA", throws=True)
    assert game.allows("SA SK SK") and not game.allows("SA CA")


def test_a_throw_that_nobody_can_beat_stands():
    assert thrown("SQ SQ SA", "SK S3", "SK SA") == {"seat": 0, "cards": ["SQ", "SQ", "SA"]}


def test_a_failed_throw_is_shown_and_only_the_beatable_part_is_led():
    game = holding("S9 S9 SA", "SJ SJ S3", throws=True).put("S9 S9 SA")
    assert game.view(3)["plays"] == [{"seat": 0, "cards": ["S9", "S9"], "shown": ["S9", "S9", "SA"]}]
    assert "SA" in game.hand(0) and game.legal_moves() == ["SJ SJ"] and game.points == 0


def test_the_partner_stops_a_throw_too():
    assert thrown("SA SQ", "S3", "SK")["cards"] == ["SQ"]


def test_of_several_beatable_parts_the_smallest_and_then_the_lowest_is_led():
    assert thrown("S3 S3 S8 S9", "SK SK")["cards"] == ["S8"]
    assert thrown("D2 C2 BJ", "LJ H3 H4")["cards"] == ["C2"]


def test_a_stretch_of_a_longer_tractor_stops_a_thrown_tractor():
    assert thrown("S5 S5 S6 S6 SA", "S8 S8 S9 S9 S10 S10")["cards"] == ["S5", "S5", "S6", "S6"]
    assert "shown" not in thrown("S5 S5 S6 S6 SA", "S8 S8 S10 S10")


def test_a_follower_owes_a_throw_its_pairs_and_tractors():
    assert position("SA SK SK", "S3 S3 S5 S9", throws=True).legal_moves() == ["S3 S3 S5", "S3 S3 S9"]
    trick = position("SA SA SK SK SJ SJ", "S3 S3 S4 S4 S7 S7 S9 S9", throws=True)
    assert trick.legal_moves() == ["S3 S3 S4 S4 S7 S7", "S3 S3 S4 S4 S9 S9"]


def test_a_long_tractor_is_split_to_fit_two_short_ones():
    trick = position("CA CA CK CK CJ CJ C10 C10", "C3 C3 C4 C4 C5 C5 C6 C6 C8 C8", throws=True)
    assert trick.legal_moves() == ["C3 C3 C4 C4 C5 C5 C6 C6"]


def test_a_throw_is_ruffed_by_trumps_of_its_shape_and_the_longest_part_decides():
    assert winner("SA SK SK", "BJ LJ HA", "S3 S4 S5", "S6 S7 S8", throws=True) == 0
    assert winner("SA SK SK", "H3 H3 BJ", "S3 S4 S5", "H5 H5 H4", throws=True) == 3
    assert winner("SA SK SK", "H3 H3 C9", "S3 S4 S5", "S6 S7 S8", throws=True) == 0
    assert winner("SA SA SQ SQ", "H3 H3 H4 H4", "S3 S4 S5 S6", "S7 S8 S9 S10", throws=True) == 1


def test_open_bidding_lets_any_bid_open():
    draws = "S7 LJ - - S7 LJ"
    assert drawing(draws, open_bidding=True).put("").legal_moves() == ["", "S7", "S7 S7"]
    assert drawing(draws, open_bidding=True).put("", "").legal_moves() == ["", "LJ LJ"]
    assert drawing(draws).put("", "").seat == 0


def test_open_bidding_lets_the_bidder_reinforce_with_that_pair_alone():
    game = drawing("S7 - - - H7 - - - H7 - - - S7", open_bidding=True).put("S7")
    assert (game.view()["dealt"], game.legal_moves()) == (13, ["", "S7 S7"])


@pytest.mark.parametrize(("first_dealer", "dealer", "deals"), [("first", None, 1), ("last", None, 2), ("last", 0, 0)])
def test_first_dealer_picks_the_bidder_who_deals_a_first_deal(first_dealer, dealer, deals):
    game = drawing("- S7 H7 - - - H7", dealer=dealer, first_dealer=first_dealer).put("S7", "H7 H7")
    assert game.pass_until_buried().dealer == deals


def test_without_level_tractors_no_level_pair_joins_a_tractor():
    game = holding("HA HA S2 S2 H2 H2 LJ LJ BJ BJ", level_tractors=False)
    assert game.allows("LJ LJ BJ BJ") and game.allows("S2 S2")
    assert not any(map(game.allows, ("HA HA S2 S2", "S2 S2 H2 H2", "H2 H2 LJ LJ")))


@pytest.mark.parametrize("forced", [True, False])
def test_force_short_tractor_owes_a_shorter_tractor_to_a_longer_one(forced):
    trick = position("SQ SQ SK SK SA SA", "S3 S3 S4 S4 S6 S6 S8 S8", force_short_tractor=forced)
    assert trick.allows("S3 S3 S4 S4 S8 S8")
    assert trick.allows("S3 S3 S6 S6 S8 S8") != forced


@pytest.mark.parametrize(
    ("option", "multipliers"),
    [("shape", [2, 4, 8, 8, 8]), ("cards", [2, 4, 8, 12, 16]), ("power", [2, 4, 16, 64, 64]), ("flat", [2] * 5)],
)
def test_kitty_multiplier_follows_the_last_lead(option, multipliers):
    leads = ["HA", *(" ".join(2 * ["HA", "HK", "HQ", "HJ"][:pairs]) for pairs in (1, 2, 3, 4))]
    games = [swept(lead, "S5 S3 S4 S4 C3 C3 C4 C4", kitty_multiplier=option) for lead in leads]
    assert [game.kitty_points // 5 for game in games] == multipliers


def test_after_a_throw_its_longest_part_multiplies_the_kitty():
    assert swept("BJ HA HA HQ HQ", "S5 S3 S4 S4 C3 C3 C4 C4", throws=True, kitty_multiplier="cards").kitty_points == 20


def test_of_equal_level_pairs_the_first_is_in_the_thrown_tractor():
    assert thrown("HA HA D2 D2 C2 C2", "LJ LJ H3")["cards"] == ["D2", "D2"]


@pytest.mark.parametrize(("option", "fine"), [("none", 0), ("flat", 10), ("cards", 30)])
def test_a_defenders_failed_throw_gives_the_attackers_points(option, fine):
    game = holding("S9 SA SA SK", "SJ", throws=True, throw_penalty=option).put("S9 SA SA SK")
    assert game.points == fine
    assert holding("SA SA SK", "SJ", throws=True, throw_penalty=option).put("SA SA SK").points == 0


def test_an_attackers_failed_throw_takes_the_points_below_zero_which_observation_0_shows_as_zero():
    game = holding("S3 SJ", "SA S4 S6 S7", "S8 SQ", "S9 S9", throws=True, throw_penalty="cards")
    game.put("S3", "SA", "S8", "S9", "S4 S6 S7")
    parts = shuangsheng_v0.observation_parts(game.observe(0)["observation"])
    assert game.points == -20
    assert [parts[name] for name in ("points", "points_short", "points_to_step")] == [0, 16, 1]


def test_a_total_of_zero_or_less_scores_as_zero():
    assert defenders_score(np.array([-45, -5, 0, 5]), 40).tolist() == [3, 3, 3, 2]


def test_self_counter_lets_the_bidder_make_any_stronger_bid():
    draws = "S7 - - - H7 - - - H7"
    game = drawing(draws, self_counter=True).put("S7")
    assert (game.dealt, game.legal_moves()) == (9, ["", "H7 H7"])
    assert game.refusal("H7").rule == "bid_stronger"
    assert drawing(draws).put("S7").dealt > 9
