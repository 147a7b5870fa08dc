"""What some moves lead to, when a policy plays on from them in guessed worlds."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...env.deals import Deals
from ...env.names import Move
from ...env.sights import bit_rows, joined, take
from ...env.terms import BID, BURY, DRAWN, PLAY
from ...env.worlds.sampling import Basis, NoWorld, card_counts, draw_worlds, limits_of
from ..evaluators.base import MASKED, SHOWN_TRUST, Evaluator
from .worth import WORTH, at_end, expected, side_of

ENDGAME_CARDS = 14
LAST_CARDS = 2  # a hand this small is played to the end, which costs about as much as an estimate
MIN_BELIEF = 1e-3  # so that no possible world is ruled out
PATIENCE = 2000  # tries for a first world that fits the history, before less of the history is asked for
MAX_PLAYOUTS = 8192  # in one batch


class SearchBudget(NamedTuple):
    """How much work the search does at a stage of the deal."""

    max_candidates: int
    min_chance: float  # a move is tried only if the policy gives it more
    first_round: int  # the worlds of the first round. Each later round doubles the total
    horizons: Sequence[int]  # a playout's value is the mean of its values after so many tricks, this one included


BUDGETS = {
    # Searching bids gains nothing that can be measured. The critic sees the hands as they will be, so a hint for a bid
    # needs no playing on.
    BID: SearchBudget(1, 0, 0, [0]),
    BURY: SearchBudget(6, 0, 12, [2, 4]),  # there are so many burials that each one's chance is small
    PLAY: SearchBudget(6, 0.01, 12, [2, 4]),
}
# Most of the gain lies here, often in a move that the policy all but rules out and that pays late, in few worlds.
ENDGAME = SearchBudget(16, 1e-7, 32, [2, 4, 6])


def budget_for(sight: np.ndarray) -> SearchBudget:
    phase = sight["table"]["phase"][0]
    return ENDGAME if phase == PLAY and card_counts(sight["hand"]).sum() <= ENDGAME_CARDS else BUDGETS[phase]


class SearchRequest(NamedTuple):
    """Asks for a playout of each move in each world, from an array of one sight."""

    sight: np.ndarray
    moves: Sequence[Move]
    worlds: np.ndarray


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


def after_moves(sight: np.ndarray, moves: Sequence[Move], worlds: np.ndarray) -> Deals:
    """A deal for each move in each world. The first move's deals come first."""
    deals = Deals.in_worlds(take(sight, np.zeros(len(worlds), np.int64)), worlds)
    deals = deals.copy(np.tile(np.arange(len(worlds)), len(moves)))
    deals.force(np.arange(len(deals)), np.repeat(moves, len(worlds), axis=0))
    return deals


def play_out(network: Evaluator, requests: Sequence[SearchRequest], to_last_trick: bool = False) -> list[np.ndarray]:
    """Run the playouts of many requests in one batch. Every seat makes the policy's greedy moves, from its own sight.

    Args:
        network: The policy, with its critic if it has one.
        requests: The playouts that are wanted.
        to_last_trick: Whether to play endgames to their end, to see who takes the last trick. The default is False.

    Returns:
        `[moves, worlds, 6]` for each request: a value estimate for the sight's seat, and then the playout's stats.
        These are whether the team took this trick, its net points at the last horizon, and whether it took the last
        trick. A trick that the playout did not reach counts as not taken.
    """
    sizes = [len(each.moves) * len(each.worlds) for each in requests]
    if sum(sizes) > MAX_PLAYOUTS and (half := max(len(each.worlds) for each in requests) // 2):
        halves = (
            play_out(network, [each._replace(worlds=each.worlds[part]) for each in requests], to_last_trick)
            for part in (slice(half), slice(half, None))
        )
        return list(map(np.hstack, zip(*halves, strict=True)))
    deals, owner = Deals.joined([after_moves(*each) for each in requests]), np.repeat(range(len(sizes)), sizes)
    sights, budgets = joined([each.sight for each in requests]), [budget_for(each.sight) for each in requests]
    seats, tricks, table = sights["seat"][owner], sights["table"]["plays"][owner] // 4, deals.table
    estimates = np.zeros((len(deals), 3))
    for horizon in sorted({horizon for budget in budgets for horizon in budget.horizons}):
        weights = np.array([(horizon in budget.horizons) / len(budget.horizons) for budget in budgets])[owner]
        _play_on(network, deals, np.where(weights, 4 * (tricks + horizon), 0))
        rows = np.flatnonzero(weights)
        estimates[rows] += _value_estimates(network, take(deals.records, rows), seats[rows]) * weights[rows, None]
    net_points = -side_of(table, seats) * table["points"]

    # No network predicts a jack hook, so an endgame in which one matters is played to its end. Earlier in the deal,
    # that would add too much noise.
    is_endgame = np.array([budget is ENDGAME for budget in budgets])[owner]
    may_hook = is_endgame & (table["worth"][:, 0] != table["worth"][:, 1]).any(axis=1)
    _play_on(network, deals, DRAWN * (is_endgame if to_last_trick else may_hook))
    estimates[:, WORTH] += may_hook * (at_end(table, seats, with_hook=True) - at_end(table, seats))[:, WORTH]

    after = 4 * tricks + 4  # the number of the play that leads the next trick
    taker = np.where(table["plays"] > after, table["play_seats"][np.arange(len(deals)), after % DRAWN], table["winner"])
    took_this = (table["plays"] >= after) & ((taker - seats) % 2 == 0)
    found = np.column_stack([estimates, took_this, net_points, deals.over & ((table["winner"] - seats) % 2 == 0)])
    return [found[owner == index].reshape(len(each.moves), -1, 6) for index, each in enumerate(requests)]


def _play_on(network: Evaluator, deals: Deals, plays: np.ndarray) -> None:
    """Play until each deal has had so many plays, or is over. Its `LAST_CARDS` are always played."""
    phase, made, hands = deals.table["phase"], deals.table["plays"], deals.now["hand"]
    rows = np.arange(len(deals))
    while True:
        is_ending = (phase[rows] == PLAY) & (bit_rows(hands[rows]).sum(axis=(1, 2)) <= LAST_CARDS)
        if not len(rows := rows[is_ending | ((phase[rows] <= PLAY) & (made[rows] < plays[rows]))]):
            return
        observations, masks = network.encoding.observe(deals.sights(rows))
        logits = np.fmax(network("logits", observations, masks), MASKED)
        deals.act(rows, np.where(masks, logits, -np.inf).argmax(axis=1))


def _value_estimates(network: Evaluator, deals: np.ndarray, seats: np.ndarray) -> np.ndarray:
    estimates = at_end(deals["now"]["table"], seats)
    if len(going := np.flatnonzero(deals["now"]["table"]["phase"] <= PLAY)):
        deals, seats = take(deals, going), seats[going]
        # The prediction is for the seat to act. If that is an opponent, the scores are mirrored.
        is_opponent, chances = (deals["now"]["seat"] - seats)[:, None] % 2, network.predicted_outcome(deals)
        estimates[going] = expected(deals["now"]["table"], np.where(is_opponent, chances[:, ::-1], chances), seats)
    return estimates
