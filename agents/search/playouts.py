"""What some moves lead to, when a policy plays on from them in guessed worlds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...env.deals import Deals
from ...env.names import Move
from ...env.sights import take
from ...env.terms import DRAWN, PLAY
from ...env.worlds.sampling import Basis, NoWorld, card_counts, draw_worlds, limits_of
from ..evaluators.base import MASKED, SHOWN_TRUST, Evaluator
from .budgets import Budget, budgets_for
from .worth import WORTH, at_end, expected, may_hook, side_of

WORLDS = 128
LAST_CARDS = 2  # a hand this small is played to the end, which costs about as much as an estimate
MIN_BELIEF = 1e-3  # so that no possible world is ruled out
PATIENCE = 2000  # tries for a first world that fits the history, before less of the history is asked for
CHUNK = 2048  # playouts at a time, so that their deals stay in the processor's cache


def guess_worlds(sight: np.ndarray, count: int, network: Evaluator | None = None, *seed: int) -> np.ndarray:
    """An array of `WORLD`, weighted by the network's belief if it has one.

    The worlds follow from the seed and the position alone, so a position is judged alike whenever it comes up.
    """
    table, weights = sight[0]["table"], None
    rng = np.random.default_rng([*seed, *sight["hand"][0], *table["played"].flat])
    if network and "belief" in network.heads and not table["forgotten"].any():
        weights = network("belief", *network.encoding.observe(sight))[0].astype(np.float64)
        # A belief is the mean of two copies. Where one was shown, the draw needs the chance of the other.
        known = card_counts(table["known"][(sight["seat"] + [1, 2, 3]) % 4])
        twins = (known == 1) & (card_counts(limits_of(sight)["unseen"]) == 2)
        weights[:3] = np.where(twins & ("cards" in network.encoding.groups), 2 * weights[:3] - SHOWN_TRUST, weights[:3])
        weights = np.nan_to_num(weights).clip(MIN_BELIEF, 1)
    # A partial view may tell of played cards and of voids that its history lacks. Then the history cannot be the guide.
    has_all_plays = card_counts(table["played"]).sum() == table["play_ends"].max()
    ruled_out = ~limits_of(sight, Basis.VOIDS)["most"][:, :4]
    for basis in [Basis.HISTORY, Basis.VOIDS] if has_all_plays else [Basis.VOIDS]:
        with suppress(NoWorld):
            worlds = draw_worlds(sight, count, rng, weights, basis, PATIENCE)
            if not (worlds["hands"] & ruled_out).any():
                return worlds
    return draw_worlds(sight, count, rng, weights, Basis.SIZES)


class Position:
    """An array of one sight, its guessed worlds, and what each move has led to in them so far."""

    def __init__(self, sight: np.ndarray, budget: Budget, network: Evaluator, worlds: int, *seed: int) -> None:
        self.sight, self.budget, self.worlds = sight, budget, (worlds + 1) // 2 if budget.by_policy else worlds
        self.results: dict[Move, np.ndarray] = defaultdict(lambda: np.empty((0, 6)))
        self._network, self._seed = network, seed

    @cached_property
    def deals(self) -> Deals:
        """A deal in each world. Most positions that have only one move to try never need them."""
        return Deals.in_worlds(self.sight, guess_worlds(self.sight, self.worlds, self._network, *self._seed))


def positions_at(sights: np.ndarray, network: Evaluator, worlds: int = WORLDS, *seed: int) -> list[Position]:
    budgets = budgets_for(sights, worlds)
    return [Position(*each, network, worlds, *seed) for each in zip(sights[:, None], budgets, strict=True)]


class Request(NamedTuple):
    """Asks for a playout of each move in a position's first so many worlds. The default is all of them."""

    position: Position
    moves: Sequence[Move]
    worlds: int = 0


def after_moves(sight: np.ndarray, moves: Sequence[Move], worlds: np.ndarray) -> Deals:
    """A deal for each move in each world. The first move's deals come first."""
    deals = Deals.in_worlds(sight, worlds).copy(np.tile(np.arange(len(worlds)), len(moves)))
    deals.force(np.arange(len(deals)), np.repeat(moves, len(worlds), axis=0))
    return deals


