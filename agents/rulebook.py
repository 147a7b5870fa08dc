"""What the rules say of a view, for people who write bots."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ..env.names import Move, Slots
from ..env.rules import rank_name
from ..env.sights import pick, take
from ..env.terms import BURY, DONE, KITTY, PLAY, RANK_NAMES, TRUMP_NAMES
from ..env.views.facts import Facts
from ..env.views.fields import field
from ..env.views.offer import Offer
from ..env.views.reader import sight_of
from ..errors import unknown


def check_move(view: Mapping[str, Any], cards: Sequence[str]) -> None:
    """Raise `IllegalMove`, with the reason, unless the cards are a legal answer to the view."""
    sight = sight_of(view)
    Offer.in_view(view, sight).checked(sight, cards)


def legal_moves(view: Mapping[str, Any]) -> Iterator[list[str]]:
    """Every legal answer to the view, once each, low cards first. A pass is `[]`. A host's `legal` comes first.

    Moves are made as they are asked for, since burying or following a throw can have millions.
    """
    sight = sight_of(view)
    offer, names = Offer.in_view(view, sight), Slots(sight[0]["table"]).names
    ours = () if offer.is_whole else (move for move in every_move(sight) if move not in offer.listed)
    return map(names, chain(offer.listed, ours))


def is_trump(view: Mapping[str, Any], card: str) -> bool:
    """Before any bid, only the level cards and the jokers are."""
    return _slots(view).suit_of(card) == "T"


def sort_cards(view: Mapping[str, Any], cards: Sequence[str]) -> list[str]:
    """As a screen shows a hand: the trumps and then each side suit, from high to low."""
    slots = _slots(view)
    return slots.names(slots.pack(cards))[::-1]


def trick_winner(view: Mapping[str, Any], cards: Sequence[str] | None = None) -> int | None:
    """The seat that is winning this trick, or None before its lead. With `cards`, once a follower has played those."""
    sight = sight_of(view)
    if not sight["table"]["plays"][0] % 4:
        return None
    if cards is not None and Facts(sight, Offer.in_view(view, sight).checked(sight, cards)).takes_lead:
        return int(sight["seat"][0])
    return int(sight["table"]["winner"][0])


def _slots(view: Mapping[str, Any]) -> Slots:
    """Not through `sight_of`, since a bot asks this of card after card."""
    level = RANK_NAMES.index(rank_name(field(view, "level"), "level"))
    if (trump := view.get("trump") or "NT") not in TRUMP_NAMES:
        raise unknown("trump", trump, TRUMP_NAMES)
    table: Any = {"level": level, "trump": TRUMP_NAMES.index(trump)}
    return Slots(table)


def every_move(sight: np.ndarray) -> Iterator[Move]:
    table = sight[0]["table"]
    following = table["phase"] == PLAY and table["plays"] % 4
    size = KITTY if table["phase"] == BURY else int(table["lead_size"]) if following else 0
    return _completions(sight, 0, size)


def _completions(sight: np.ndarray, lowest: int, missing: int) -> Iterator[Move]:
    """The moves that add no card below slot `lowest` to those picked. At least `missing` cards must be added."""
    now = sight[0]
    allowed, paired = int(now["allowed"]), int(now["hand"][1]) & ~int(now["picked"][0])
    if allowed >> DONE:
        yield int(now["picked"][0]), int(now["picked"][1])
    cards = allowed & ((1 << DONE) - (1 << lowest))
    slots = [slot for slot in range(lowest, cards.bit_length()) if cards >> slot & 1]
    # Adding a card skips those below it for good, so enough must be left from it up.
    slots = [slot for slot in slots if (cards >> slot).bit_count() + ((cards & paired) >> slot).bit_count() >= missing]
    if slots:
        longer = take(sight, np.zeros(len(slots), np.int64))
        pick(longer, slots)
        for index, slot in enumerate(slots):
            yield from _completions(longer[index : index + 1], slot, missing - 1)
