"""Where shown and buried cards can have gone, as the kitty passed from one burier to the next."""

import numpy as np

from ..engine.bits import Cards, copies, either, load, lowest, minus, plus, plus_card, size, store
from ..engine.jit import kernel, rule
from ..engine.state import KITTY, Sight
from ..engine.table import burial_seat, kitties_taken, last_burial, shown_before


@rule
def fits_burials(sight: Sight, slot: int, way: int, hands: np.ndarray, in_kitty: int) -> bool:
    """Whether one card's path through the burials fits what was shown, and where the card ended.

    Digit n of `way`, in base 3, is the card's copies in burial n. The check goes back from the last burial. Byte n of
    `held` is seat n's copies plus 8, so that it cannot go below zero.
    """
    table, held, fits = sight.table, 0, True
    for seat in range(4):
        held += (8 + copies(load(hands[seat]), slot) + copies(load(table.played[seat]), slot)) << 8 * seat
    for burial in range(table.reburials, -1, -1):
        if burial < kitties_taken(table):
            if sight.handed_on[0] and burial == last_burial(table, sight.seat):
                fits &= in_kitty == copies(load(sight.handed_on), slot)
            taken = way // 3 ** (burial - 1) % 3 if burial else 0
            held, in_kitty = held + (in_kitty - taken << 8 * burial_seat(table, burial)), taken
        for seat in range(4):
            if seat != sight.seat or table.reburials:  # its own bids tell a seat nothing unless the kitty moved
                fits &= (held >> 8 * seat & 255) - 8 >= copies(shown_before(table, burial, seat), slot)
    return fits


@rule
def trace_kitty(sight: Sight, hands: np.ndarray, kitty: Cards, passed: np.ndarray) -> bool:
    """Whether all that was shown or handed on can have ended in these hands and this kitty.

    It sets `passed` to the cards that each burial before the last must have held.
    """
    table, followed = sight.table, sight.handed_on[0]
    for burial in range(table.reburials + 1):
        store(passed[burial], Cards(0, 0))
        for seat in range(4):
            followed |= shown_before(table, burial, seat).one
    while followed:
        slot = lowest(followed)
        followed &= followed - 1
        once, twice, ways = -1, -1, 0  # bits for the burials that hold it in every way
        for way in range(3**table.reburials):
            if fits_burials(sight, slot, way, hands, copies(kitty, slot)):
                ways += 1
                for burial in range(table.reburials):
                    once &= ~((way // 3**burial % 3 < 1) << burial)
                    twice &= ~((way // 3**burial % 3 < 2) << burial)
        if not ways:
            return False
        for burial in range(table.reburials):
            passed[burial, 0] |= (once >> burial & 1) << slot
            passed[burial, 1] |= (twice >> burial & 1) << slot
            if size(load(passed[burial])) > KITTY:
                return False
    return True


@kernel
def guess_burials(deals: np.ndarray) -> None:
    """In deals that go on from a sight, give the other earlier buriers eight cards that they could have handed on."""
    for deal in deals:
        table, kitty = deal.now.table, load(deal.buried)
        trace_kitty(deal.now, deal.hands, kitty, deal.handed_on)
        last = burial_seat(table, table.reburials)
        further = either(kitty, plus(load(deal.hands[last]), load(table.played[last])))
        for burial in range(table.reburials):
            cards = load(deal.handed_on[burial])
            while size(cards) < KITTY:
                cards = plus_card(cards, lowest(minus(kitty, cards).one or minus(further, cards).one))
            is_own = burial_seat(table, burial) == deal.now.seat and deal.now.handed_on[0] != 0
            store(deal.handed_on[burial], load(deal.now.handed_on) if is_own else cards)
