"""Is it learning? Win rates against fixed opponents."""

import math
from collections.abc import Sequence

import numpy as np

from ...agents import Agent
from ...arena.duplicate import duel
from ...arena.intervals import RATE_RANGE, written
from ...env.rules import Rules
from ..ranks import Ranks
from ..standings import filled

# The arena's decks are apart from training's. These two sets are apart from each other and from any small seed.
CHOOSING_SEED, CLOSING_SEED = 1_000_000_000, 2_000_000_000
MIXES = 8  # that stand for each "random" in a measurement


def measure(
    agent: Agent, opponent: Agent, run_rules: Sequence[Rules | None], deals: int, seed: int, ranks: Ranks
) -> dict[str, float]:
    """The result on duplicate deals, shared evenly among the rules. Each `_ci` is half of a 95% interval."""
    rules = filled([*run_rules] * (MIXES if None in run_rules else 1), np.random.default_rng(seed))
    each = max(4, deals // len(rules) // 2 * 2)
    own = [
        duel(agent, opponent, rules[index], each, seed + index) for index in range(ranks.rank, len(rules), ranks.size)
    ]
    results = [result for share in ranks.gather(own) for result in share]
    figures: dict[str, float] = {"deals": sum(result.deals for result in results)}
    for name in ("win_rate", "score"):
        figures[name] = sum(getattr(result, name) for result in results) / len(results)
        figures[f"{name}_ci"] = math.hypot(*(getattr(result, f"{name}_ci") for result in results)) / len(results)
    return figures


def in_words(figures: dict[str, float], opponent: str) -> str:
    wins = written(figures["win_rate"], figures["win_rate_ci"], ".1%", RATE_RANGE)
    return f"wins {wins} against {opponent}, score {written(figures['score'], figures['score_ci'], '+.2f')}"
