"""Where the `recall` network finds its inputs in observation 1, and our critic its own."""

import numpy as np

from ...env.observation import Encoding, encoding, state_encoding
from ...env.sights import bit_rows
from ...env.terms import FIVES, SLOTS, TENS

POOLS = 3  # a suit's first inputs say whether it is a side suit, the trumps, and led; each pools the suits that are
RUN, TOP = 12, 6  # slots of a suit's plain cards; and of the level cards and jokers
LEAST_SHARE = 0.25  # of 255, so that the logarithm of a share is finite
TABLE_GROUPS = ("table", "settings", "more_table")


def _table_rows(layout: Encoding, *more: str) -> tuple[np.ndarray, np.ndarray]:
    # Single deals are all that they train on, so the levels and `must_play` would only be noise.
    unread = np.r_[layout.span("level"), layout.span("attackers_level"), layout.span("must_play")]
    starts, scales = layout.rows(*TABLE_GROUPS, *more)
    return starts[~np.isin(starts, unread)], scales[~np.isin(starts, unread)]


ENCODING = encoding(1)
TABLE_ROWS, TABLE_SCALES = _table_rows(ENCODING)
SUIT_ROWS, SUIT_SCALES = ENCODING.rows("suits", "more_suits")
ACTION_ROWS, ACTION_SCALES = ENCODING.rows("actions")
CLUES = ("hand", "unseen", "played", "passed_cheaper", "passed_points", "passed_winners")  # read card by card
CLUE_ROWS = np.concatenate([np.r_[ENCODING.span(name)][::SLOTS] for name in CLUES])
ACTION_SUIT, RASH, SHARE, IS_SIDE = map(ENCODING.span, ("action_suit", "action_is_rash", "suit_share", "suit_is_side"))

CARD_ROWS = np.r_[CLUE_ROWS, np.r_[ENCODING.span("known")][::SLOTS]]  # what the guesser reads of a card
LEVEL = ENCODING.offset_of("level")
SLOT_POINTS = (bit_rows(FIVES) / 2 + bit_rows(TENS))[:, :SLOTS].astype(np.float32)  # by level, in tens

STATE = state_encoding([*TABLE_GROUPS, "open_table", "open_suits"])
CRITIC_TABLE_ROWS, CRITIC_SUIT_ROWS = _table_rows(STATE, "open_table")[0], STATE.rows("open_suits")[0]
ABOUT_OTHERS = ("open_kitty_points", "open_masters", "open_master_pairs", "open_top", "open_cashable", "open_ruffs")


def critic_scales(sees_all: bool) -> tuple[np.ndarray, np.ndarray]:
    """Of the table's inputs and a suit's. A blind critic keeps those about the acting seat, first in each part."""

    def scales(group: str) -> np.ndarray:
        parts = STATE.groups[group].parts
        own = [row % 4 == 0 and part.name not in ABOUT_OTHERS for part in parts for row in range(part.rows)]
        return STATE.rows(group)[1] * (sees_all | np.array(own))

    return np.r_[TABLE_SCALES, scales("open_table")], scales("open_suits")
