"""What the moves of one recorded deal cost. The search is handed each seat's sight, and never the real hands."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from ...agents.base import MoveAgent
from ...agents.hints import hint_of
from ...agents.policy import policy_of
from ...agents.search.expert import Expert
from ...agents.search.playouts import guess_worlds, play_out, sight_luck
from ...agents.search.worth import SCORE, WIN
from ...env.game import Game
from ...errors import InputError
from ..records import Record

PICKING_WORLDS, VALUING_WORLDS = 32, 64
VALUING = 0x5EC0  # keeps the worlds that value a move apart from those that picked it

Json = dict[str, Any]


def searching(advisor: MoveAgent) -> Expert:
    """The advisor's policy with a search. Its seed is fixed, so that a position always gets the same advice."""
    if (policy := policy_of(advisor)) is None:
        raise InputError(f"the advisor {advisor.name} cannot search; name a policy, such as best")
    if policy.temperature:
        raise InputError(f"the advisor {advisor.name} always advises its best; leave out the @ part")
    return Expert(policy, advisor.worlds if isinstance(advisor, Expert) else PICKING_WORLDS)


def judged(record: Record, advisor: Expert, player: str | None = None) -> list[Json]:
    """Each question that a player, or any of them, answered itself, in order."""
    moves = [
        {
            "turn": game.turn,
            "seat": game.seat,
            "player": record.players[game.seat],
            **_judged(game, move.cards, advisor),
        }
        for game, move in record.turns()
        if player in (None, record.players[game.seat]) and not move.replaced
    ]
    # Noise makes some costs negative. Dropping only those would inflate the sum, so a seat's others pay for them.
    for seat, name in product(range(4), ("cost", "score_cost")):
        own = [move for move in moves if move["seat"] == seat]
        for move, cost in zip(own, without_negatives([move[name] for move in own]), strict=True):
            move[name] = round(cost, 4)
    return moves


def _judged(game: Game, cards: list[str], advisor: Expert) -> Json:
    sight, made, network = game.sight(), game.slots.pack(cards), advisor.policy.network
    plays, (option,) = int(sight["table"]["plays"][0]), advisor.options(sight, 1)
    best, lost = hint_of(sight, option, advisor.guesses), np.zeros(3)
    if option.move != made:
        # The best of several noisy estimates looks better than it is, so both moves are valued in fresh worlds.
        worlds = guess_worlds(sight, VALUING_WORLDS, sight_luck(sight, VALUING), network)
        better, played = play_out(network, sight, [option.move, made], worlds).mean(axis=1)
        lost = better - played
    return {
        "ask": game.phase,
        "kind": {"bid": "bidding", "bury": "burying"}.get(game.phase, "following" if plays % 4 else "leading"),
        "trick": plays // 4 + 1 if game.phase == "play" else 0,
        "cards": game.slots.names(made),
        "best": best.cards,
        "cost": float(lost[WIN]),
        "score_cost": float(lost[SCORE]),
        "win_chance": round(float(np.clip((best.win_chance or 0) - lost[WIN], 0, 1)), 4),
        "reasons": [
            {"code": each.code, "en": each.en, "zh": each.zh, "estimate": each.estimate} for each in best.reasons
        ],
    }


def without_negatives(costs: list[float]) -> list[float]:
    """The nearest values from 0 up that have the same sum: each is lowered by one amount."""
    highest = np.sort(costs)[::-1]
    lowering = ((highest.cumsum() - max(0.0, highest.sum())) / np.arange(1, len(costs) + 1)).max(initial=0)
    return [max(0.0, cost - float(lowering)) for cost in costs]
