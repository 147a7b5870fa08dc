"""Worlds in card names, for users."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError, quoted
from ..engine.cards import CARD_AT, CARD_NAMES, SLOTS
from ..engine.state import KITTY
from ..names import Slots, card_indices, generator, whole_number
from ..sights import is_drawing
from ..views.reader import sight_of
from .evidence import KITTY_ROW
from .forgetting import lacks_plays
from .sampling import WORLD, are_possible, card_counts, draw_worlds, limits_of

MAX_WORLDS = 1_000_000
NAMES = np.array(CARD_NAMES, object)


class World(NamedTuple):
    """One way in which the cards that have not been played may lie.

    Attributes:
        hands: Each seat's cards, the viewer's own included.
        kitty: The kitty's cards. It is empty while a seat holds them.
        undrawn: The cards still to be drawn, in order. It is empty after the bidding.
    """

    hands: list[list[str]]
    kitty: list[str]
    undrawn: list[str]


def sample_hands(
    view: Mapping[str, Any], n: int = 1, seed: int | None = None, weights: ArrayLike | None = None
) -> list[World]:
    """Draw worlds in which the deal would have given this view, each as likely as a fair shuffle makes it.

    Args:
        view: What one seat sees, as in docs/reference/protocol.md.
        n: How many worlds to draw, up to 1,000,000. The default is 1.
        seed: Makes the result repeatable. The default is None.
        weights: `weights[place, action]`, 4 × 54, multiplies a world's chance for each copy of a card that lies in a
            place: with the next seat, the partner, the seat before, or in the kitty or undrawn. A policy's `belief`
            has this layout. The default, None, weighs all alike.

    Returns:
        A list of `n` worlds.

    Raises:
        ValueError: The view is malformed, or no world fits it.
    """
    sight, n = sight_of(view), whole_number(n, "n", 0, MAX_WORLDS)
    rng, table = generator(seed), sight[0]["table"]
    worlds = draw_worlds(sight, max(1, n), rng, None if weights is None else _checked(weights))
    counts = card_counts(np.concatenate([worlds["hands"], worlds["kitty"][:, None]], axis=1))
    names = np.tile(NAMES[CARD_AT[table["level"], table["trump"]]], 5 * len(worlds))
    cards = np.repeat(names, counts.ravel()).reshape(len(worlds), -1)
    ends = [0, *counts[0].sum(axis=1).cumsum().tolist()]
    undrawn = slice(ends[4], -KITTY if is_drawing(table) else ends[4])
    if is_drawing(table):
        cards[:, ends[4] :] = NAMES[worlds["deck"][:, table["dealt"] :]]
    hands = [slice(*bounds) for bounds in pairwise(ends[:5])]
    return [World([row[hand] for hand in hands], row[undrawn.stop :], row[undrawn]) for row in cards[:n].tolist()]


def _checked(weights: ArrayLike) -> np.ndarray:
    try:
        given = np.array(weights, np.float64)
    except (TypeError, ValueError, OverflowError):
        given = np.zeros(0)
    if given.shape != (4, SLOTS) or not np.isfinite(given).all() or (given < 0).any():
        raise InputError(f"weights must be 4 rows of {SLOTS} numbers from 0 up: a row for each place, as a belief has")
    return given / np.where(given.any(axis=0), given.max(axis=0), 1)


def packed(sight: np.ndarray, worlds: Sequence[World]) -> np.ndarray:
    """Named worlds as an array of `WORLD`. Raises `InputError` unless each one is possible for the sight."""
    if not isinstance(worlds, Sequence) or isinstance(worlds, World) or not 0 < len(worlds) <= MAX_WORLDS:
        raise InputError(f"worlds must be a list of 1 to {MAX_WORLDS:,} worlds, as sample_hands gives it")
    now, table = sight[0], sight[0]["table"]
    if lacks_plays(table):
        raise InputError(
            "a deal cannot go on from a partial view, since later views would lack its plays; give them all"
        )
    slots, places, result = Slots(table), np.zeros((len(worlds), 5, 2), np.int64), np.zeros(len(worlds), WORLD)
    for number, world in enumerate(worlds):
        what = f"world {number}"
        if not isinstance(world, World) or not isinstance(world.hands, Sequence) or len(world.hands) != 4:
            raise InputError(f"{what} is {quoted(world)}; give a World with four hands, as sample_hands does")
        left = card_indices(world.undrawn, what) + card_indices(world.kitty, what)
        places[number] = [slots.pack(cards, what) for cards in (*world.hands, NAMES[left].tolist())]
        if is_drawing(table) and left:
            result["deck"][number, -len(left) :] = left
    limits, hidden = limits_of(sight)[0], card_counts(places)
    hidden[:, now["seat"]] -= card_counts(now["hand"])
    hidden[:, KITTY_ROW] -= card_counts(now["buried"])
    right = (hidden >= 0).all(axis=(1, 2)) & (hidden.sum(axis=2) == limits["sizes"]).all(axis=1)
    right &= (hidden.sum(axis=1) == card_counts(limits["unseen"])).all(axis=1)
    for number in np.flatnonzero(~right).tolist():
        raise InputError(f"world {number} does not have the view's cards and sizes of hands; sample it from this view")
    for number in np.flatnonzero(~are_possible(sight, places)).tolist():
        raise InputError(f"in world {number} the deal could not have gone as the view says; sample it from this view")
    result["hands"], result["kitty"] = places[:, :4], places[:, KITTY_ROW]
    return result