def play_out(network: Evaluator, requests: Sequence[Request]) -> list[np.ndarray]:
    """Run, in batches, those playouts of the requests that their positions do not have yet.

    Returns:
        `[moves, worlds, 6]` for each request: a value estimate for the sight's seat, and then the playout's stats.
        These are whether the team took this trick, its net points at the last horizon, and whether it took the last
        trick. Who took a trick that the playout did not reach is NaN.
    """
    requests = [each._replace(worlds=each.worlds or each.position.worlds) for each in requests]
    for budget, chunk in _missing(requests):
        sizes = [len(rows) for *_, rows in chunk]
        deals = Deals.joined([position.deals.copy(rows) for position, _, rows in chunk])
        found = _results(network, budget, deals, np.repeat([move for _, move, _ in chunk], sizes, axis=0))
        for (position, move, _), part in zip(chunk, np.split(found, np.cumsum(sizes[:-1])), strict=True):
            position.results[move] = np.concatenate([position.results[move], part])
    return [np.array([position.results[move][:worlds] for move in moves]) for position, moves, worlds in requests]


def _missing(requests: Sequence[Request]) -> Iterator[tuple[Budget, list[tuple[Position, Move, np.ndarray]]]]:
    """The playouts that are still to run, in chunks that have one budget."""
    chunks, counts = defaultdict(list), defaultdict[Budget, int](int)
    for position, moves, worlds in requests:
        for move in moves:
            for start in range(len(position.results[move]), worlds, CHUNK):
                rows, budget = np.arange(start, min(worlds, start + CHUNK)), position.budget
                chunks[budget, counts[budget] // CHUNK].append((position, move, rows))
                counts[budget] += len(rows)
    return ((budget, chunk) for (budget, _), chunk in chunks.items())


def _results(network: Evaluator, budget: Budget, deals: Deals, moves: np.ndarray) -> np.ndarray:
    table, rows = deals.table, np.arange(len(deals))
    player = network if budget.by_policy else network.playout or network
    seats, tricks = deals.now["seat"].copy(), table["plays"].astype(int) // 4
    # No network predicts a jack hook, so an endgame in which one matters is played to its end. Earlier in the deal,
    # that would add too much noise.
    hooks = budget.is_endgame & may_hook(table)
    deals.force(rows, moves)
    estimates = np.zeros((len(deals), 3))
    for horizon in budget.horizons:
        play_on(player, deals, 4 * (tricks + horizon))
        estimates += valued(network, deals.records, seats) / len(budget.horizons)
    net_points = -side_of(table, seats) * table["points"]
    if hooks.any():
        play_on(player, deals, DRAWN * hooks)
        estimates[:, WORTH] += hooks * (at_end(table, seats, with_hook=True) - at_end(table, seats))[:, WORTH]

    after = 4 * tricks + 4  # the number of the play that leads the next trick
    taker = np.where(table["plays"] > after, table["play_seats"][rows, after % DRAWN], table["winner"])
    took_this = np.where(table["plays"] >= after, (taker - seats) % 2 == 0, np.nan)
    took_last = np.where(deals.over, (table["winner"] - seats) % 2 == 0, np.nan)
    return np.column_stack([estimates, took_this, net_points, took_last])


def play_on(network: Evaluator, deals: Deals, plays: np.ndarray) -> None:
    """Play until each deal has had so many plays, or is over. Its `LAST_CARDS` are always played.

    Every seat takes the network's likeliest action, from its own sight.
    """
    phase, made, hands = deals.table["phase"], deals.table["plays"], deals.now["hand"]
    rows = np.arange(len(deals))
    while True:
        is_ending = (phase[rows] == PLAY) & (np.bitwise_count(hands[rows]).sum(axis=1) <= LAST_CARDS)
        if not len(rows := rows[is_ending | ((phase[rows] <= PLAY) & (made[rows] < plays[rows]))]):
            return
        observations, masks = network.encoding.observe(deals.sights(rows))
        logits = np.fmax(network("logits", observations, masks), MASKED)
        deals.act(rows, np.where(masks, logits, -np.inf).argmax(axis=1))


def valued(network: Evaluator, deals: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """The seats' value estimates in an array of `DEAL`: the result where there is one, and else the prediction."""
    estimates = at_end(deals["now"]["table"], seats)
    if len(going := np.flatnonzero(deals["now"]["table"]["phase"] <= PLAY)):
        deals, seats = take(deals, going), seats[going]
        # The prediction is for the seat to act. If that is an opponent, the scores are mirrored.
        is_opponent, chances = (deals["now"]["seat"] - seats)[:, None] % 2, network.predicted_outcome(deals)
        estimates[going] = expected(deals["now"]["table"], np.where(is_opponent, chances[:, ::-1], chances), seats)
    return estimates
