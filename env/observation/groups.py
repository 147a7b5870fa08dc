"""The groups that an observation is made of. A released group never changes, so a new input is a new group.

Seats count from the observer: 0 is itself, 1 the next seat, 2 its partner, 3 the seat before. A *chance* runs from 0 to
255. Points are counted in fives. A *trick* counts from 1, and *recent* is 8 for this trick, one less for each before it
down to 1, and 0 for never. A *gain* is in 48ths of the worth that `env/standing.py` defines, up to 255.
"""

from collections import namedtuple
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..engine.cards import SLOTS, SUITS
from ..engine.scoring import BANDS
from ..engine.state import ACTIONS, DRAWN, HAND, LATEST_LEADS

TOP_CARDS = 8
RECENT = 8
SHOWN_BIDS = 4
AHEAD = 12
LADDER, CLOSE_CARDS = 18, 6
OPEN_TOP_CARDS, OPEN_LADDER = 6, 14
LATEST_TRICKS = 3
WORTH_UNIT = 48  # a byte for a worth of 1
THROW_BYTES = 14
GroupRecord: TypeAlias = Any  # in compiled code, one record of a group's dtype


class Part(NamedTuple):
    name: str
    rows: int
    scale: int  # a large but usual value: networks divide by it
    meaning: str


class Group:
    """One block of rows, all of one width."""

    def __init__(self, width: int, *parts: Part) -> None:
        self.width, self.parts = width, parts
        self.fields = [(part.name, np.uint8, tuple(n for n in (part.rows, width) if n > 1)) for part in parts]


