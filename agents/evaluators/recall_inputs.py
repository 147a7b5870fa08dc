"""Where the `recall` model finds its inputs in observation 1."""

import numpy as np

from ...env.observation import encoding, hidden
from ...env.sights import bit_rows
from ...env.terms import FIVES, PLAY, SLOTS, TENS

ENCODING = encoding(1)
_layout = ENCODING.layout

PLACES = 4  # of an unseen card: with seats 1 to 3, or in the kitty, which takes in the cards not yet drawn
POOLS = 3  # a suit's first inputs say whether it is a side suit, the trumps, and led; each pools the suits that are
RUN, TOP = 12, 6  # slots of a suit's plain cards; and of the level cards and jokers
LEAST_SHARE = 0.25  # of 255, so that the logarithm of a share is finite

# Single deals are all that it trains on, so the levels and `must_play` would only be noise.
_UNREAD = np.r_[_layout.span("level"), _layout.span("attackers_level"), _layout.span("must_play")]
_starts, _scales = _layout.rows("table", "settings", "more_table")
TABLE_ROWS, TABLE_SCALES = (each[~np.isin(_starts, _UNREAD)] for each in (_starts, _scales))
SUIT_ROWS, SUIT_SCALES = _layout.rows("suits", "more_suits")
ACTION_ROWS, ACTION_SCALES = _layout.rows("actions")
CLUES = ("hand", "unseen", "played", "passed_cheaper", "passed_points", "passed_winners")  # read card by card
CLUE_ROWS = np.concatenate([np.r_[_layout.span(name)][::SLOTS] for name in CLUES])
ACTION_SUIT, RASH, SHARE, IS_SIDE, UNSEEN, KNOWN, PLAYED = map(
    _layout.span, ("action_suit", "action_is_rash", "suit_share", "suit_is_side", "unseen", "known", "played")
)
PLAYING = _layout.span("phase").start + PLAY
CRITIC_DEAL_SCALES, CRITIC_SUIT_SCALES = hidden.DEAL_SCALES, hidden.SUIT_SCALES

GUESSER = "guesser."  # starts the names of its weights
CARD_ROWS = np.r_[CLUE_ROWS, np.r_[KNOWN][::SLOTS]]  # what the guesser reads of a card
LEVEL = _layout.span("level").start
SLOT_POINTS = (bit_rows(FIVES) / 2 + bit_rows(TENS))[:, :SLOTS].astype(np.float32)  # by level, in tens
