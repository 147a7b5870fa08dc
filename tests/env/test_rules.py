"""The app's sixteen points, and the rulings where they are silent. docs/reference/rules.md names these tests."""

import pytest
from oracle.rules import CARDS
from positions import drawing, holding, position, swept, winner

from shuangsheng.env import Rules
from shuangsheng.env.match import Match

NO_POINTS = "S3 S3 S4 S4 C3 C3 C4 C4"
FIFTEEN_POINTS = "S5 SK S4 S4 C3 C3 C4 C4"


def test_the_first_bidder_deals_and_its_team_defends():
    game = drawing("- S2 H2 - - - H2", level="2", dealer=None)
    assert game.dealer is None
    game.put("S2", "H2 H2").pass_until_buried()
    assert (game.dealer, game.seat, game.view()["trump"]) == (1, 1, "H")
    assert swept("H8", NO_POINTS, sweeper=2).scores == [3, -3, 3, -3]


def test_the_dealer_takes_the_kitty_and_buries_any_eight_cards():
    game = drawing("", dealer=2, first=2)
    while game.phase == "bid":
        game.put("")
    deck = game.setup.deck
    assert sorted(game.hand(3)) == sorted(deck[1:100:4])
    assert sorted(game.hand(2)) == sorted(deck[0:100:4] + deck[100:])
    buried = game.hand(2)[::4][:8]
    assert not game.allows(" ".join(buried[:7])) and not game.allows(" ".join(game.hand(2)[:9]))
    game.play(buried)
    assert (game.phase, game.seat, len(game.hand(2))) == ("play", 2, 25)
    assert [game.view(seat)["buried"] for seat in range(4)] == [[], [], buried, []]


def test_fives_tens_and_kings_make_200_points():
    trick = ("S5", "SA", "S10", "SK")
    assert holding(*trick).put(*trick).points == 25
    assert swept("H8", NO_POINTS).points == 200


def test_defenders_score_nothing_for_their_tricks():
    trick = ("SA", "S5", "S10", "SK")
    assert holding(*trick).put(*trick).points == 0


@pytest.mark.parametrize(
    ("last_lead", "times"), [("HA", 2), ("HA HA", 4), ("HK HK HA HA", 8), ("HQ HQ HK HK HA HA", 8)]
)
def test_attackers_who_win_the_last_trick_score_the_kitty_multiplied(last_lead, times):
    assert swept(last_lead, FIFTEEN_POINTS).points == 185 + 15 * times
    assert swept(last_lead, FIFTEEN_POINTS, sweeper=2).points == 0


@pytest.mark.parametrize(
    ("points", "levels", "dealer"),
    [
        (0, ["9", "6"], 2),
        (5, ["8", "6"], 2),
        (35, ["8", "6"], 2),
        (40, ["7", "6"], 2),
        (75, ["7", "6"], 2),
        (80, ["6", "6"], 1),
        (115, ["6", "6"], 1),
        (120, ["6", "7"], 1),
        (160, ["6", "8"], 1),
        (200, ["6", "9"], 1),
    ],
)
def test_the_attackers_points_decide_the_levels_and_the_next_dealer(points, levels, dealer):
    match = Match(Rules(), ["6", "6"], dealer=0)
    match.record(dealer=0, points=points)
    assert (match.levels, match.dealer) == (levels, dealer)


def test_one_level_card_opens_the_bidding_and_names_the_trump():
    game = drawing("- C7 - - - C7")
    assert (game.seat, game.legal_moves()) == (1, ["", "C7"])
    game.put("")
    assert game.legal_moves() == ["", "C7"], "a pair cannot open"
    game.put("C7").pass_until_buried()
    assert game.view()["trump"] == "C" and game.hand(1).count("C7") == 2


def test_a_counter_bid_is_a_stronger_pair():
    game = drawing("S7 H7 LJ BJ - H7 LJ BJ").put("S7")
    assert (game.seat, game.legal_moves()) == (1, ["", "H7 H7"])
    assert game.put("H7 H7").view()["trump"] == "H"
    assert game.put("LJ LJ").view()["trump"] == "NT"
    assert game.put("BJ BJ").phase == "bury"