GROUPS = {
    "cards": Group(
        SLOTS,
        Part("hand", 1, 2, "own cards, the picked ones included"),
        Part("picked", 1, 2, "own cards in the half-built move"),
        Part("buried", 1, 2, "the buried cards, for the seat that buried last"),
        Part("unseen", 1, 2, "cards not held, buried or played, as far as the observer knows"),
        Part("played", 4, 2, "each seat's played cards, this trick included"),
        Part("trick", 4, 2, "each seat's cards in this trick"),
        Part("known", 4, 2, "each seat's cards shown in a bid, a flip or a failed throw, and not played since"),
    ),
    "table": Group(
        1,
        Part("phase", 4, 1, "one of: bidding, burying, playing, over"),
        Part("dealer", 4, 1, "the dealer's seat; all 0 while there is none"),
        Part("attacking", 1, 1, "the observer's team attacks"),
        Part("no_trump", 1, 1, "the trump is NT"),
        Part("level_points", 1, 2, "the points of one level card"),
        Part("first_level", 1, 1, "the level is 2"),
        Part("to_draw", 1, 50, "cards still to be drawn"),
        Part("bidder", 4, 1, "the seat of the standing bid"),
        Part("bid_strength", 1, 2, "the standing bid's strength, 1 to 4"),
        Part("hand_size", 1, 12, "own cards that are not picked"),
        Part("points", 1, 12, "the attackers' points"),
        Part("points_short", 1, 8, "what the attackers lack to 80"),
        Part("points_to_step", 1, 8, "points that the attackers need for the next score, as if `score_step` were 40"),
        Part("points_unseen", 1, 16, "points in the unseen cards"),
        Part("points_buried", 1, 4, "points in the buried cards, for the seat that buried last"),
        Part("position", 4, 1, "how many seats have played to this trick, while playing"),
        Part("lead_size", 1, 2, "cards in the lead"),
        Part("lead_pairs", 1, 1, "pairs in the lead"),
        Part("lead_longest", 1, 2, "cards in the lead's longest part"),
        Part("winner", 4, 1, "the seat that wins the trick so far"),
        Part("ruffed", 1, 1, "the trick has been trumped"),
        Part("trick_points", 1, 3, "points in this trick"),
        Part("winner_threats", 3, 255, "chance that seats 1 to 3 can still beat the best play so far"),
        Part("picked_size", 1, 3, "cards picked"),
        Part("picked_pairs", 1, 1, "pairs picked"),
        Part("picked_points", 1, 3, "points picked"),
        Part("throws", 1, 1, "the option"),
        Part("open_bidding", 1, 1, "the option"),
        Part("last_bidder_deals", 1, 1, "the option `first_dealer` is `last`"),
    ),
    "settings": Group(
        1,
        Part("level", 1, 12, "0 for level 2, up to 12 for A"),
        Part("attackers_level", 1, 13, "in a match, 1 for level 2, up to 13 for A; else 0"),
        Part("level_tractors", 1, 1, "the option"),
        Part("force_short_tractor", 1, 1, "the option"),
        Part("kitty_multiplier", 4, 1, "one of: shape, cards or lead, power, flat"),
        Part("must_play", 13, 1, "for each level, whether it cannot be skipped"),
    ),
    "suits": Group(
        SUITS,
        Part("suit_is_side", 1, 1, "a side suit of this deal"),
        Part("suit_is_trumps", 1, 1, "the trumps"),
        Part("suit_is_led", 1, 1, "the suit led to this trick, or picked for the lead"),
        Part("suit_length", 1, 6, "own cards that are not picked"),
        Part("suit_is_empty", 1, 1, "the observer has no unpicked card of this suit"),
        Part("suit_pairs", 1, 2, "pairs among the own unpicked cards"),
        Part("suit_points", 1, 4, "points among them"),
        Part("suit_masters", 1, 2, "those of them that no unseen card beats"),
        Part("suit_unseen", 1, 12, "unseen cards"),
        Part("suit_unseen_pairs", 1, 5, "unseen pairs"),
        Part("suit_unseen_points", 1, 6, "unseen points"),
        Part("suit_void", 4, 1, "each seat has shown that it has none"),
        Part("suit_no_pairs", 4, 1, "each seat has shown that it has no pair"),
        Part("suit_leads", 4, 2, "how often each seat led the suit"),
        Part("suit_discards", 4, 3, "each seat's cards of the suit that went to tricks of other suits"),
        Part("suit_void_chance", 3, 255, "chance that seats 1 to 3 have none"),
        Part("suit_expected", 3, 48, "expected cards of seats 1 to 3, in eighths"),
        Part(
            "suit_top_own", TOP_CARDS, 2, "for the suit's 8 highest cards still in play, the observer's unpicked copies"
        ),
        Part("suit_top_unseen", TOP_CARDS, 2, "unseen copies of the same cards"),
    ),
    "actions": Group(
        ACTIONS,
        Part("action_suit", 1, 4, "the card's suit, 0 to 4; for DONE the picked cards' suit, or else 4"),
        Part("action_is_done", 1, 1, "the action is DONE"),
        Part("action_is_trump", 1, 1, "the card is a trump"),
        Part("action_step", 1, 8, "the card's step in its suit, 0 to 15"),
        Part("action_points", 1, 2, "the card's points"),
        Part("action_paired", 1, 1, "the hand holds both copies"),
        Part("action_ends_pair", 1, 1, "the other copy is picked"),
        Part("action_twin_unseen", 1, 1, "the other copy is unseen"),
        Part("action_tractor", 1, 2, "pairs in the longest own tractor through the card"),
        Part("action_is_master", 1, 1, "no unseen card of the suit is higher"),
        Part("action_unseen_above", 1, 8, "higher unseen cards of the suit"),
        Part("action_unseen_pairs_above", 1, 4, "higher unseen pairs of the suit"),
        Part("action_own_above", 1, 4, "higher own unpicked cards of the suit"),
        Part("action_own_below", 1, 4, "lower own unpicked cards of the suit"),
        Part("action_takes_lead", 1, 1, "following: some move with this card beats all plays so far"),
        Part("action_cheaper_winners", 1, 2, "following: how many lower allowed cards could also beat them"),
        Part("action_threats", 3, 255, "chance that seats 1 to 3 can beat the best play after the move"),
        Part("action_win_chance", 1, 255, "chance that the team takes the trick after the move"),
        Part("action_win_gain", 1, 128, "how far that is above the lowest among the allowed actions"),
        Part(
            "action_stake",
            1,
            64,
            "`action_win_gain` × (1 + the points of the trick, the picked cards and this card) / 16",
        ),
        Part("action_fail_chance", 1, 255, "leading: chance that the move fails as a throw"),
        Part(
            "action_long_win_chance",
            1,
            255,
            "leading: chance to win the trick if the card's whole pair or tractor is led",
        ),
        Part("action_long_fail_chance", 1, 255, "leading: the chance that this longer move fails as a throw"),
        Part("action_bid_trumps", 1, 8, "bidding: own trumps if this bid stood; for a pass, if the present bid stood"),
        Part("action_bid_pairs", 1, 2, "bidding: pairs among those trumps"),
        Part("action_bid_surplus", 1, 16, "bidding: how far those trumps exceed an average hand's, in quarters"),
    ),
    "more_cards": Group(
        SLOTS,
        Part(
            "passed_cheaper", 3, 1, "the seat played a more valuable card of this suit to a trick that it did not win"
        ),
        Part("passed_points", 3, 1, "the seat gave its partner's trick no points, though this card has some"),
        Part("passed_winners", 3, 1, "the seat let the other team win a one-card trick that this card would have won"),
    ),
    "more_table": Group(
        1,
        Part("throw_penalty", 3, 1, "one of: none, flat, cards"),
        Part("self_counter", 1, 1, "the option"),
        Part("points_below_zero", 1, 8, "how far the attackers' points are below 0"),
        Part(
            "trick_reaches",
            1,
            1,
            "how many thresholds of the score, 40 points apart, the attackers cross by winning this trick",
        ),
        Part("points_step", 4, 1, "four flags for the attackers' points: > 0, ≥ 40, ≥ 80 and ≥ 120"),
        Part("ending", 1, 4, "max(0, 8 − own cards), while playing"),
        Part("bid_dealt", 1, 50, "cards drawn when the standing bid was made"),
        Part("bid_count", 1, 2, "bids so far"),
        Part("kitty_flipped", 1, 1, "nobody bid, and a card was flipped"),
    ),
    "more_suits": Group(
        SUITS,
        Part("suit_share", 4, 128, "chance that a card that nobody has shown is with seats 1 to 3, or with no seat"),
        Part("suit_buried", 1, 3, "buried cards, for the seat that buried last"),
        Part("suit_played", 4, 5, "each seat's played cards"),
        Part("suit_bid", 4, 1, "how many cards each seat's latest bid of the suit had"),
        Part("suit_last_led", 4, RECENT, "how recently each seat led the suit"),
        Part("suit_last_discarded", 4, RECENT, "how recently each seat played the suit when another suit was led"),
        Part("suit_last_step", 4, 10, "1 + the step of the highest card in each seat's latest play of the suit"),
        Part("suit_passed_cheaper", 3, 4, "unseen cards among `passed_cheaper`"),
        Part("suit_passed_points", 3, 2, "unseen cards among `passed_points`"),
        Part("suit_passed_winners", 3, 4, "unseen cards among `passed_winners`"),
    ),
    "more_actions": Group(
        ACTIONS,
        Part(
            "action_is_rash",
            1,
            1,
            "leading: the card builds a throw that is over 40% likely to fail, or is in a suit where one has failed",
        ),
    ),
    "start": Group(
        1,
        Part("first", 4, 1, "the seat that drew first"),
        Part("flipped", 1, SLOTS, "1 + the slot of the kitty's card that was shown"),
    ),
    "bids": Group(
        SHOWN_BIDS,
        Part("bid_seat", 1, 4, "1 + the seat of each bid, in order; of more than four, the last four"),
        Part("bid_card", 1, SLOTS, "1 + the slot of its card"),
        Part("bid_size", 1, 2, "the number of cards in the bid"),
        Part("bid_after", 1, DRAWN, "cards drawn when it was made"),
    ),
    "plays": Group(
        DRAWN,
        Part("play_card", 1, SLOTS, "1 + the slot of each card played, in order"),
        Part("play_seat", 1, 4, "1 + the seat that played it"),
        Part("play_trick", 1, HAND, "its trick"),
    ),
    "throws": Group(
        THROW_BYTES,
        Part(
            "failed_throws",
            HAND,
            255,
            "two 7-byte masks for each trick, with a bit for each slot, lowest first. "
            "The first marks a failed throw's cards, and the second its pairs",
        ),
    ),
    "worth": Group(
        1,
        Part("worth_steps", BANDS - 1, 96, "what the attackers gain by reaching 5, 20, 40 and each further 20 points"),
        Part("worth_ahead", AHEAD, 96, "what another 5, 10, … 60 points would gain them"),
        Part("worth_of_trick", 1, 96, "what they gain by the points in this trick"),
        Part("worth_in_play", 1, 96, "what they gain by taking all the remaining points"),
        Part("worth_of_hook", 1, 96, "what a jack hook gains them at their present points, divided by 4"),
        Part("in_match", 1, 1, "the deal is part of a match"),
    ),
    "house": Group(
        1,
        Part("ranked_suits", 1, 1, "the option"),
        Part("no_bid", 1, 1, "the option is `no_trump`"),
        Part("rebury", 1, 1, "the option"),
        Part("lead_multiplies", 1, 1, "the option `kitty_multiplier` is `lead`"),
        Part("may_rebury", 1, 1, "a bid now takes the buried kitty"),
        Part("burier", 4, 1, "the seat that took the kitty last"),
        Part("took_kitty", 4, 1, "how often each seat has taken it"),
        Part("burier_attacks", 1, 1, "an attacker took it last"),
        Part("points_handed_on", 1, 4, "points in the cards that the observer buried and another seat then took"),
        Part("stronger_own", 1, 1, "before the first trick: own pairs that could outbid the standing bid"),
        Part("stronger_unseen", 1, 2, "before the first trick: unseen pairs that could outbid it"),
    ),
    "tricks": Group(
        1,
        Part("trick_leader", 4 * LATEST_TRICKS, 1, "3 × 4: the leader of each of the last three tricks, latest first"),
        Part("trick_size", LATEST_TRICKS, 2, "the cards in those leads"),
        Part("trick_of_trumps", LATEST_TRICKS, 1, "they were trumps"),
        Part("trick_given", 4 * LATEST_TRICKS, 2, "the points that each seat played to those tricks"),
    ),
    "ladders": Group(
        SUITS,
        Part("ladder_own", LADDER - TOP_CARDS, 2, "`suit_top_own` for the 9th to 18th highest cards"),
        Part("ladder_unseen", LADDER - TOP_CARDS, 2, "`suit_top_unseen` for the 9th to 18th highest cards"),
        Part("ladder_points", LADDER, 2, "the points of each card still in play, highest first"),
        Part(
            "ladder_known",
            3 * CLOSE_CARDS,
            2,
            "6 cards × 3 seats: copies of the suit's highest cards in play that seats 1 to 3 are known to hold",
        ),
        Part(
            "ladder_passed",
            3 * CLOSE_CARDS,
            1,
            "for the same cards and seats, 1 if a copy is unseen and a `passed_` part marks it",
        ),
        Part("led_by", 4 * LATEST_LEADS, 1, "3 × 4: the leader of each of the suit's last three tricks, latest first"),
        Part(
            "led_steps",
            4 * LATEST_LEADS,
            10,
            "3 × 4: in each of those tricks, 1 + the step of each seat's highest card of the suit",
        ),
        Part("suit_handed_on", 1, 3, "cards in `handed_on`"),
    ),
    "neighbours": Group(
        ACTIONS,
        Part("action_rank", 1, 6, "different cards of the suit that are higher and still in play"),
        Part(
            "action_gap_above",
            1,
            3,
            "unseen cards that rank between this card and the next higher card in the own hand",
        ),
        Part("action_gap_below", 1, 3, "the same for the next lower"),
        Part("action_outbid_by", 1, 2, "bidding: unseen pairs that are stronger than the card's pair"),
    ),
    "house_cards": Group(
        SLOTS,
        Part("handed_on", 1, 2, "what the observer buried last, if another seat has taken it since"),
        Part("shown", 4, 2, "each seat's cards in bids or the flip, even if it has buried or played since"),
    ),
}
NUMBERED = tuple(tuple(GROUPS)[:count] for count in (5, 13, 18))  # the observations that go by a number

