"""Is it learning? Win rates against fixed opponents, and their picture."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...agents import Agent
from ...arena.duplicate import duel
from ...arena.intervals import RATE_RANGE, written
from ...env.rules import Rules
from ..ranks import Ranks

# The arena's decks are apart from training's. These two sets are apart from each other and from any small seed.
CHOOSING_SEED, CLOSING_SEED = 1_000_000_000, 2_000_000_000


def measure(
    agent: Agent, opponent: Agent, rules: Sequence[Rules], deals: int, seed: int, ranks: Ranks
) -> dict[str, float]:
    """The result on duplicate deals, shared evenly among the rules. Each `_ci` is half of a 95% interval."""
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


def curves_picture(groups: Sequence[dict[str, Any]], over: str, mark: dict[str, str] | None = None) -> bytes:
    """Learning curves as a PNG, by time and by decisions. Each group has a `name`, `curve` and `curve_against`."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.4), layout="constrained")
    by_time, by_steps = figure.subplots(1, 2, sharey=True)
    for axes, name, unit, label in ((by_time, "seconds", 60, "minutes"), (by_steps, "steps", 1e6, "million decisions")):
        lines = []
        for group in groups:
            curve = group.get("curve_by_time", group["curve"]) if axes is by_time else group["curve"]
            x, rates, margins = (
                np.array([point[key] or 0 for point in curve]) for key in (name, "win_rate", "win_rate_ci")
            )
            lines += axes.plot(x / unit, 100 * rates)
            low, high = (100 * np.clip(rates + side * margins, 0, 1) for side in (-1, 1))
            axes.fill_between(x / unit, low, high, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
        axes.axhline(50, color="grey", linewidth=0.8, linestyle="--")
        axes.set(xlabel=label)
        axes.grid(alpha=0.3)
    by_time.set(ylabel=f"deals won (%), with 95% intervals over {over}")
    names = [f"{group['name']}, against {group['curve_against']}" for group in groups]
    for text in figure.legend(lines, names, loc="outside lower center").get_texts():
        text.set_parse_math(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata=mark)
    return picture.getvalue()
