"""Draws worlds for a sight.

It deals the unseen cards within the limits that hold card by card, and then rejects the worlds that the rest of the
history rules out.
"""

from enum import Enum
from itertools import product

import numpy as np

from ...errors import InputError
from ..engine.cards import CARD_AT, SLOTS
from ..engine.queries import slots_of_suit
from ..engine.state import CARDS, DRAWN, INT, KITTY, MAX_BIDS, SEATS_CARDS
from ..sights import bit_rows, is_drawing, take
from .counting import Ways
from .evidence import KITTY_ROW, LIMITS, check_worlds, read_limits, throw_stoppers
from .forgetting import kitty_among, lacks_plays, staying_weights

# Before the first burial, `kitty` takes in the cards not yet drawn, and `deck` has their order. Else `deck` is all 0.
WORLD = np.dtype([("hands", *SEATS_CARDS), ("kitty", *CARDS), ("deck", np.uint8, (DRAWN + KITTY,))])
ROUND = 4096  # the most attempts at a time, for each case
RARE = 20  # attempts for each world, beyond which the causes of failed throws are put in on purpose
MAX_CASES = 256
PATIENCE, MOST_FOR_EACH = 100_000, 1000  # it gives up after so many attempts, and more for each world found
MAX_STOPPERS = 3 * 4 * 16  # seats, equal level cards and steps


class Basis(Enum):
    """What worlds must agree with. Under a host's own rules, there may be no world that fits the whole history."""

    HISTORY, VOIDS, SIZES = range(3)


class NoWorld(InputError):
    """No hidden hands fit a view, or too few to find."""


def draw_worlds(
    sight: np.ndarray,
    count: int,
    rng: np.random.Generator,
    weights: np.ndarray | None = None,
    basis: Basis = Basis.HISTORY,
    patience: int = PATIENCE,
) -> np.ndarray:
    """An array of `WORLD` for an array of one sight. `weights` is `[4, 54]`, as a belief is."""
    if basis == Basis.HISTORY and lacks_plays(sight[0]["table"]):
        basis = Basis.VOIDS
    if has_forgotten := sight["table"]["forgotten"].any():
        weights = staying_weights(sight[0]["table"]) if weights is None else weights
    limits, by_seat = limits_of(sight, basis), np.ones((5, SLOTS))
    if weights is not None:
        by_seat[[*((sight["seat"][0] + np.arange(1, 4)) % 4), KITTY_ROW]] = weights
    cases, found, attempts, held = _Cases([limits], by_seat), [], 0, 0
    while held < count:
        if attempts > patience + MOST_FOR_EACH * held:
            raise NoWorld(f"only {held} of {attempts:,} tries fit the view's tractors and throws; check its plays")
        if not cases.split and attempts > RARE * (held + 10):
            cases = _Cases(_with_stoppers(sight, limits), by_seat, split=True)
        wanted = min(ROUND * len(cases.limits), 8 + (count - held) * (attempts + 1) * 9 // (held + 1) // 8, patience)
        places = cases.draw(wanted, rng)
        places[:, sight["seat"][0]] = sight["hand"][0]
        places[:, KITTY_ROW, 1] |= places[:, KITTY_ROW, 0] & sight["buried"][0, 0]
        places[:, KITTY_ROW] |= sight["buried"][0]
        found.append(places[are_possible(sight, places)] if basis == Basis.HISTORY else places)
        attempts, held = attempts + wanted, held + len(found[-1])
    worlds = _worlds(sight[0]["table"], np.concatenate(found)[:count], rng)
    if has_forgotten:
        worlds["kitty"] = [kitty_among(rest, sight["buried"][0], rng) for rest in worlds["kitty"]]
    return worlds


def limits_of(sight: np.ndarray, basis: Basis = Basis.SIZES) -> np.ndarray:
    limits = np.zeros(1, LIMITS)
    read_limits(sight, limits, basis == Basis.HISTORY)
    if basis != Basis.SIZES:  # a partial view may state voids that its history does not show
        for seat, suit in np.argwhere(sight["table"]["void"][0]).tolist():
            limits["most"][0, seat] &= ~slots_of_suit(sight, suit)
    return limits


def are_possible(sight: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Whether each `[5, 2]` of hands and kitty fits the history."""
    possible = np.empty(len(places), np.bool_)
    check_worlds(take(sight, np.zeros(1, INT)), places, possible, places[:, :4].copy(), np.empty((MAX_BIDS, 2), INT))
    return possible


def card_counts(fields: np.ndarray) -> np.ndarray:
    """The copies in each slot, `[..., 54]`, of `CARDS` fields."""
    return bit_rows(fields)[..., :SLOTS].sum(axis=-2)


class _Cases:
    """Draws worlds that meet at least one of several limits.

    A world is kept only when it was drawn for the first limits that it meets, so overlaps do not count twice.
    """

    def __init__(self, limits: list[np.ndarray], weights: np.ndarray, split: bool = False) -> None:
        self.limits, self.weights, self.split = limits, weights, split
        self._only = Ways(limits[0], weights) if len(limits) == 1 else None
        totals = np.array([(self._only or Ways(each, weights)).log_total for each in limits])
        if not np.isfinite(totals).any():
            cure = "check its plays and bids" if weights.all() else "check its plays, or use fewer weights of 0"
            raise NoWorld(f"no hidden hands fit the view; {cure}")
        self._odds = np.exp(totals - totals.max())

    def draw(self, attempts: int, rng: np.random.Generator) -> np.ndarray:
        if self._only:
            return self._only.draw(attempts, rng)
        drawn = []
        for case, count in enumerate(rng.multinomial(attempts, self._odds / self._odds.sum())):
            if count:
                places = Ways(self.limits[case], self.weights).draw(count, rng)
                for earlier in self.limits[:case]:
                    places = places[(earlier["least"] & ~places).any(axis=(1, 2))]
                drawn.append(places)
        return rng.permutation(np.concatenate(drawn))


def _with_stoppers(sight: np.ndarray, limits: np.ndarray) -> list[np.ndarray]:
    """The limits, once for each way in which the failed throws could have been stopped; the rarest causes first."""
    causes = []
    for trick in np.flatnonzero(sight["table"]["failed_throws"][0, :, 0]).tolist():
        rows = np.zeros((MAX_STOPPERS, 3), INT)
        rows = np.unique(rows[: throw_stoppers(sight, trick, rows)], axis=0)
        if len(rows):
            allowed = limits["most"][0, rows[:, 0]] & limits["unseen"]
            causes.append(rows[~(rows[:, 1:] & ~allowed).any(axis=1)])
    causes.sort(key=lambda rows: (0.25 ** card_counts(rows[:, 1:]).sum(axis=1)).sum())
    while np.prod([float(len(rows)) for rows in causes]) > MAX_CASES:
        causes.pop()
    cases = []
    for chosen in product(*causes):
        cases.append(case := limits.copy())
        for seat, *cards in chosen:
            case["least"][0, seat] |= cards
    return cases


def _worlds(table: np.void, places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    worlds = np.zeros(len(places), WORLD)
    worlds["hands"], worlds["kitty"] = places[:, :4], places[:, KITTY_ROW]
    if is_drawing(table):
        cards = np.tile(CARD_AT[table["level"], table["trump"]], len(places))
        left = np.repeat(cards, card_counts(places[:, KITTY_ROW]).ravel()).reshape(len(places), -1)
        worlds["deck"][:, table["dealt"] :] = rng.permuted(left, axis=1)
    return worlds
