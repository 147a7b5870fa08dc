"""The charts of a summary, as SVG. Matplotlib is slow to import, so only the HTML page imports this."""

import io
import warnings
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...errors import printable
from ..intervals import ends
from .labels import short_labels
from .summary import Summary
from .text import meetings, possible_values, ranked

WIDTH = 4.2  # inches, so that the text stays legible on a phone
BLUE, ORANGE = "#2563a8", "#c8650f"
LONGEST_LABEL = 36
STYLE: Any = {
    "svg.fonttype": "none",  # the browser draws the text, so names in any script show
    "svg.hashsalt": "shuangsheng",  # the same results give the same file
    "text.parse_math": False,  # a $ in a name stays a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def charts(summary: Summary) -> list[tuple[str, str]]:
    """Each chart's caption and SVG."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return [(caption, _svg(axes.figure)) for caption, axes in _drawn(summary)]


def _svg(figure: Any) -> str:
    figure.savefig(text := io.StringIO(), format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]


def _axes(height: float, **settings: Any) -> Axes:
    return Figure(figsize=(WIDTH, height), layout="constrained").add_subplot(**settings)


def _drawn(summary: Summary) -> Iterator[tuple[str, Axes]]:
    agents = ranked(summary)
    height, percent = 0.7 + 0.55 * len(agents), {"xlim": (0, 100), "xlabel": "wins, %"}
    if len(trained := [agent for agent in agents if agent["training_seconds"] is not None]) > 1:
        yield "Strength against training time", _training(summary, sorted(trained, key=itemgetter("training_seconds")))
    if len(summary["pairs"]) == 1:
        sides = [result | {"name": name} for (name, _), result in meetings(summary).items()]
        _dots(axes := _axes(height, **percent), sides, "win_rate")
        axes.axvline(50, color="gray", linestyle="--")
        yield "Win rate", axes
    else:
        _dots(axes := _axes(height, xlabel="rating"), agents, "rating")
        yield "Ratings", axes
    _dots(axes := _axes(height + 0.5, **percent), agents, "defending_win_rate", -0.1, label="defending")
    _dots(axes, agents, "attacking_win_rate", 0.1, ORANGE, "attacking")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    yield "Deals won when defending and when attacking", axes


def _labels(rows: list[Summary]) -> dict[str, str]:
    labels = short_labels(map(itemgetter("name"), rows), LONGEST_LABEL)
    return {name: printable(label) for name, label in labels.items()}


def _bars(rows: list[Summary], field: str) -> tuple[np.ndarray, np.ndarray]:
    """The means, and how far their intervals reach down and up."""
    factor = 100 if field.endswith("_rate") else 1
    means = np.array([row[field] for row in rows])
    bounds = [ends(row[field], row[f"{field}_ci"], possible_values(row, field)) for row in rows]
    return factor * means, factor * np.abs(np.reshape(bounds, (-1, 2)).T - means)


def _dots(axes: Axes, rows: list[Summary], field: str, shift: float = 0.0, color: str = BLUE, label: str = "") -> None:
    """A dot with its interval for each row, from the top down, under its name."""
    shown = [place for place, row in enumerate(rows) if row[field] is not None]
    means, reach = _bars([rows[place] for place in shown], field)
    axes.errorbar(means, np.add(shown, shift), xerr=reach, fmt="o", capsize=3, clip_on=False, color=color, label=label)
    for place, name in enumerate(() if axes.texts else _labels(rows).values()):
        axes.text(0.01, place - 0.28, name, transform=axes.get_yaxis_transform())
    axes.set(yticks=[], ylim=(len(rows) - 0.6, -0.6))
    axes.grid(axis="x", alpha=0.3)


def _training(summary: Summary, trained: list[Summary]) -> Axes:
    """The checkpoints' win rate against each other agent; if they only met each other, their rating."""
    minutes, results = [agent["training_seconds"] / 60 for agent in trained], meetings(summary)
    curves: dict[str, Any] = {
        f"against {label}": points
        for other, label in _labels(summary["agents"]).items()
        if all(points := [results.get((agent["name"], other)) for agent in trained])
    }
    axes = _axes(3.6, xlabel="minutes of training", ylabel="wins, %" if curves else "rating")
    for label, curve in (curves or {"rating": trained}).items():
        axes.errorbar(minutes, *_bars(curve, "win_rate" if curves else "rating"), fmt="o-", capsize=3, label=label)
    if curves:
        axes.axhline(50, color="gray", linestyle="--")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return axes