# For a critic. Seats count from the one to act.
HIDDEN_GROUPS = {
    "hands": Group(
        SLOTS,
        Part("hands", 4, 2, "each seat's cards"),
        Part("kitty", 1, 2, "the kitty, except while a seat holds it"),
    ),
    "seat": Group(
        1,
        Part("seat", 4, 1, "the seat to act, counted from `player_0`"),
    ),
    "places": Group(
        SLOTS,
        Part("places", 4, 2, "unseen cards that nobody has shown: with seats 1 to 3, and with no seat"),
    ),
    "open_table": Group(
        1,
        Part("open_kitty_points", 1, 4, "points buried"),
        Part("open_can_beat", 4, 1, "each seat that is still to play can beat the best play so far"),
        Part("open_must_ruff", 4, 1, "it has none of the led suit"),
        Part("open_pairs_held", 4, 4, "each seat's pairs"),
        Part("open_points_held", 4, 10, "each seat's points"),
    ),
    "open_suits": Group(
        SUITS,
        Part("open_is_side", 1, 1, "a side suit of this deal"),
        Part("open_is_trumps", 1, 1, "the trumps"),
        Part("open_is_led", 1, 1, "the suit led to this trick, or picked for the lead"),
        Part("open_length", 4, 6, "each seat's cards"),
        Part("open_empty", 4, 1, "it has none"),
        Part("open_pairs", 4, 2, "its pairs"),
        Part("open_tractors", 4, 1, "its neighbouring pairs"),
        Part("open_points", 4, 4, "its points"),
        Part("open_height", 4, 40, "the sum of its cards' steps"),
        Part("open_masters", 4, 2, "its cards that the other team cannot beat in the suit"),
        Part("open_master_pairs", 4, 1, "the same for pairs"),
        Part("open_top", 4 * OPEN_TOP_CARDS, 2, "each seat's copies of the highest card in play, and so on down"),
        Part("open_attacking", 1, 1, "the team to act attacks"),
        Part("open_trumps", 4, 6, "each seat's trumps, the same in every suit"),
        Part("open_cashable", 4, 2, "its masters that the other team must follow to, or cannot ruff"),
        Part("open_ruffs", 4, 2, "tricks in which the other team still follows, and the seat could ruff"),
        Part("open_low_cards", 4, 3, "its cards with no points and no twin"),
    ),
    "open_ladders": Group(
        SUITS,
        Part("open_lower", 4 * (OPEN_LADDER - OPEN_TOP_CARDS), 2, "`open_top` for the lower cards"),
        Part("open_ladder_points", OPEN_LADDER, 2, "the points of each card in play, highest first"),
    ),
}
EVERY_GROUP = GROUPS | HIDDEN_GROUPS

# For compiled code, by a group's name: its dtype, and the field that says where it starts in an observation.
Records: Any = namedtuple("Records", EVERY_GROUP)  # type: ignore[misc]
RECORDS: Any = Records._make(np.dtype(group.fields) for group in EVERY_GROUP.values())
STARTS = np.dtype([(name, np.int64) for name in EVERY_GROUP])
