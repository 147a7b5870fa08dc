"""A deal's state, as three nested records: what all see, what one seat sees, and everything.

Masks, observations and agents are given a `SIGHT` and so cannot read a hidden card.
Fields of type `CARDS` hold a `bits.Cards`, in the slots of the present trump.
"""

from typing import Any, TypeAlias

import numpy as np

from .options import OPTIONS, RANK_NAMES, code_of
from .scoring import BANDS

Table: TypeAlias = Any  # one record of the dtype of that name
Sight: TypeAlias = Any
Deal: TypeAlias = Any

BID, BURY, PLAY, OVER = range(4)
SHAPE, BY_CARDS, POWER, BY_LEAD = (code_of("kitty_multiplier", name) for name in ("shape", "cards", "power", "lead"))
FLIP, HOOK_LEVEL = code_of("no_bid", "flip"), RANK_NAMES.index("J")
LAST_BIDDER = code_of("first_dealer", "last")
FLAT_PENALTY, PENALTY_BY_CARDS = (code_of("throw_penalty", name) for name in ("flat", "cards"))
NONE = -1  # no seat, card or level
NO_TRUMP = 4
CHEAPER, POINTS, WINNERS = range(3)  # the kinds of `passed_over`
DONE = 54
ACTIONS = 55
DRAWN, KITTY, HAND = 100, 8, 25
LATEST_LEADS = 3
MAX_BIDS = 7  # each is stronger than the last
# In a deal: chances to bid, cards bid, buried and played, and the DONE of leads.
MAX_DECISIONS = 2 * DRAWN + (6 + KITTY) * MAX_BIDS + 4 + HAND

INT = np.int64
CARDS = (INT, (2,))
SEATS_CARDS = (INT, (4, 2))
SEATS_SUITS = (np.uint8, (4, 5))

TABLE = np.dtype(
    [
        *((name, np.int16) for name in OPTIONS),
        # The deal.
        ("level", INT),
        ("attackers_level", INT),  # NONE outside a match
        ("first", INT),
        ("dealer", INT),  # NONE while a first deal has no bid
        ("trump", INT),  # NO_TRUMP before any bid, too
        ("phase", INT),
        ("dealt", INT),
        ("flipped", INT),  # a card, or NONE
        ("bids", INT),
        ("bid_strength", INT),  # of the standing bid
        ("bidder", INT),
        ("is_buried", np.int16),  # under `rebury`, there has been a burial, so a bid takes the kitty
        ("reburials", np.int16),  # how many of the bids, the last ones, did so
        ("burier_turn", np.int16),  # who took the kitty last, in seats after the dealer
        ("hooked", np.int16),  # the deal has sent the defenders back to 2
        ("forgotten", np.int8, (4,)),  # in a partial view, each seat's played cards that `played` lacks
        ("plays", INT),
        ("points", INT),  # the attackers', with penalties, so perhaps below 0; the kitty's come last
        ("kitty_points", INT),  # the kitty's share of `points`, after multiplying
        # The trick. The lead's fields last until the next lead.
        ("leader", INT),
        ("lead_suit", INT),
        ("lead_size", INT),
        ("lead_pairs", INT),
        ("lead_longest", INT),  # cards in the longest part
        ("lead_tractors", INT),  # see `shapes.tractor_lengths`
        ("winner", INT),  # so far
        ("winning_strength", INT),
        ("trick_points", INT),
        ("trick", *SEATS_CARDS),
        # What a careful player remembers.
        ("played", *SEATS_CARDS),
        ("known", *SEATS_CARDS),  # shown in a bid, a flip or a failed throw, and not played since
        ("void", *SEATS_SUITS),
        ("no_pairs", *SEATS_SUITS),
        ("leads", *SEATS_SUITS),
        ("discards", *SEATS_SUITS),  # cards of the suit played to a trick of another
        ("last_led", *SEATS_SUITS),  # the trick, from 1, in which the seat last led the suit
        ("last_discarded", *SEATS_SUITS),
        ("last_step", *SEATS_SUITS),  # 1 + the step of its highest card in its latest play of the suit
        # Of each suit's latest leads, the last first: who led, and `last_step` for each seat that followed suit.
        ("led_by", np.uint8, (LATEST_LEADS, 4, 5)),
        ("led_steps", np.uint8, (LATEST_LEADS, 4, 5)),
        ("passed_over", INT, (4, 3)),  # slots that a seat would likely have played, had it held them: see `tells.py`
        # The history, for views and records.
        ("bid_seats", np.uint8, (MAX_BIDS,)),
        ("bid_cards", np.uint8, (MAX_BIDS,)),
        ("bid_sizes", np.uint8, (MAX_BIDS,)),
        ("bid_dealt", np.uint8, (MAX_BIDS,)),
        ("play_seats", np.uint8, (DRAWN,)),
        ("play_ends", np.uint8, (DRAWN,)),  # where each play ends in `play_cards`
        ("play_cards", np.uint8, (DRAWN,)),
        ("card_log", np.uint8, (3, DRAWN)),  # for each card played: its slot, seat and trick, each plus 1
        ("failed_throws", INT, (HAND, 2)),  # by trick: the whole attempt
        ("worth", np.float32, (2, BANDS)),  # in a match: each band's worth to the defenders, unhooked and hooked
    ],
    align=True,
)

SIGHT = np.dtype(
    [
        ("table", TABLE),
        ("seat", INT),
        ("hand", *CARDS),  # the picked cards included
        ("picked", *CARDS),  # the half-built move
        ("buried", *CARDS),  # empty for all but the seat that buried last
        ("handed_on", *CARDS),  # what the seat buried last, if another has taken it since
        ("allowed", INT),  # a bit for each allowed action; 0 out of turn
    ],
    align=True,
)

DEAL = np.dtype(
    [
        ("now", SIGHT),  # the sight of the seat to act
        ("hands", *SEATS_CARDS),
        ("buried", *CARDS),
        ("first_deal", INT),
        ("chances_left", INT),  # to bid, once all cards are drawn
        ("moves_made", INT),  # passes included
        ("deck", np.uint8, (DRAWN + KITTY,)),
        ("handed_on", INT, (MAX_BIDS, 2)),  # each burial that was taken up again
    ],
    align=True,
)