@pytest.mark.parametrize("standing", ["H7", "LJ"])
def test_a_level_pair_counters_neither_a_level_pair_nor_jokers(standing):
    game = drawing(f"S7 {standing} C7 - - {standing} C7 - - - BJ - - - BJ").put("S7", f"{standing} {standing}")
    assert (game.seat, game.view()["dealt"]) == (2, 15), "the pair of C7 alone brought no turn"
    assert game.offered() == ["BJ", "DONE"]


def test_jokers_level_cards_and_the_trump_suit_are_one_suit_of_trumps():
    assert winner("HA", "S7", "H3", "H4", level="7") == 1
    assert winner("S7", "H7", "H3", "H4", level="7") == 1
    assert winner("H7", "LJ", "BJ", "H4", level="7") == 2
    assert holding("H3", "S7 LJ H9", "H4", level="7").put("H3").legal_moves() == ["H9", "LJ", "S7"]


def test_in_no_trump_only_jokers_and_level_cards_are_trumps():
    assert winner("S3", "DA", "HA", "CA", level="7", trump="NT") == 0
    assert winner("SA", "S7", "D7", "H7", level="7", trump="NT") == 1


def test_side_cards_rank_from_two_to_ace_in_their_own_suit():
    assert winner("S2", "S10", "SA", "SK", level="7") == 2
    assert winner("S2", "CA", "DA", "CK", level="7") == 0


def test_a_pair_is_two_identical_cards():
    game = holding("S7 S7 D7 S9 C9", level="7")
    assert game.allows("S7 S7")
    assert not game.allows("S7 D7") and not game.allows("S9 C9")


def test_a_tractor_is_pairs_of_one_suit_on_consecutive_steps():
    game = holding("S3 S3 S4 S4 S5 S5 S6 S6 S7 S7 C5 C5", level="7")
    assert game.allows("S3 S3 S4 S4") and game.allows("S3 S3 S4 S4 S5 S5")
    for no_tractor in ("S3 S3 S5 S5", "S4 S4 C5 C5", "S6 S6 S7 S7", "S3 S3 S4", "S3 S4 S5"):
        assert not game.allows(no_tractor)


def test_a_follower_plays_the_led_suit_while_it_has_any():
    assert position(lead="SA", hand="S3 S9 H4").legal_moves() == ["S3", "S9"]
    last_spade = position(lead="SA SA", hand="S3 H4 H4 C9")
    assert last_spade.allows("S3 H4") and last_spade.allows("S3 C9") and not last_spade.allows("H4 H4")
    no_spade = position(lead="SA", hand="H4 C9")
    assert no_spade.allows("H4") and no_spade.allows("C9")


def test_held_pairs_and_tractors_must_follow_led_ones():
    assert position(lead="SA SA", hand="S3 S3 S9 SK").legal_moves() == ["S3 S3"]
    assert position(lead="SK SK SA SA", hand="S3 S3 S4 S4 S9 S9").legal_moves() == ["S3 S3 S4 S4"]
    assert position(lead="SK SK SA SA", hand="S3 S3 S5 S9 S9").legal_moves() == ["S3 S3 S9 S9"]
    assert position(lead="SK SK SA SA", hand="S3 S3 S5 S6 S9").legal_moves() == [
        "S3 S3 S5 S6",
        "S3 S3 S5 S9",
        "S3 S3 S6 S9",
    ]


def test_the_highest_play_of_the_led_shape_wins_and_leads_next():
    trick = ("S5 S5", "SA SK", "S6 S6", "S4 S4")
    assert holding(*trick).put(*trick).seat == 2
    assert winner("S5", "SA", "SA", "S3") == 1, "of equal cards, the earlier"
    assert winner("S3 S3 S4 S4", "SQ SQ SA SA", "S5 S5 S6 S6", "S7 S8 S9 S10") == 2


