"""A tournament's results as JSON values. Every report is made from these; docs/reference/formats.md lists them."""

from collections import Counter
from typing import Any

import numpy as np

from ... import __version__
from ..intervals import RATE_RANGE, Estimate, ends, leader, more_needed, proportion
from ..tally import Tally
from ..tournament.rounds import Outcome
from ..tournament.schedule import Schedule
from .ratings import ratings

VERSION = 1
Summary = dict[str, Any]


def summarise(outcome: Outcome) -> Summary:
    """With two teams, the fields of their one pair stand at the top level too."""
    schedule, tallies, stop = outcome.players.schedule, outcome.tallies(), outcome.stopped_by
    pairs = [_pair(schedule, pair, tally) for pair, tally in tallies.items()]
    rated = ratings(len(schedule.entrants), schedule.pairs, [tally.wins for tally in tallies.values()])
    agents = [
        {
            "name": entrant.name,
            "version": " + ".join(outcome.players.agents[name].version for name in entrant.members),
            **_estimate("rating", rated[index], digits=1),
            **_details([(tally, pair.index(index)) for pair, tally in tallies.items() if index in pair]),
            "training_seconds": entrant.seconds,
        }
        for index, entrant in enumerate(schedule.entrants)
    ]
    return {
        "version": VERSION,
        **(pairs[0] if len(pairs) == 1 else {}),
        "package": __version__,
        "rules": schedule.rules.to_dict(),
        "seed": schedule.seed,
        "episode": "match" if schedule.matches else "deal",
        "until_decided": schedule.until_decided,
        "isolate": schedule.isolate,
        "stopped": None if stop is None else str(stop) or "interrupted",
        "first_fault": next((tally.fault for tally in tallies.values() if tally.fault), None),
        "agents": agents,
        "pairs": pairs,
    }


def _estimate(name: str, estimate: Estimate | None, digits: int = 4) -> Summary:
    mean, ci = (round(value, digits) + 0.0 for value in estimate) if estimate else (None, None)  # never -0.0
    return {name: mean, f"{name}_ci": ci}


def _pair(schedule: Schedule, pair: tuple[int, int], tally: Tally) -> Summary:
    names = [schedule.entrants[index].name for index in pair]
    win_rate, score = tally.estimates(schedule.anytime_risk)
    ahead, played, kind = leader(win_rate), 2 * len(tally.units), "matches" if schedule.matches else "deals"
    more = more_needed(win_rate, played) if ahead is None and not tally.alike else None
    low, high = np.round(ends(*win_rate, RATE_RANGE), 4).tolist()
    if ahead is not None:
        verdict = f"{names[ahead]} is stronger"
    elif tally.alike:
        verdict = f"no difference: both played all {played:,} {kind} the same way"
    else:
        verdict = f"too close to call: about {more:,} more {kind}"
    return {
        "first": names[0],
        "second": names[1],
        "deals": tally.deals,
        **({"matches": played, "matches_cut_off": int(tally.totals[0]["cut_off"])} if schedule.matches else {}),
        **_estimate("win_rate", win_rate),
        "win_rate_low": low,
        "win_rate_high": high,
        **_estimate("score", score),
        "verdict": verdict,
        "stronger": None if ahead is None else names[ahead],
        "more_needed": more,
        "first_replaced_moves": tally.totals[0]["replaced"],
        "second_replaced_moves": tally.totals[1]["replaced"],
    }


def _details(meetings: list[tuple[Tally, int]]) -> Summary:
    """Why a team won, over all its meetings: each is a tally and which of its two teams this is."""
    played, won = (
        np.sum([tally.units[name][:, team].T for tally, team in meetings], axis=0) for name in ("deals", "deals_won")
    )
    totals: Counter[str] = Counter()
    for tally, team in meetings:
        totals.update(tally.totals[team])
    attacks, deals = int(played[1].sum()), int(played.sum())

    def per(name: str, count: float, factor: float = 1.0) -> float | None:
        return round(factor * float(totals[name]) / count, 4) if count else None

    return {
        "deals": deals,
        "deals_defending": deals - attacks,
        **_estimate("defending_win_rate", proportion(won[0], played[0])),
        **_estimate("attacking_win_rate", proportion(won[1], played[1])),
        "points_per_attack": per("points", attacks),
        "kitty_capture_rate": per("kitties", attacks),
        "kitty_points_per_attack": per("kitty_points", attacks),
        "bids_per_deal": per("bids", deals),
        "trump_named_rate": per("trumps_named", deals),
        "failed_throws_per_deal": per("failed_throws", deals),
        "ms_per_move": per("seconds", totals["moves"], 1000),
        "replaced_moves": totals["replaced"],
    }
