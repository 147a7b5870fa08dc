"""Writes the groups for house rules: what each result is worth, and how the kitty has changed hands."""

from typing import Any

import numpy as np

from ..engine.bits import count, load
from ..engine.cards import fives_in, points_in, slot_of
from ..engine.jit import rule, writer
from ..engine.legal import stronger_pairs
from ..engine.memory import write_copies
from ..engine.scoring import BANDS, SINGLE_DEAL, band_of
from ..engine.state import BID, BY_LEAD, NONE, PLAY, Sight, Table
from ..engine.table import attacks, burial_seat, burier, kitties_taken, shown_cards, unseen_cards
from .groups import AHEAD, WORTH_UNIT, GroupRecord

ALL_POINTS = 200


@rule
def gain_byte(gain: Any) -> Any:
    return np.maximum(0, np.minimum(255, np.int64(gain * WORTH_UNIT + 0.5)))


SINGLE_GAINS = gain_byte(SINGLE_DEAL[:, :, None] - SINGLE_DEAL[:, None]).astype(np.uint8)


@rule
def gain_between(table: Table, band: int, later: int) -> Any:
    if table.attackers_level == NONE:
        return np.int64(SINGLE_GAINS[table.score_step, band, later])
    return gain_byte(float(table.worth[0, band]) - float(table.worth[0, later]))


@rule
def gain_by(table: Table, points: int) -> int:
    return gain_between(table, band_of(table.points), band_of(table.points + points))


@writer
def write_worth(table: Table, out: GroupRecord) -> None:
    for band in range(BANDS - 1):
        out.worth_steps[band] = gain_between(table, band, band + 1)
    for more in range(AHEAD):
        out.worth_ahead[more] = gain_by(table, 5 * more + 5)
    in_play = ALL_POINTS + table.trick_points
    for seat in range(4):
        in_play -= points_in(table, load(table.played[seat]))
    out.worth_of_trick, out.worth_in_play = gain_by(table, table.trick_points), gain_by(table, in_play)
    if table.attackers_level != NONE:
        band = band_of(table.points)
        out.worth_of_hook = gain_byte((float(table.worth[0, band]) - float(table.worth[1, band])) / 4)
        out.in_match = 1


@writer
def write_house(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    out.ranked_suits, out.no_bid, out.rebury = table.ranked_suits, table.no_bid, table.rebury
    out.lead_multiplies = table.kitty_multiplier == BY_LEAD
    out.may_rebury = table.phase == BID and table.is_buried != 0
    if kitties_taken(table):
        out.burier[(burier(table) - sight.seat) & 3] = 1
        out.burier_attacks = attacks(table, burier(table))
    for burial in range(kitties_taken(table)):
        out.took_kitty[(burial_seat(table, burial) - sight.seat) & 3] += 1
    out.points_handed_on = fives_in(table, load(sight.handed_on))
    if table.phase < PLAY:
        out.stronger_own = count(sight.hand[1] & stronger_pairs(table))
        out.stronger_unseen = count(unseen_cards(sight).two & stronger_pairs(table))


@writer
def write_house_cards(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    write_copies(out.handed_on, load(sight.handed_on))
    for bid in range(table.bids + 1):
        if bid == table.bids - table.reburials and table.flipped != NONE:
            write_copies(out.shown[(table.dealer - sight.seat) & 3], shown_cards(table, table.flipped, 1))
        if bid < table.bids:
            cell = (table.bid_seats[bid] - sight.seat) & 3, slot_of(table, table.bid_cards[bid])
            out.shown[cell] = max(out.shown[cell], min(table.bid_sizes[bid], 2))
