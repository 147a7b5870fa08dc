"""What the order of play suggests about a hand. None of it is certain, and no rule depends on it."""

import numpy as np

from .bits import Cards, lowest
from .cards import TRUMPS, above, fives_of_each, step_of, suit_of, suit_slots, top_step
from .jit import rule
from .shapes import RUFF
from .state import CHEAPER, LATEST_LEADS, POINTS, WINNERS, Table


@rule
def note_tells(table: Table, seat: int, play: Cards, takes_lead: bool) -> None:
    """Called once the lead is noted, and before the play can change the trick's winner."""
    trick, scoring = table.plays // 4 + 1, fives_of_each(table).one
    partner_wins = table.winner == (seat + 2) % 4
    if seat == table.leader:
        make_room(table.led_by, table.lead_suit)
        make_room(table.led_steps, table.lead_suit)
        table.led_by[0, seat, table.lead_suit] = 1
    left = play.one
    while left:
        suit = suit_of(table, lowest(left))
        slots = suit_slots(table, suit)
        cards, left = left & slots, left & ~slots
        table.last_step[seat, suit] = top_step(table, cards) + 1
        if suit == table.lead_suit:
            table.led_steps[0, seat, suit] = table.last_step[seat, suit]
        if seat == table.leader:
            table.last_led[seat, suit] = trick
        elif suit != table.lead_suit:
            table.last_discarded[seat, suit] = trick
        loose = cards & ~play.two
        if loose and not takes_lead:
            if not loose & scoring:
                lower = slots & ~above(table, suit, step_of(table, lowest(loose)) - 1)
                table.passed_over[seat, CHEAPER] |= lower & ~scoring
                table.passed_over[seat, POINTS] |= slots & scoring if partner_wins else 0
            elif not partner_wins:
                table.passed_over[seat, CHEAPER] |= slots & ~scoring
    if table.lead_size == 1 and not takes_lead and not partner_wins:
        table.passed_over[seat, WINNERS] |= winning_slots(table, play.one & suit_slots(table, table.lead_suit) != 0)


@rule
def make_room(latest: np.ndarray, suit: int) -> None:
    """Move a suit's latest leads one back, for a new one."""
    for back in range(LATEST_LEADS - 1, -1, -1):
        for seat in range(4):
            latest[back, seat, suit] = latest[back - 1, seat, suit] if back else 0


@rule
def winning_slots(table: Table, follows_suit: bool) -> int:
    """The single cards that would have taken the trick."""
    step = table.winning_strength - 1
    if follows_suit:
        return above(table, table.lead_suit, step) if step < RUFF else 0
    return above(table, TRUMPS, max(-1, step - RUFF))
