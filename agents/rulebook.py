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
    """Check that some cards are a legal answer to a view.

    Args:
        view: All that the seat knows, as in docs/reference/protocol.md.
        cards: The names of a whole move's cards. A pass is `[]`.

    Raises:
        IllegalMove: The move is not legal. The message gives the reason.
        InputError: The view is malformed or impossible.
    """
    sight = sight_of(view)
    Offer.in_view(view, sight).checked(sight, cards)


def legal_moves(view: Mapping[str, Any]) -> Iterator[list[str]]:
    """List every legal answer to a view.

    Moves are made as they are asked for, since burying or following a throw can have millions.

    Args:
        view: All that the seat knows, as in docs/reference/protocol.md.

    Returns:
        An iterator with each move once, low cards first. A pass is `[]`. The moves of a host's `legal` come first.

    Raises:
        InputError: The view is malformed or impossible.
    """
    sight = sight_of(view)
    offer, names = Offer.in_view(view, sight), Slots(sight[0]["table"]).names
    ours = () if offer.is_complete else (move for move in every_move(sight) if move not in offer.listed)
    return map(names, chain(offer.listed, ours))


def is_trump(view: Mapping[str, Any], card: str) -> bool:
    """Say whether a card is a trump. Before any bid, only the level cards and the jokers are.

    Args:
        view: A view. Only its `level` and `trump` are read.
        card: The card's name.

    Returns:
        True for a trump.
    """
    return _slots(view).suit_of(card) == "T"


def sort_cards(view: Mapping[str, Any], cards: Sequence[str]) -> list[str]:
    """Sort cards as a screen shows a hand.

    Args:
        view: A view. Only its `level` and `trump` are read.
        cards: The cards' names.

    Returns:
        A new list, with the trumps and then each side suit, from high to low.
    """
    slots = _slots(view)
    return slots.names(slots.pack(cards))[::-1]


def trick_winner(view: Mapping[str, Any], cards: Sequence[str] | None = None) -> int | None:
    """Find the seat that is winning this trick.

    Args:
        view: All that the seat knows, as in docs/reference/protocol.md.
        cards: A play with which the seat would follow. By default only the plays so far count.

    Returns:
        The seat, or None before the trick's lead.

    Raises:
        IllegalMove: `cards` is not a legal play.
    """
    sight = sight_of(view)
    if not sight["table"]["plays"][0] % 4:
        return None
    if cards is not None and Facts(sight, Offer.in_view(view, sight).checked(sight, cards)).takes_lead:
        return int(sight["seat"][0])
    return int(sight["table"]["winner"][0])


def _slots(view: Mapping[str, Any]) -> Slots:
    """The view's slots. `sight_of` would be too slow here, since a bot asks about card after card."""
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
