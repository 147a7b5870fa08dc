"""Is it learning? Win rates against fixed opponents, and their picture."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence

import numpy as np

from ...agents import Agent
from ...arena.duplicate import duel
from ...arena.intervals import SHARES, ends, written
from ...env.rules import Rules

# The arena's decks are apart from training's. These two sets are apart from each other and from any small seed.
CHOOSING_SEED, CLOSING_SEED = 1_000_000_000, 2_000_000_000


def measure(agent: Agent, opponent: Agent, rules: Sequence[Rules], deals: int, seed: int) -> dict[str, float]:
    """The result on duplicate deals, shared evenly among the rules. Each `_ci` is half of a 95% interval."""
    each = max(4, deals // len(rules) // 2 * 2)
    results = [duel(agent, opponent, option, each, seed + index) for index, option in enumerate(rules)]
    figures: dict[str, float] = {"deals": sum(result.deals for result in results)}
    for name in ("win_rate", "score"):
        figures[name] = sum(getattr(result, name) for result in results) / len(results)
        figures[f"{name}_ci"] = math.hypot(*(getattr(result, f"{name}_ci") for result in results)) / len(results)
    return figures


def in_words(figures: dict[str, float], opponent: str) -> str:
    wins = written(figures["win_rate"], figures["win_rate_ci"], ".1%", SHARES)
    return f"wins {wins} against {opponent}, score {written(figures['score'], figures['score_ci'], '+.2f')}"


def curve_picture(curve: Sequence[dict[str, float]], opponent: str) -> bytes:
    """The learning curve as a PNG."""
    from matplotlib.figure import Figure

    minutes = [point["seconds"] / 60 for point in curve]
    rates, lows, highs = (
        100 * np.array([(p["win_rate"], *ends(p["win_rate"], p["win_rate_ci"], SHARES)) for p in curve]).T
    )
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.axhline(50, color="grey", linewidth=0.8, linestyle="--")
    axes.fill_between(minutes, lows, highs, alpha=0.25, label="95% interval")
    axes.plot(minutes, rates, marker=".")
    axes.set_title(f"Against {opponent}", parse_math=False)
    axes.set(xlabel="minutes of training", ylabel="deals won (%)")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
