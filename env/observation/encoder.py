"""Writes the groups that are asked for, from one seat's sight. `groups.py` says what each part means."""

import numpy as np

from ..engine.jit import any_stride_kernel, inlined_rule
from ..engine.memory import clear, prefetch, prefetch_hot, record_at, write_marks
from ..engine.state import PLAY
from .actions import write_actions, write_rash_throws
from .groups import GROUPS
from .history import write_bids, write_passed_cards, write_plays, write_start, write_throws
from .house import write_house, write_house_cards, write_worth
from .ladders import write_ladders, write_neighbours, write_tricks
from .odds import ODDS, count_cards
from .outlook import note_standing
from .position import write_cards, write_more_suits, write_more_table, write_settings, write_suits, write_table

CARDS, TABLE, SETTINGS, SUITS, ACTIONS, MORE_CARDS, MORE_TABLE, MORE_SUITS, MORE_ACTIONS, START, BIDS, PLAYS, THROWS = (
    range(13)
)
WORTH, HOUSE, TRICKS, LADDERS, NEIGHBOURS, HOUSE_CARDS = range(13, len(GROUPS))
RECORDS = tuple(np.dtype(group.fields) for group in GROUPS.values())
SCRATCH = np.dtype([("odds", ODDS), ("spare", np.uint8, (RECORDS[ACTIONS].itemsize,))], align=True)


@any_stride_kernel
def write(sights: np.ndarray, flat: np.ndarray, masks: np.ndarray, starts: np.ndarray, scratch: np.ndarray) -> None:
    """`starts` has each group's place in a row of `flat`, or -1. `scratch` is one `SCRATCH`, all 0."""
    odds, spare = scratch[0].odds, scratch[0].spare
    for index in range(len(sights)):
        prefetch_hot(sights[min(index + 1, len(sights) - 1)])
        sight, table, row = sights[index], sights[index].table, flat[index]
        write_marks(masks[index], sight.allowed, 1)
        clear(row)
        fetch_next(row, 0)
        if max(starts[TABLE], starts[SUITS], starts[ACTIONS], starts[MORE_SUITS], starts[MORE_ACTIONS]) >= 0:
            count_cards(sight, odds)
            note_standing(sight, odds)
        fetch_next(row, 1)
        if starts[CARDS] >= 0:
            write_cards(sight, record_at(row, starts[CARDS], RECORDS[CARDS]))
        if starts[TABLE] >= 0:
            write_table(sight, odds, record_at(row, starts[TABLE], RECORDS[TABLE]))
        if starts[SETTINGS] >= 0:
            write_settings(table, record_at(row, starts[SETTINGS], RECORDS[SETTINGS]))
        fetch_next(row, 2)
        if starts[SUITS] >= 0:
            write_suits(sight, odds, record_at(row, starts[SUITS], RECORDS[SUITS]))
        fetch_next(row, 3)
        actions = record_at(row, starts[ACTIONS], RECORDS[ACTIONS])
        is_throwing = starts[MORE_ACTIONS] >= 0 and table.throws and table.phase == PLAY and table.plays % 4 == 0
        is_throwing = is_throwing and sight.picked[0] != 0
        if is_throwing and starts[ACTIONS] < 0:  # what is rash follows from the actions' odds
            clear(spare)
            actions = record_at(spare, 0, RECORDS[ACTIONS])
        if is_throwing or starts[ACTIONS] >= 0:
            write_actions(sight, odds, actions)
        if is_throwing:
            write_rash_throws(sight, odds, actions, record_at(row, starts[MORE_ACTIONS], RECORDS[MORE_ACTIONS]))
        if starts[MORE_CARDS] >= 0:
            write_passed_cards(sight, record_at(row, starts[MORE_CARDS], RECORDS[MORE_CARDS]))
        if starts[MORE_TABLE] >= 0:
            write_more_table(sight, record_at(row, starts[MORE_TABLE], RECORDS[MORE_TABLE]))
        if starts[MORE_SUITS] >= 0:
            write_more_suits(sight, odds, record_at(row, starts[MORE_SUITS], RECORDS[MORE_SUITS]))
        if starts[START] >= 0:
            write_start(sight, record_at(row, starts[START], RECORDS[START]))
        if starts[BIDS] >= 0:
            write_bids(sight, record_at(row, starts[BIDS], RECORDS[BIDS]))
        if starts[PLAYS] >= 0 and table.plays:
            write_plays(sight, record_at(row, starts[PLAYS], RECORDS[PLAYS]))
        if starts[THROWS] >= 0 and table.throws:
            write_throws(table, record_at(row, starts[THROWS], RECORDS[THROWS]))
        if starts[WORTH] >= 0:
            write_worth(table, record_at(row, starts[WORTH], RECORDS[WORTH]))
        if starts[HOUSE] >= 0:
            write_house(sight, record_at(row, starts[HOUSE], RECORDS[HOUSE]))
        if starts[TRICKS] >= 0:
            write_tricks(sight, record_at(row, starts[TRICKS], RECORDS[TRICKS]))
        if starts[LADDERS] >= 0:
            write_ladders(sight, record_at(row, starts[LADDERS], RECORDS[LADDERS]))
        if starts[NEIGHBOURS] >= 0:
            write_neighbours(sight, record_at(row, starts[NEIGHBOURS], RECORDS[NEIGHBOURS]))
        if starts[HOUSE_CARDS] >= 0:
            write_house_cards(sight, record_at(row, starts[HOUSE_CARDS], RECORDS[HOUSE_CARDS]))


@inlined_rule
def fetch_next(row: np.ndarray, quarter: int) -> None:
    """The next row is fetched bit by bit between the groups. All at once, it would hold them up."""
    prefetch(record_at(row, 0, RECORDS[START]), len(row) * (4 + quarter) // 4, len(row) * (5 + quarter) // 4)