def test_trumps_of_the_led_shape_beat_a_side_suit():
    assert winner("SA", "H3", "S3", "H4") == 3
    assert winner("SA SA", "H3 H3", "BJ LJ", "S3 S4") == 1
    assert winner("SK SK SA SA", "BJ BJ H9 H9", "S3 S4 S5 S6", "H3 H3 H4 H4") == 3


@pytest.mark.parametrize("points", [0, 5])
@pytest.mark.parametrize(("level", "stop"), [("4", "5"), ("9", "10"), ("Q", "K"), ("K", "A")])
def test_five_ten_king_and_ace_are_never_skipped(level, stop, points):
    match = Match(Rules(), [level, "2"], dealer=0)
    match.record(dealer=0, points=points)
    assert match.levels == [stop, "2"]


def test_the_ladder_closes_over_the_level():
    assert holding("S6 S6 S8 S8", level="7").allows("S6 S6 S8 S8")


@pytest.mark.parametrize(
    ("cards", "trump", "is_tractor"),
    [
        ("HA HA S7 S7", "H", True),
        ("S7 S7 H7 H7", "H", True),
        ("H7 H7 LJ LJ", "H", True),
        ("LJ LJ BJ BJ", "H", True),
        ("S7 S7 D7 D7", "H", False),
        ("S7 S7 LJ LJ", "H", False),
        ("S7 S7 LJ LJ", "NT", True),
        ("S7 S7 D7 D7", "NT", False),
    ],
)
def test_trump_tractors_run_through_level_cards_and_jokers(cards, trump, is_tractor):
    assert holding(cards, level="7", trump=trump).allows(cards) == is_tractor


def test_after_the_last_draw_the_chance_to_bid_goes_round_until_four_pass():
    game, asked = drawing("S7 H7 - - - H7 C7 D7", kitty="S7 C7 D7 LJ LJ BJ BJ"), []
    while game.view()["dealt"] < 100:
        game.put("")
    for move in ("", "", "", "C7", "H7 H7"):
        asked.append(game.seat)
        game.put(move)
    assert asked == [3, 0, 1, 2, 1] and game.phase == "bury"


def test_a_partner_may_counter_but_the_bidder_may_not():
    game = drawing("S7 - C7 - H7 - - - H7 - C7").put("S7")
    assert (game.seat, game.view()["dealt"]) == (2, 11)


@pytest.mark.parametrize(("card", "trump"), [("C9", "C"), ("LJ", "NT")])
def test_when_nobody_bids_the_kitty_is_flipped_and_the_first_drawer_deals(card, trump):
    view = drawing("", dealer=None, first=3, kitty=card).pass_until_buried().view(0)
    assert (view["flipped"], view["trump"], view["dealer"]) == (card, trump, 3)


def test_a_team_leaves_a_must_play_level_only_as_defenders():
    match = Match(Rules(), ["2", "5"], dealer=0)
    match.record(dealer=0, points=200)
    assert match.levels == ["2", "5"]
    match.record(dealer=1, points=40)
    assert match.levels == ["2", "6"]


def test_the_team_that_goes_past_ace_wins_the_match():
    match = Match(Rules(), ["A", "A"], dealer=0)
    match.record(dealer=0, points=120)
    assert match.rewards() == [0, 0, 0, 0]
    match.record(dealer=1, points=75)
    assert match.rewards() == [-1, 1, -1, 1]


@pytest.mark.parametrize(("trump", "slots"), [("H", "S2 C2 D2 H2 S7 H7"), ("NT", "S2 H2 C2 D2 S7 D7")])
def test_the_slots_follow_the_trump(trump, slots):
    names = [holding("SA", level="7", trump=trump).slots.action_name(action) for action in (0, 12, 24, 36, 48, 51)]
    assert " ".join(names) == slots
    assert sorted(map(holding("SA", trump=trump).slots.action_for, CARDS)) == list(range(54))
