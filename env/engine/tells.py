"""What the order of play suggests about a hand. None of it is certain, and no rule depends on it."""

from .bits import Cards, lowest
from .cards import FIVES, TENS, TRUMPS, above, step_of, suit_of, suit_slots, top_step
from .jit import rule
from .shapes import RUFF
from .state import CHEAPER, POINTS, WINNERS, Table


@rule
def note_tells(table: Table, seat: int, play: Cards, takes_lead: bool) -> None:
    """Called once the lead is noted, and before the play can change the trick's winner."""
    trick, scoring = table.plays // 4 + 1, FIVES[table.level] | TENS[table.level]
    partner_wins = table.winner == (seat + 2) % 4
    left = play.one
    while left:
        suit = suit_of(table, lowest(left))
        slots = suit_slots(table, suit)
        cards, left = left & slots, left & ~slots
        table.last_step[seat, suit] = top_step(table, cards) + 1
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
def winning_slots(table: Table, follows_suit: bool) -> int:
    """The single cards that would have taken the trick."""
    step = table.winning_strength - 1
    if follows_suit:
        return above(table, table.lead_suit, step) if step < RUFF else 0
    return above(table, TRUMPS, max(-1, step - RUFF))
