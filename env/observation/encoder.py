"""Writes the groups that are asked for, from one seat's sight. `groups.py` says what each part means."""

import numpy as np

from ..engine.jit import any_stride_kernel
from ..engine.memory import clear, prefetch, record_at, write_marks
from .actions import write_actions, write_rash_throws
from .groups import RECORDS
from .history import write_bids, write_passed_cards, write_plays, write_start, write_throws
from .house import write_house, write_house_cards, write_worth
from .ladders import write_ladders, write_neighbours, write_tricks
from .odds import count_cards
from .outlook import note_winner_threats
from .position import write_cards, write_more_suits, write_more_table, write_settings, write_suits, write_table


@any_stride_kernel
def write(sights: np.ndarray, flat: np.ndarray, masks: np.ndarray, layout: np.ndarray, scratch: np.ndarray) -> None:
    """`layout` is one `STARTS`: each group's place in a row of `flat`, or -1. `scratch` is one `ODDS`."""
    starts, odds = layout[0], scratch[0]
    for index in range(len(sights)):
        sight, table, row = sights[index], sights[index].table, flat[index]
        # A large batch does not fit the processor's cache. The next sight and row arrive while the odds are worked out.
        prefetch(sights[min(index + 1, len(sights) - 1)], 0, sights.itemsize)
        clear(row, len(row))
        prefetch(row, len(row), 2 * len(row))
        if max(starts.table, starts.suits, starts.actions, starts.more_suits, starts.more_actions) >= 0:
            count_cards(sight, odds)
            note_winner_threats(sight, odds)
        write_marks(masks[index], sight.allowed, 1)
        if starts.cards >= 0:
            write_cards(sight, record_at(row, starts.cards, RECORDS.cards))
        if starts.table >= 0:
            write_table(sight, odds, record_at(row, starts.table, RECORDS.table))
        if starts.settings >= 0:
            write_settings(table, record_at(row, starts.settings, RECORDS.settings))
        if starts.suits >= 0:
            write_suits(sight, odds, record_at(row, starts.suits, RECORDS.suits))
        if starts.actions >= 0:
            write_actions(sight, odds, record_at(row, starts.actions, RECORDS.actions))
        if starts.more_actions >= 0 and table.throws:
            write_rash_throws(sight, odds, record_at(row, starts.more_actions, RECORDS.more_actions))
        if starts.more_cards >= 0:
            write_passed_cards(sight, record_at(row, starts.more_cards, RECORDS.more_cards))
        if starts.more_table >= 0:
            write_more_table(sight, record_at(row, starts.more_table, RECORDS.more_table))
        if starts.more_suits >= 0:
            write_more_suits(sight, odds, record_at(row, starts.more_suits, RECORDS.more_suits))
        if starts.start >= 0:
            write_start(sight, record_at(row, starts.start, RECORDS.start))
        if starts.bids >= 0:
            write_bids(sight, record_at(row, starts.bids, RECORDS.bids))
        if starts.plays >= 0 and table.plays:
            write_plays(sight, record_at(row, starts.plays, RECORDS.plays))
        if starts.throws >= 0 and table.throws:
            write_throws(table, record_at(row, starts.throws, RECORDS.throws))
        if starts.worth >= 0:
            write_worth(table, record_at(row, starts.worth, RECORDS.worth))
        if starts.house >= 0:
            write_house(sight, record_at(row, starts.house, RECORDS.house))
        if starts.tricks >= 0:
            write_tricks(sight, record_at(row, starts.tricks, RECORDS.tricks))
        if starts.ladders >= 0:
            write_ladders(sight, record_at(row, starts.ladders, RECORDS.ladders))
        if starts.neighbours >= 0:
            write_neighbours(sight, record_at(row, starts.neighbours, RECORDS.neighbours))
        if starts.house_cards >= 0:
            write_house_cards(sight, record_at(row, starts.house_cards, RECORDS.house_cards))
