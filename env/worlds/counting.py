"""Deals out the unseen cards within some `LIMITS`, each way as often as its weight says.

It counts the ways to finish from every card and every amount of room left, and then draws card by card. The two
copies of a card are told apart, as they are in a shuffle.
"""

from itertools import combinations_with_replacement

import numpy as np

from ..engine.bits import copies, load, plus_card, store
from ..engine.cards import SLOTS
from ..engine.jit import kernel
from ..engine.memory import stack_integers

NOWHERE = 5  # for the second copy of a card that has only one unseen
PLACINGS = np.array([*combinations_with_replacement(range(5), 2), *((place, NOWHERE) for place in range(5))])
MARGIN = 2  # rows of zeros, which stand for less than no room


class Ways:
    """The weighted number of ways to deal the unseen cards. A *placing* says where one card's copies go.

    Args:
        limits: An array of one `LIMITS`.
        weights: `float64[5, 54]`, by place and slot.
    """

    def __init__(self, limits: np.ndarray, weights: np.ndarray) -> None:
        sizes = limits["sizes"][0]
        # The seat's own place is always empty, and the largest place takes the rest. So only three are counted.
        counted = np.argsort(sizes, kind="stable")[1:4]
        lengths = sizes[counted] + 1 + MARGIN
        strides = np.zeros(6, np.int64)
        strides[counted] = lengths[1] * lengths[2], lengths[2], 1
        slots = np.flatnonzero(limits["unseen"][0, 0] >> np.arange(SLOTS) & 1)
        by_placing = np.zeros((len(slots), len(PLACINGS)))  # each unseen card's weights
        shifts = strides[PLACINGS].sum(axis=1)  # how far back in a row of `ways` each placing leads
        ways = np.zeros((len(slots) + 1, lengths.prod()))  # by card, and by the room left in the counted places
        _weigh(limits, slots, weights, by_placing)
        self.log_total = _count(by_placing, shifts, lengths, ways)
        self._arrays = slots, by_placing, shifts, ways

    def draw(self, attempts: int, rng: np.random.Generator) -> np.ndarray:
        """Random ways to deal, as `int64[attempts, 5, 2]`: the cards in each place."""
        slots, *_, ways = self._arrays
        places, rooms = np.zeros((attempts, 6, 2), np.int64), np.full(attempts, ways.shape[1] - 1)
        _draw(*self._arrays, rng.random((attempts, len(slots))), places, rooms, np.empty(len(PLACINGS)))
        return places[:, :5].copy()


@kernel
def _weigh(all_limits: np.ndarray, slots: np.ndarray, weights: np.ndarray, by_placing: np.ndarray) -> None:
    limits = all_limits[0]
    for card in range(len(slots)):
        slot = slots[card]
        for placing in range(len(PLACINGS)):
            first, second = PLACINGS[placing, 0], PLACINGS[placing, 1]
            fits = copies(load(limits.unseen), slot) == 1 + (second != NOWHERE)
            for place in range(5):
                held = int(first == place) + int(second == place)
                fits &= copies(load(limits.least[place]), slot) <= held <= copies(load(limits.most[place]), slot)
                fits &= held <= limits.sizes[place]
            for seat in range(4):
                within_reach = (limits.reach[seat] >> first & 1) + (limits.reach[seat] >> second & 1)
                fits &= within_reach >= copies(load(limits.maybe_buried[seat]), slot)
            if fits:
                twin = 1.0 if second == NOWHERE else weights[second, slot] * (1 + (first != second))
                by_placing[card, placing] = weights[first, slot] * twin


@kernel
def _count(weights: np.ndarray, shifts: np.ndarray, lengths: np.ndarray, ways: np.ndarray) -> float:
    """Fill `ways`, each row scaled to sum to 1, and give the logarithm of the total."""
    plane, log_scale = lengths[1] * lengths[2], 0.0
    start = MARGIN * (plane + lengths[2] + 1)
    ways[-1, start] = 1
    for card in range(len(weights) - 1, -1, -1):
        here, ahead, total = ways[card, start:], ways[card + 1], 0.0
        for placing in range(len(shifts)):
            weight, source = weights[card, placing], ahead[start - shifts[placing] :]
            if weight:
                for cell in range(len(here)):
                    here[cell] += weight * source[cell]
        for line in range(len(ahead) // lengths[2]):
            cells = ways[card, line * lengths[2] : (line + 1) * lengths[2]]
            for cell in range(len(cells) if line % lengths[1] < MARGIN else MARGIN):
                cells[cell] = 0
            for cell in range(len(cells)):
                total += cells[cell]
        if not total:
            return -np.inf
        for cell in range(len(here)):
            here[cell] *= 1 / total
        log_scale += np.log(total)
    return log_scale + np.log(ways[0, -1])


@kernel
def _draw(
    slots: np.ndarray,
    weights: np.ndarray,
    shifts: np.ndarray,
    ways: np.ndarray,
    uniforms: np.ndarray,
    places: np.ndarray,
    rooms: np.ndarray,
    sums: np.ndarray,
) -> None:
    possible = stack_integers()
    for card in range(len(slots)):
        options = 0
        for placing in range(len(shifts)):
            possible[options] = placing
            options += weights[card, placing] > 0
        for world in range(len(uniforms)):
            total, chosen = 0.0, 0
            for option in range(options):
                total += weights[card, possible[option]] * ways[card + 1, rooms[world] - shifts[possible[option]]]
                sums[option] = total
            for option in range(options - 1):
                chosen += sums[option] <= uniforms[world, card] * total and sums[option] < total
            rooms[world] -= shifts[possible[chosen]]
            for copy in range(2):
                field = places[world, PLACINGS[possible[chosen], copy]]
                store(field, plus_card(load(field), slots[card]))
