"""A summary as one HTML page, with its charts inside it."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .summary import Summary
from .text import heading, meetings, notes, printable, ranked, tables

BLUE, ORANGE = "#2563a8", "#c8650f"
LONGEST_LABEL = 36
STYLE: Any = {
    "svg.fonttype": "none",  # the browser draws the text, so names in any script show
    "text.parse_math": False,  # a $ in a name stays a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def as_html(summary: Summary) -> str:
    source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    names = [printable(agent["name"]) for agent in summary["agents"]]
    return template.render(
        title=" against ".join(names) if len(names) == 2 else f"A tournament of {len(names)} agents",
        heading=heading(summary),
        notes=list(notes(summary)),
        tables=tables(summary),
        charts=list(_charts(summary)),
        package=summary["package"],
    )


def _charts(summary: Summary) -> Iterator[tuple[str, str]]:
    rows = 1.0 + 0.36 * len(summary["agents"])
    if sum(agent["training_seconds"] is not None for agent in summary["agents"]) > 1:
        yield "Strength against training time", _svg(_draw_training, summary, 3.6)
    if len(summary["pairs"]) == 1:
        yield "Win rate", _svg(_draw_win_rates, summary, rows)
    else:
        yield "Ratings", _svg(_draw_ratings, summary, rows)
    yield "Deals won when defending and when attacking", _svg(_draw_roles, summary, rows + 0.5)


def _svg(draw: Callable[[Axes, Summary], None], summary: Summary, height: float) -> str:
    text = io.StringIO()
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": draw.__name__}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(8, height), layout="constrained")
        draw(figure.subplots(), summary)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]


def _label(name: str) -> str:
    name = printable(name)
    return name if len(name) <= LONGEST_LABEL else "…" + name[1 - LONGEST_LABEL :]


def _dots(axes: Axes, rows: list[Summary], field: str, factor: float, shift: float = 0.0, **style: Any) -> None:
    """A dot with its interval for each row, from the top down."""
    shown = [(place, row) for place, row in enumerate(rows) if row[field] is not None]
    means, widths = ([factor * row[name] for _, row in shown] for name in (field, f"{field}_ci"))
    axes.errorbar(means, [place + shift for place, _ in shown], xerr=widths, fmt="o", capsize=3, **style)
    axes.set_yticks(range(len(rows)), [_label(row["name"]) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="x", alpha=0.3)


def _draw_win_rates(axes: Axes, summary: Summary) -> None:
    _dots(
        axes, [result | {"name": name} for (name, _), result in meetings(summary).items()], "win_rate", 100, color=BLUE
    )
    axes.axvline(50, color="gray", linestyle="--")
    axes.set(xlim=(0, 100), xlabel="wins, %")


def _draw_ratings(axes: Axes, summary: Summary) -> None:
    _dots(axes, ranked(summary), "rating", 1, color=BLUE)
    axes.set_xlabel("rating")


def _draw_roles(axes: Axes, summary: Summary) -> None:
    _dots(axes, ranked(summary), "defending_win_rate", 100, -0.15, color=BLUE, label="defending")
    _dots(axes, ranked(summary), "attacking_win_rate", 100, 0.15, color=ORANGE, label="attacking")
    axes.set(xlim=(0, 100), xlabel="wins, %")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _draw_training(axes: Axes, summary: Summary) -> None:
    """The checkpoints' win rate against each other agent; if they only met each other, their rating."""
    trained = [agent for agent in summary["agents"] if agent["training_seconds"] is not None]
    trained.sort(key=lambda agent: agent["training_seconds"])
    minutes, results = [agent["training_seconds"] / 60 for agent in trained], meetings(summary)
    curves = {
        f"against {_label(other['name'])}": [results[agent["name"], other["name"]] for agent in trained]
        for other in summary["agents"]
        if all((agent["name"], other["name"]) in results for agent in trained)
    }
    field, factor = ("win_rate", 100) if curves else ("rating", 1)
    for label, points in (curves or {"rating": trained}).items():
        means, widths = ([factor * point[name] for point in points] for name in (field, f"{field}_ci"))
        axes.errorbar(minutes, means, yerr=widths, fmt="o-", capsize=3, label=label)
    if curves:
        axes.axhline(50, color="gray", linestyle="--")
    axes.set(xlabel="minutes of training", ylabel="wins, %" if curves else "rating")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
