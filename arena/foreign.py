"""Makes up the deck of a record from elsewhere that has none."""

from collections import Counter
from collections.abc import Sequence

from ..env.terms import HAND, KITTY, TRUMP_NAMES
from ..errors import InputError
from .moves import Move


def deck_for(moves: Sequence[Move], first: int, dealer: int, flips: bool, trump: object) -> list[str]:
    """A deck under which the moves are legal. Each seat draws the cards of its bids first.

    `flips` says that the rules turn up a card of the kitty when nobody bids. That card must then give `trump`.
    """
    hands, shown = ([Counter[str]() for _ in range(4)] for _ in range(2))
    # A seat was dealt what it played and buried, less what it took from another seat's burial.
    burier, buried = dealer, list[str]()
    for move in moves:
        if move.phase == "play":
            hands[move.seat].update(move.led or move.cards)
        elif move.phase == "bury":
            hands[burier].subtract(buried)
            hands[burier].update(buried := move.cards)
        elif buried:
            burier = move.seat
        else:
            shown[move.seat] |= Counter(move.cards)
    drawn = [[*(bid & hand).elements(), *(hand - bid).elements()] for hand, bid in zip(hands, shown, strict=True)]
    if [len(cards) for cards in drawn] != [HAND + KITTY * (seat == dealer) for seat in range(4)]:
        raise InputError('the deal has no "deck", and its plays and burials do not add up to one; add what is missing')
    if flips and not any(shown):
        if trump not in TRUMP_NAMES:
            raise InputError('the deal has no "deck" and no bid, so it needs its "trump"')
        dealers = drawn[dealer]
        for card in [card for card in dealers if (card in ("LJ", "BJ") if trump == "NT" else card[0] == trump)][:1]:
            dealers.remove(card)
            dealers.insert(HAND, card)
    return [drawn[(first + turn) % 4][place] for place in range(HAND) for turn in range(4)] + drawn[dealer][HAND:]
