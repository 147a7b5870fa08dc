"""What the moves of one recorded deal cost. The search is handed each seat's sight, and never the real hands."""

from copy import copy
from typing import Any

from ...agents.base import MoveAgent
from ...agents.hints import hints_of
from ...agents.policy import policy_of
from ...agents.search.appraisal import Candidate
from ...agents.search.expert import Expert
from ...agents.search.playouts import WORLDS
from ...env.game import Game
from ...env.sights import joined
from ...errors import InputError
from ..records import Record

Json = dict[str, Any]


def searching(advisor: MoveAgent) -> Expert:
    """The advisor's policy with a search. Its seed is fixed, so that a position always gets the same advice."""
    if (policy := policy_of(advisor)) is None:
        raise InputError(f"the advisor {advisor.name} cannot search; name a policy, such as best or a checkpoint")
    if policy.is_weakened:
        raise InputError(f"the advisor {advisor.name} always advises its best; leave out the @ part")
    return Expert(policy, advisor.worlds if isinstance(advisor, Expert) else WORLDS)


def advisor_of(agent: MoveAgent) -> MoveAgent:
    """The agent behind hints. It searches, if its policy can."""
    policy = policy_of(agent)
    if policy and not policy.network.can_search and not policy.is_weakened:
        return policy
    return searching(agent)  # which refuses whatever is no policy, or a weakened one


def judged(record: Record, advisor: Expert, player: str | None = None) -> list[Json]:
    """Each question that a player, or any of them, answered itself, in order."""
    asked = [
        (copy(game), game.slots.pack(move.cards))
        for game, move in record.turns()
        if player in (None, record.players[game.seat]) and not move.replaced
    ]
    if not asked:
        return []
    compared = advisor.compared(joined([game.sight() for game, _ in asked]), [move for _, move in asked])
    return [
        {"turn": game.turn, "seat": game.seat, "player": record.players[game.seat], **_judged(game, *each, advisor)}
        for (game, _), each in zip(asked, compared, strict=True)
    ]


def chargeable(moves: list[Json]) -> list[Json]:
    """The moves of one deal whose costs count.

    A seat that holds back a bid is asked again at every card. That is one mistake, so only its most costly pass counts.
    """
    passes = sorted((move for move in moves if not move["cards"]), key=lambda move: move["cost"])
    costliest = {move["seat"]: move for move in passes}
    return [move for move in moves if move["cards"] or move is costliest[move["seat"]]]


def _judged(game: Game, move: Candidate, ranked: list[Candidate], advisor: Expert) -> Json:
    hints, plays = hints_of(game.sight(), ranked, advisor.guesses), int(game.table["plays"])
    best, made = hints[0], hints[ranked[0] is not move]
    best_win, best_score, win, score = (
        round(figure or 0, 4) for each in (best, made) for figure in (each.win_chance, each.score)
    )
    return {
        "ask": game.phase,
        "kind": {"bid": "bidding", "bury": "burying"}.get(game.phase, "following" if plays % 4 else "leading"),
        "trick": plays // 4 + 1 if game.phase == "play" else 0,
        "cards": made.cards,
        "best": best.cards,
        "cost": round(max(0.0, best_win - win), 4),
        "score_cost": round(max(0.0, best_score - score), 4),
        "win_chance": win,
        "best_win_chance": best_win,
        "about_equal": made.about_equal,
        "reasons": [
            {"code": each.code, "en": each.en, "zh": each.zh, "estimate": each.estimate} for each in best.reasons
        ],
    }
