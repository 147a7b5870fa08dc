"""A deal's state, as three nested records: what all see, what one seat sees, and everything.

Masks, observations and agents are given a `SIGHT` and so cannot read a hidden card.
Fields of type `CARDS` hold a `bits.Cards`, in the slots of the present trump.
"""

from typing import Any, TypeAlias

import numpy as np

Table: TypeAlias = Any  # one record of the dtype of that name
Sight: TypeAlias = Any
Deal: TypeAlias = Any

BID, BURY, PLAY, OVER = range(4)
SHAPE, BY_CARDS, POWER, FLAT = range(4)  # the kitty multipliers
NONE = -1  # no seat, card or level
NO_TRUMP = 4
DONE = 54
ACTIONS = 55
DRAWN, KITTY, HAND = 100, 8, 25
MAX_BIDS = 4  # each is stronger than the last

INT = np.int64
CARDS = (INT, (2,))
SEATS_CARDS = (INT, (4, 2))
SEATS_SUITS = (np.uint8, (4, 5))

TABLE = np.dtype(
    [
        # The options. `must_play` has a bit for each level.
        ("throws", INT),
        ("open_bidding", INT),
        ("last_bidder_deals", INT),
        ("level_tractors", INT),
        ("force_short_tractor", INT),
        ("kitty_multiplier", INT),
        ("must_play", INT),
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
        ("plays", INT),
        ("points", INT),  # the attackers', the kitty's included once the deal is over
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
        # The history, for views and records.
        ("bid_seats", np.uint8, (MAX_BIDS,)),
        ("bid_cards", np.uint8, (MAX_BIDS,)),
        ("bid_sizes", np.uint8, (MAX_BIDS,)),
        ("bid_dealt", np.uint8, (MAX_BIDS,)),
        ("play_seats", np.uint8, (DRAWN,)),
        ("play_ends", np.uint8, (DRAWN,)),  # where each play ends in `play_cards`
        ("play_cards", np.uint8, (DRAWN,)),
        ("failed_throws", INT, (HAND, 2)),  # by trick: the whole attempt
    ],
    align=True,
)

SIGHT = np.dtype(
    [
        ("table", TABLE),
        ("seat", INT),
        ("hand", *CARDS),  # the picked cards included
        ("picked", *CARDS),  # the half-built move
        ("buried", *CARDS),  # empty for all but the dealer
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
        ("deck", np.uint8, (DRAWN + KITTY,)),
    ],
    align=True,
)
