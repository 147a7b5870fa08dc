"""A summary as one HTML page, with its charts inside it."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np

from ...errors import printable
from ..intervals import ends
from .labels import short_labels
from .summary import Summary
from .text import grids, heading, meetings, notes, possible_values, ranked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

WIDTH = 4.2  # inches, so that the text stays legible on a phone
BLUE, ORANGE = "#2563a8", "#c8650f"
LONGEST_LABEL = 36
STYLE: Any = {
    "svg.fonttype": "none",  # the browser draws the text, so names in any script show
    "text.parse_math": False,  # a $ in a name stays a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def rendered(template: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return pages.get_template(template).render(values)


def as_html(summary: Summary) -> str:
    names = [printable(agent["name"]) for agent in summary["agents"]]
    return rendered(
        "base.html",
        title=" against ".join(names) if len(names) == 2 else f"A tournament of {len(names)} agents",
        heading=heading(summary),
        notes=list(notes(summary)),
        grids=grids(summary),
        charts=list(_charts(summary)),
        method="Each deck was played twice with the teams swapped, and intervals are taken over decks.",
        package=summary["package"],
    )


def _charts(summary: Summary) -> Iterator[tuple[str, str]]:
    rows = 0.7 + 0.55 * len(summary["agents"])
    if sum(agent["training_seconds"] is not None for agent in summary["agents"]) > 1:
        yield "Strength against training time", _svg(_draw_training, summary, 3.6)
    if len(summary["pairs"]) == 1:
        yield "Win rate", _svg(_draw_win_rates, summary, rows)
    else:
        yield "Ratings", _svg(_draw_ratings, summary, rows)
    yield "Deals won when defending and when attacking", _svg(_draw_roles, summary, rows + 0.5)


def _svg(draw: Callable[[Axes, Summary], None], summary: Summary, height: float) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    text = io.StringIO()
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": draw.__name__}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        draw(figure.subplots(), summary)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]


def _labels(rows: list[Summary]) -> dict[str, str]:
    labels = short_labels((printable(row["name"]) for row in rows), LONGEST_LABEL)
    return {row["name"]: labels[printable(row["name"])] for row in rows}


def _bars(rows: list[Summary], field: str) -> tuple[np.ndarray, np.ndarray]:
    """The means, and how far their intervals reach down and up."""
    factor = 100 if field.endswith("_rate") else 1
    means = np.array([row[field] for row in rows])
    bounds = [ends(row[field], row[f"{field}_ci"], possible_values(row, field)) for row in rows]
    reach = np.reshape(bounds, (-1, 2)).T - means
    return factor * means, factor * np.abs(reach)


def _dots(axes: Axes, rows: list[Summary], field: str, shift: float = 0.0, **style: Any) -> None:
    """A dot with its interval for each row, from the top down, under its name."""
    shown = [place for place, row in enumerate(rows) if row[field] is not None]
    means, reach = _bars([rows[place] for place in shown], field)
    axes.errorbar(means, np.add(shown, shift), xerr=reach, fmt="o", capsize=3, clip_on=False, **style)
    for place, label in enumerate(() if axes.texts else _labels(rows).values()):
        axes.text(0.01, place - 0.28, label, transform=axes.get_yaxis_transform())
    axes.set(yticks=[], ylim=(len(rows) - 0.6, -0.6))
    axes.grid(axis="x", alpha=0.3)


def _draw_win_rates(axes: Axes, summary: Summary) -> None:
    _dots(axes, [result | {"name": name} for (name, _), result in meetings(summary).items()], "win_rate", color=BLUE)
    axes.axvline(50, color="gray", linestyle="--")
    axes.set(xlim=(0, 100), xlabel="wins, %")


def _draw_ratings(axes: Axes, summary: Summary) -> None:
    _dots(axes, ranked(summary), "rating", color=BLUE)
    axes.set_xlabel("rating")


def _draw_roles(axes: Axes, summary: Summary) -> None:
    _dots(axes, ranked(summary), "defending_win_rate", -0.1, color=BLUE, label="defending")
    _dots(axes, ranked(summary), "attacking_win_rate", 0.1, color=ORANGE, label="attacking")
    axes.set(xlim=(0, 100), xlabel="wins, %")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _draw_training(axes: Axes, summary: Summary) -> None:
    """The checkpoints' win rate against each other agent; if they only met each other, their rating."""
    trained = [agent for agent in summary["agents"] if agent["training_seconds"] is not None]
    trained.sort(key=lambda agent: agent["training_seconds"])
    minutes, results = [agent["training_seconds"] / 60 for agent in trained], meetings(summary)
    curves = {
        f"against {_labels(summary['agents'])[other['name']]}": [
            results[agent["name"], other["name"]] for agent in trained
        ]
        for other in summary["agents"]
        if all((agent["name"], other["name"]) in results for agent in trained)
    }
    for label, points in (curves or {"rating": trained}).items():
        means, widths = _bars(points, "win_rate" if curves else "rating")
        axes.errorbar(minutes, means, yerr=widths, fmt="o-", capsize=3, label=label)
    if curves:
        axes.axhline(50, color="gray", linestyle="--")
    axes.set(xlabel="minutes of training", ylabel="wins, %" if curves else "rating")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
