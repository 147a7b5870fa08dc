"""A summary as one HTML page, with its charts inside it."""

from pathlib import Path
from typing import Any

import jinja2

from ...errors import printable
from .summary import Summary
from .text import grids, heading, notes


def rendered(template: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    return pages.get_template(template).render(values)


def as_html(summary: Summary) -> str:
    from .charts import charts

    names = [printable(agent["name"]) for agent in summary["agents"]]
    return rendered(
        "base.html",
        title=" against ".join(names) if len(names) == 2 else f"A tournament of {len(names)} agents",
        heading=heading(summary),
        notes=list(notes(summary)),
        grids=grids(summary),
        charts=charts(summary),
        method="Each deck was played twice with the teams swapped, and intervals are taken over decks.",
        package=summary["package"],
    )
