"""What some moves lead to, when a policy plays on from them in guessed worlds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...env.deals import Deals
from ...env.names import Move
from ...env.sights import bit_rows, joined, take
from ...env.terms import BID, DRAWN, PLAY, SLOTS
from ...env.worlds.sampling import Basis, NoWorld, card_counts, draw_worlds, limits_of
from ..evaluators.base import MASKED, SHOWN_TRUST, Evaluator
from .worth import WORTH, expected, final, may_hook

HORIZONS = (2, 4)  # tricks after which a position is valued, this one included; the values are averaged
ENDGAME_CARDS, ENDGAME_HORIZONS = 14, (*HORIZONS, 6)
LAST_CARDS = 2  # in a hand; playing them costs about as much as a guess at the result
# How a playout went for the team: whether it took this trick, its net points by the last horizon, and the last trick.
COURSE = THIS_TRICK, NET_POINTS, LAST_TRICK = range(3)
LEAST_BELIEF = 1e-3  # so that no possible world is ruled out
PATIENCE = 2000  # tries for a first world, before the history is given up
MOST_TABLES = 2048  # at a time


class Trial(NamedTuple):
    sight: np.ndarray
    moves: Sequence[Move]
    worlds: np.ndarray
    horizons: Sequence[int]


def sight_luck(sight: np.ndarray, *seed: int) -> np.random.Generator:
    """Random numbers that follow from a position alone, so that it is judged alike whenever it comes up."""
    now = sight[0]
    return np.random.default_rng([*seed, *now["hand"].tolist(), *now["table"]["played"].ravel().tolist()])


def guess_worlds(
    sight: np.ndarray, count: int, rng: np.random.Generator, network: Evaluator | None = None
) -> np.ndarray:
    """An array of `WORLD`, weighted by the network's belief if it has one."""
    weights = None
    if network is not None and "belief" in network.heads and not sight["table"]["forgotten"].any():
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
    network: Evaluator,
    sight: np.ndarray,
    moves: Sequence[Move],
    worlds: np.ndarray,
    horizons: Sequence[int] = (),
    with_course: bool = False,
) -> np.ndarray:
    """`[moves, worlds, 3]`: the prospects of the sight's seat. The `COURSE` may follow each.

    Every seat goes on with the policy's likeliest actions, each from its own sight.
    """
    if len(worlds) > 1 and len(moves) * len(worlds) > MOST_TABLES:
        halves = np.array_split(worlds, 2)
        return np.concatenate([play_out(network, sight, moves, half, horizons, with_course) for half in halves], axis=1)
    return play_out_all(network, [Trial(sight, moves, worlds, horizons)], with_course)[0]


def play_out_all(network: Evaluator, trials: Sequence[Trial], with_course: bool = False) -> list[np.ndarray]:
    """The same for several positions, in one batch."""
    parts = [after_moves(*trial[:3]) for trial in trials]
    deals, owner = Deals.joined(parts), np.repeat(np.arange(len(parts)), list(map(len, parts)))
    sights, prospects = joined([trial.sight for trial in trials]), np.zeros((len(deals), 3))
    seats, tricks = sights["seat"][owner], sights["table"]["plays"][owner] // 4
    # After a bid, the critic sees the hands as they will be, and playing on adds only noise.
    horizons = [each.horizons or ((0,) if each.sight["table"]["phase"][0] == BID else HORIZONS) for each in trials]
    for horizon in sorted(set().union(*horizons)):
        shares = np.array([(horizon in each) / len(each) for each in horizons])[owner]
        play_on(network, deals, np.where(shares, 4 * (tricks + horizon), 0))
        rows = np.flatnonzero(shares)
        prospects[rows] += valued(network, take(deals.records, rows), seats[rows]) * shares[rows, None]
    points, endgames = deals.table["points"].copy(), np.array([is_endgame(each) for each in sights[:, None]])[owner]
    # No outcome foresees a hook. Earlier in the deal, playing on to it would add too much noise.
    hooks = endgames & np.array([may_hook(table) for table in sights["table"]])[owner]
    play_on(network, deals, DRAWN * (endgames if with_course else hooks))
    if hooks.any():
        prospects[:, WORTH] += hooks * (final(deals.table, seats, with_hook=True) - final(deals.table, seats))[:, WORTH]
    if with_course:
        prospects = np.column_stack([prospects, *_course(deals, seats, tricks, points)])
    return [
        prospects[owner == index].reshape(len(trial.moves), len(trial.worlds), -1) for index, trial in enumerate(trials)
    ]


def _course(deals: Deals, seats: np.ndarray, tricks: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    """What a playout has not reached is 0."""
    table, after = deals.table, 4 * tricks + 4
    taker = np.where(table["plays"] > after, table["play_seats"][np.arange(len(deals)), after % DRAWN], table["winner"])
    took = ((taker - seats) % 2 == 0) & (table["plays"] >= after)
    return [
        took,
        np.where((seats - table["dealer"]) % 2, points, -points),
        deals.over & ((table["winner"] - seats) % 2 == 0),
    ]


def is_endgame(sight: np.ndarray) -> bool:
    return sight["table"]["phase"][0] == PLAY and card_counts(sight["hand"]).sum() <= ENDGAME_CARDS


def play_on(network: Evaluator, deals: Deals, plays: np.ndarray) -> None:
    """Until each deal has had this many plays, or is over. Its `LAST_CARDS` are always played."""
    phase, made, hands = deals.table["phase"], deals.table["plays"], deals.now["hand"]
    rows = np.arange(len(deals))
    while True:
        is_ending = (phase[rows] == PLAY) & (bit_rows(hands[rows]).sum(axis=(1, 2)) <= LAST_CARDS)
        if not len(rows := rows[is_ending | ((phase[rows] <= PLAY) & (made[rows] < plays[rows]))]):
            return
        observations, masks = network.encoding.observe(deals.sights(rows))
        logits = np.fmax(network("logits", observations, masks), MASKED)
        deals.act(rows, np.where(masks, logits, -np.inf).argmax(axis=1))


def valued(network: Evaluator, deals: np.ndarray, seats: np.ndarray) -> np.ndarray:
    prospects = final(deals["now"]["table"], seats).astype(np.float64)
    if len(going := np.flatnonzero(deals["now"]["table"]["phase"] <= PLAY)):
        deals, seats = take(deals, going), seats[going]
        theirs, chances = (deals["now"]["seat"] - seats)[:, None] % 2, network.prospects(deals)
        prospects[going] = expected(deals["now"]["table"], np.where(theirs, chances[:, ::-1], chances), seats)
    return prospects
