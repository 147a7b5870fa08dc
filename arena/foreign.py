"""Makes up what a record from elsewhere leaves out, as far as a replay needs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..env.terms import HAND, KITTY
from ..errors import InputError


def deck_for(
    plays: Sequence[list[str]],
    shown: Sequence[list[str]],
    burials: Sequence[tuple[int, list[str]]],
    first: int,
    flipped: str | None,
) -> list[str]:
    """A deck that gives each seat what it played, with what it had `shown` in bids on top. `flipped` is a trump."""
    if any(len(cards) != HAND for cards in plays):
        raise InputError('the deal has no "deck", and its plays do not give each seat 25 cards; add one or the other')
    hands = [Counter(cards) for cards in plays]
    for index, (seat, buried) in reversed(list(enumerate(burials))):
        hands[seat] += Counter(buried)
        hands[seat] -= Counter(burials[index - 1][1] if index else ())
    ordered = [
        [*(own := Counter(cards) & hand).elements(), *(hand - own).elements()]
        for hand, cards in zip(hands, shown, strict=True)
    ]
    dealers = ordered[burials[0][0]]
    for card in [card for card in dealers if (card in ("LJ", "BJ") if flipped == "NT" else card[0] == flipped)][:1]:
        dealers.remove(card)
        dealers.insert(HAND, card)
    kitty, dealers[HAND:] = dealers[HAND:], []
    if len(kitty) != KITTY or any(len(cards) != HAND for cards in ordered):
        raise InputError('the deal has no "deck", and its plays and burials do not add up to one')
    return [ordered[(first + turn) % 4][place] for place in range(HAND) for turn in range(4)] + kitty
