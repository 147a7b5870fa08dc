"""What some moves lead to, when a policy plays on from them in guessed worlds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...env.deals import Deals
from ...env.names import Move
from ...env.sights import take
from ...env.terms import BID, DRAWN, PLAY, SLOTS
from ...env.worlds.sampling import Basis, NoWorld, card_counts, draw_worlds, limits_of
from ..evaluators.base import MASKED, Evaluator
from ..evaluators.belief import SHOWN_TRUST
from .worth import WORTH, expected, final, may_hook

HORIZONS = (2, 4)  # tricks after which a position is valued, this one included; the values are averaged
ENDGAME_CARDS = 14
LEAST_BELIEF = 1e-3  # so that no possible world is ruled out
PATIENCE = 2000  # tries for a first world, before the history is given up
MOST_TABLES = 2048  # at a time


def sight_luck(sight: np.ndarray, *seed: int) -> np.random.Generator:
    """Random numbers that follow from a position alone, so that it is judged alike whenever it comes up."""
    now = sight[0]
    return np.random.default_rng([*seed, *now["hand"].tolist(), *now["table"]["played"].ravel().tolist()])


def guess_worlds(
    sight: np.ndarray, count: int, rng: np.random.Generator, network: Evaluator | None = None
) -> np.ndarray:
    """An array of `WORLD`, weighted by the network's belief if it has one."""
    weights = None
    if network is not None and "belief" in network.heads:
        weights = network("belief", *network.encoding.observe(sight))[0].astype(np.float64)
        # A belief is the mean of two copies. Where one was shown, the draw needs the chance of the other.
        known = card_counts(sight["table"]["known"][0, (sight["seat"][0] + np.arange(1, 4)) % 4])
        twins = (known == 1) & (card_counts(limits_of(sight)["unseen"][0]) == 2)
        weights[:3] = np.where(twins & ("cards" in network.encoding.groups), 2 * weights[:3] - SHOWN_TRUST, weights[:3])
        weights = np.nan_to_num(weights.reshape(4, SLOTS)).clip(LEAST_BELIEF, 1)
    for basis in (Basis.HISTORY, Basis.VOIDS):
        with suppress(NoWorld):
            return draw_worlds(sight, count, rng, weights, basis, PATIENCE)
    return draw_worlds(sight, count, rng, weights, Basis.SIZES)


def after_moves(sight: np.ndarray, moves: Sequence[Move], worlds: np.ndarray) -> Deals:
    """Each move made in each world; the first move's come first."""
    deals = Deals.in_worlds(take(sight, np.zeros(len(worlds), np.int64)), worlds)
    deals = deals.copy(np.tile(np.arange(len(worlds)), len(moves)))
    deals.force(np.arange(len(deals)), np.repeat(moves, len(worlds), axis=0))
    return deals


def play_out(
    network: Evaluator, sight: np.ndarray, moves: Sequence[Move], worlds: np.ndarray, horizons: Sequence[int] = ()
) -> np.ndarray:
    """`[moves, worlds, 3]`: the prospects of the sight's seat.

    Every seat goes on with the policy's likeliest actions, each from its own sight.
    """
    if len(worlds) > 1 and len(moves) * len(worlds) > MOST_TABLES:
        halves = np.array_split(worlds, 2)
        return np.concatenate([play_out(network, sight, moves, half, horizons) for half in halves], axis=1)
    deals, seat, trick = after_moves(sight, moves, worlds), sight["seat"][0], sight["table"]["plays"][0] // 4
    prospects = np.zeros((len(deals), 3))
    # After a bid, the critic sees the hands as they will be, and playing on adds only noise.
    horizons = horizons or ((0,) if sight["table"]["phase"][0] == BID else HORIZONS)
    for horizon in horizons:
        play_on(network, deals, 4 * (trick + horizon))
        prospects += valued(network, deals, seat) / len(horizons)
    # No outcome foresees a hook. Earlier in the deal, playing on to it would add too much noise.
    if may_hook(sight[0]["table"]) and is_endgame(sight):
        play_on(network, deals, DRAWN)
        prospects[:, WORTH] += (final(deals.table, seat, with_hook=True) - final(deals.table, seat))[:, WORTH]
    return prospects.reshape(len(moves), len(worlds), -1)


def is_endgame(sight: np.ndarray) -> bool:
    return sight["table"]["phase"][0] == PLAY and card_counts(sight["hand"]).sum() <= ENDGAME_CARDS


def play_on(network: Evaluator, deals: Deals, plays: int) -> None:
    """Until each deal has had this many plays, or is over."""
    phase, made = deals.table["phase"], deals.table["plays"]
    rows = np.arange(len(deals))
    while len(rows := rows[(phase[rows] <= PLAY) & (made[rows] < plays)]):
        observations, masks = network.encoding.observe(deals.sights(rows))
        logits = np.fmax(network("logits", observations, masks), MASKED)
        deals.act(rows, np.where(masks, logits, -np.inf).argmax(axis=1))


def valued(network: Evaluator, deals: Deals, seat: int) -> np.ndarray:
    prospects = final(deals.table, seat).astype(np.float64)
    if len(going := np.flatnonzero(~deals.over)):
        records = take(deals.records, going)
        theirs, chances = (records["now"]["seat"][:, None] - seat) % 2, network.prospects(records)
        prospects[going] = expected(records["now"]["table"], np.where(theirs, chances[:, ::-1], chances), seat)
    return prospects
