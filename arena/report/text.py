"""A summary in words and tables, for the terminal and the HTML page alike, and as CSV."""

from __future__ import annotations

import csv
import io
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wcwidth import wcswidth

from ...env.rules import Rules
from ...errors import printable
from ..intervals import ANY, MATCH_SCORES, SHARES, written
from .summary import Summary

DETAILS = (  # a heading, a field of an agent, and how it is written
    ("wins defending", "defending_win_rate", ".1%"),
    ("wins attacking", "attacking_win_rate", ".1%"),
    ("points an attack", "points_per_attack", ".1f"),
    ("takes the kitty", "kitty_capture_rate", ".1%"),
    ("kitty points an attack", "kitty_points_per_attack", ".1f"),
    ("bids a deal", "bids_per_deal", ".2f"),
    ("names the trump", "trump_named_rate", ".1%"),
    ("failed throws a deal", "failed_throws_per_deal", ".2f"),
    ("ms a move", "ms_per_move", ".3f"),
)
SIDE_BY_SIDE = 5  # with more teams than this, each gets a row of details rather than a column


class Grid(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def heading(summary: Summary) -> str:
    pair, each = summary["pairs"][0], " a pairing" if len(summary["pairs"]) > 1 else ""
    played = f"{pair['matches']:,} duplicate matches" if "matches" in pair else f"{pair['deals']:,} duplicate deals"
    kind = "95% intervals that allow for stopping early" if summary["until_decided"] else "95% intervals"
    return f"{played}{each}, rules {Rules(**summary['rules'])}, seed {summary['seed']}; ± marks {kind}"


def ranked(summary: Summary) -> list[Summary]:
    return sorted(summary["agents"], key=lambda agent: -agent["rating"])


def meetings(summary: Summary) -> dict[tuple[str, str], Summary]:
    """Each pair's result from both sides, by the name of a team and of its opponent."""
    both = {}
    for pair in summary["pairs"]:
        both[pair["first"], pair["second"]] = pair
        both[pair["second"], pair["first"]] = pair | {"win_rate": 1 - pair["win_rate"], "score": 0.0 - pair["score"]}
    return both


def tables(summary: Summary) -> list[Grid]:
    if len(summary["pairs"]) == 1:
        return [_duel_table(summary), _details_table(summary["agents"], numbered=False)]
    return [_ratings_table(summary), _cross_table(summary), _details_table(ranked(summary), numbered=True)]


def notes(summary: Summary) -> Iterator[str]:
    """The verdicts, and anything that a reader of them must know."""
    if summary["stopped"]:
        yield "Stopped early: these are the results so far."
    if cut_off := sum(pair.get("matches_cut_off", 0) for pair in summary["pairs"]):
        yield f"Matches cut off with no winner, each counted as half a win: {cut_off:,}."
    if len(summary["pairs"]) == 1:
        yield f"Verdict: {printable(summary['verdict'])}."
        return
    names = [agent["name"] for agent in ranked(summary)]
    results, met_all = meetings(summary), _met_all(summary)
    best_of_series = next((name for name in names if name not in met_all), None)
    for two in itertools.pairwise(name for name in names if name in met_all or name == best_of_series):
        yield printable(f"{two[0]} against {two[1]}: {results[two]['verdict']}.")


def _met_all(summary: Summary) -> list[str]:
    """The names of the teams that met all others, best first. That leaves out a series of checkpoints."""
    met = Counter(name for name, _ in meetings(summary))
    return [agent["name"] for agent in ranked(summary) if met[agent["name"]] == len(met) - 1]


def _cell(fields: Summary, name: str, style: str) -> str:
    possible = SHARES if name.endswith("_rate") else MATCH_SCORES if name == "score" and "matches" in fields else ANY
    return "-" if fields[name] is None else written(fields[name], fields.get(f"{name}_ci"), style, possible)


def _with_faults(table: Grid, agents: list[Summary]) -> Grid:
    if not any(agent["replaced_moves"] for agent in agents):
        return table
    rows = [[*row, f"{agent['replaced_moves']:,}"] for row, agent in zip(table.rows, agents, strict=True)]
    return Grid(table.title, [*table.header, "moves replaced"], rows)


def _duel_table(summary: Summary) -> Grid:
    agents, results, rows = summary["agents"], meetings(summary), []
    for agent, other in (agents, agents[::-1]):
        result = results[agent["name"], other["name"]]
        cells = _cell(result, "win_rate", ".1%"), _cell(result, "score", "+.3f")
        rows.append([printable(agent["name"]), agent["version"], *cells])
    won = "matches won" if summary["episode"] == "match" else "deals won"
    return _with_faults(Grid("Result", ["agent", "version", won, "score"], rows), agents)


def _numbered(agents: list[Summary]) -> list[str]:
    return [f"{place}. {printable(agent['name'])}" for place, agent in enumerate(agents, 1)]


def _ratings_table(summary: Summary) -> Grid:
    agents = ranked(summary)
    rows = [
        [name, agent["version"], _cell(agent, "rating", "+.0f")]
        for name, agent in zip(_numbered(agents), agents, strict=True)
    ]
    table = Grid("Ratings (Elo scale, average 0)", ["agent", "version", "rating"], rows)
    if any(agent["training_seconds"] is not None for agent in agents):
        table.header.append("minutes trained")
        for row, agent in zip(rows, agents, strict=True):
            row.append("-" if (seconds := agent["training_seconds"]) is None else f"{seconds / 60:.1f}")
    return _with_faults(table, agents)


def _cross_table(summary: Summary) -> Grid:
    agents, results = ranked(summary), meetings(summary)
    names = [agent["name"] for agent in agents]
    columns = _met_all(summary)
    rows = [
        [label, *(_cell(results[name, other], "win_rate", ".1%") if name != other else "-" for other in columns)]
        for label, name in zip(_numbered(agents), names, strict=True)
    ]
    return Grid("Wins of each row against each column", ["", *(f"{names.index(name) + 1}." for name in columns)], rows)


def _details_table(agents: list[Summary], numbered: bool) -> Grid:
    labels = [f"{place}." if numbered else printable(agent["name"]) for place, agent in enumerate(agents, 1)]
    grid = [["", *labels], *([title, *(_cell(agent, *how) for agent in agents)] for title, *how in DETAILS)]
    header, *rows = grid if len(agents) <= SIDE_BY_SIDE else [list(row) for row in zip(*grid, strict=True)]
    return Grid("Why, deal by deal", header, rows)


def aligned(table: Grid) -> str:
    grid, lines = [table.header, *table.rows], [table.title]
    widths = [max(map(wcswidth, column)) for column in zip(*grid, strict=True)]
    for row in grid:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  " + "   ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]))
    return "\n".join(lines)


def as_text(summary: Summary) -> str:
    return "\n\n".join([heading(summary), *map(aligned, tables(summary)), "\n".join(notes(summary))])


def as_csv(summary: Summary) -> bytes:
    """One row a pair: its own fields, and then each of its teams'. The BOM makes Excel read it as UTF-8."""
    agents = {agent["name"]: agent for agent in summary["agents"]}
    settings = {name: summary[name] for name in ("seed", "until_decided", "stopped", "version")}
    rows = []
    for pair in summary["pairs"]:
        teams = {f"{side}_{name}": value for side in ("first", "second") for name, value in agents[pair[side]].items()}
        teams = {name: value for name, value in teams.items() if name not in pair and not name.endswith("_name")}
        rows.append(pair | teams | {"rules": str(Rules(**summary["rules"]))} | settings)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)
