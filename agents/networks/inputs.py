"""Where the `recall` network finds its inputs in observation 1 or 2, and our critic its own."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...env.names import whole_number
from ...env.observation import Encoding, encoding, state_encoding
from ...env.sights import bit_rows
from ...env.terms import FIVES, SLOTS, TENS

POOLS = 3  # a suit's first inputs say whether it is a side suit, the trumps, and led; each pools the suits that are
RUN, TOP = 12, 6  # slots of a suit's plain cards; and of the level cards and jokers
LEAST_SHARE = 0.25  # of 255, so that the logarithm of a share is finite
TABLE_GROUPS = ("table", "settings", "more_table")
UNREAD = ("level", "attackers_level", "must_play")  # what the standing means is in `worth`
ABOUT_OTHERS = (
    "open_kitty_points",
    "open_masters",
    "open_master_pairs",
    "open_top",
    "open_cashable",
    "open_ruffs",
    "open_lower",
    "open_ladder_points",
)

# Observation 2 starts with observation 1, so these lie alike in both.
FIRST = encoding(1)
CLUES = ("hand", "unseen", "played", "passed_cheaper", "passed_points", "passed_winners")  # read card by card
CLUE_ROWS = np.concatenate([np.r_[FIRST.span(name)][::SLOTS] for name in CLUES])
SHARE, IS_SIDE = FIRST.span("suit_share"), FIRST.span("suit_is_side")
CARD_ROWS = np.r_[CLUE_ROWS, np.r_[FIRST.span("known")][::SLOTS]]  # what the guesser reads of a card
LEVEL = FIRST.offset_of("level")
SLOT_POINTS = (bit_rows(FIVES) / 2 + bit_rows(TENS))[:, :SLOTS].astype(np.float32)  # by level, in tens


class Rows(NamedTuple):
    """Some rows of an observation, all of one width."""

    spans: list[slice]  # the stretches of bytes that they fill
    starts: np.ndarray  # each row's first byte
    scales: np.ndarray  # what a network multiplies each row by


class Inputs(NamedTuple):
    """Those that observation 2 adds come last, so that a network can grow."""

    encoding: Encoding
    table: Rows
    suit: Rows


def rows_of(layout: Encoding, *groups: str, sees_all: bool = True) -> Rows:
    """A blind critic keeps what is about the acting seat, which is first in each part."""
    parts = [(part.name, row) for group in groups for part in layout.groups[group].parts for row in range(part.rows)]
    read = np.array([name not in UNREAD for name, _ in parts])
    seen = [
        sees_all or not name.startswith("open_") or (row % 4 == 0 and name not in ABOUT_OTHERS) for name, row in parts
    ]
    starts, scales = layout.rows(*groups)
    starts, width = starts[read], layout.groups[groups[0]].width
    runs = np.split(starts, np.flatnonzero(np.diff(starts) != width) + 1)
    return Rows([slice(int(run[0]), int(run[-1]) + width) for run in runs], starts, (scales * np.array(seen))[read])


@cache
def policy_inputs(observation: int, only_logits: bool = False) -> tuple[Inputs, Rows]:
    """The inputs of the encoder, and those of one action.

    With `only_logits`, the layout has no other group, and leaves out the three that a small network gains least by.
    """
    more = whole_number(observation, "observation", 1, 2) - 1
    finer = more * (not only_logits)
    table = (*TABLE_GROUPS, *("worth", "house") * more, *["tricks"] * finer)
    suit, action = ("suits", "more_suits", *["ladders"] * finer), ("actions", *["neighbours"] * finer)
    layout = encoding([*table, *suit, *action, "more_actions"] if only_logits else observation)
    return Inputs(layout, rows_of(layout, *table), rows_of(layout, *suit)), rows_of(layout, *action)


@cache
def critic_inputs(observation: int, sees_all: bool) -> Inputs:
    more = whole_number(observation, "observation", 1, 2) - 1
    table, suit = (*TABLE_GROUPS, "open_table", *("worth", "house") * more), ("open_suits", *["open_ladders"] * more)
    layout = state_encoding([*table, *suit])
    return Inputs(layout, rows_of(layout, *table, sees_all=sees_all), rows_of(layout, *suit, sees_all=sees_all))
