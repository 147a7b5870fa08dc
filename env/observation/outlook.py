"""What a move that is still being built can do in the trick."""

from ..engine.bits import Cards, count, has, lowest, minus, size, within
from ..engine.cards import FIRST_LEVEL_SLOT, on_steps, step_of, suit_in, suit_of, suit_slots, top_step
from ..engine.jit import inlined_rule, rule
from ..engine.shapes import first_part, ladder, matching_top, strength_at, stretch_around, tractor_at, tractor_tops
from ..engine.state import Sight, Table
from .lanes import Lanes, set_row
from .odds import Odds, chances_of_part, threats


@rule
def tractor_through(table: Table, hand: Cards, slot: int) -> int:
    """The hand's longest tractor through a card; else its pair; else nothing."""
    if not has(hand.two, slot):
        return 0
    suit, step = suit_of(table, slot), step_of(table, slot)
    if slot < FIRST_LEVEL_SLOT - 1 and not hand.two << 1 >> slot & 0b101:
        return 1 << slot
    stretch = stretch_around(table, hand.two & suit_slots(table, suit), slot)
    stretch = (stretch & ~on_steps(table, suit, step, step)) | (1 << slot)
    if stretch == 1 << slot:
        return stretch
    return tractor_at(table, stretch, top_step(table, stretch), count(ladder(table, stretch)))


@rule
def reachable_strength(table: Table, hand: Cards, chosen: Cards) -> int:
    """The strength that a follower's chosen cards can go on to have. For a throw with pairs it is an estimate."""
    suit = suit_in(table, chosen)
    held = within(hand, suit_slots(table, suit))
    must_follow = suit != table.lead_suit and hand.one & suit_slots(table, table.lead_suit) != 0
    if must_follow or chosen.one & ~held.one or size(held) < table.lead_size:
        return 0
    if size(chosen) == table.lead_size or not table.lead_pairs:
        return strength_at(table, suit, matching_top(table, chosen))
    paired = chosen.one & held.two
    singles = table.lead_size - 2 * table.lead_pairs
    if count(chosen.one) > table.lead_pairs + singles or count(chosen.one & ~paired) > singles:
        return 0
    if table.lead_size > table.lead_longest:
        top = matching_top(table, held)
        return strength_at(table, suit, min(top, top_step(table, paired)) if paired else top)
    top = top_step(table, paired)
    if table.lead_pairs > 1:
        # The lowest tractor that covers the chosen pairs.
        reach = step_of(table, lowest(paired)) + table.lead_pairs
        tops = tractor_tops(table, held.two, table.lead_pairs) & (-1 << top) & ((1 << reach) - 1)
        top = lowest(tops) if tops and count(ladder(table, paired)) == count(paired) else -1
    return strength_at(table, suit, top)


@rule
def follow_threats(sight: Sight, odds: Odds, best: int) -> Lanes:
    table = sight.table
    return threats(sight, odds, table.lead_suit, table.lead_longest, table.lead_size > table.lead_longest, best)


@inlined_rule
def note_winner_threats(sight: Sight, odds: Odds) -> None:
    if sight.allowed and sight.table.plays & 3:
        set_row(odds.winner_threats, 0, follow_threats(sight, odds, sight.table.winning_strength))


@inlined_rule
def lead_threats(sight: Sight, odds: Odds, lead: Cards) -> Lanes:
    table = sight.table
    part = first_part(table, lead)
    suit = suit_in(table, lead)
    return threats(sight, odds, suit, size(part), size(lead) > size(part), top_step(table, part.one) + 1)


@rule
def chance_to_fail(sight: Sight, odds: Odds, lead: Cards) -> float:
    """The chance that a lead is a throw that some seat can stop."""
    table = sight.table
    suit = suit_in(table, lead)
    stands, left, longer = 1.0, lead, size(lead)
    while left.one:
        part = first_part(table, left)
        left = minus(left, part)
        # Of parts of one size, the lowest comes first and is the one at risk.
        if size(part) < longer:
            longer = size(part)
            safe = 1.0 - chances_of_part(sight, odds, suit, longer, top_step(table, part.one))
            stands = stands * safe[0] * safe[1] * safe[2]
    return 1 - stands
