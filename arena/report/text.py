"""A summary in words and tables, for the terminal and the HTML page alike, and as CSV."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wcwidth import wcswidth

from ...env.rules import Rules
from ...errors import printable
from ..intervals import MATCH_SCORE_RANGE, RATE_RANGE, UNBOUNDED, written
from .summary import Summary

DETAILS = (  # a heading, a field of an agent, and how it is written
    ("wins defending", "defending_win_rate", ".1%"),
    ("wins attacking", "attacking_win_rate", ".1%"),
    ("points per attack", "points_per_attack", ".1f"),
    ("takes the kitty", "kitty_capture_rate", ".1%"),
    ("kitty points per attack", "kitty_points_per_attack", ".1f"),
    ("bids per deal", "bids_per_deal", ".2f"),
    ("names the trump", "trump_named_rate", ".1%"),
    ("failed throws per deal", "failed_throws_per_deal", ".2f"),
    ("ms per move", "ms_per_move", ".3f"),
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


def grids(summary: Summary) -> Iterator[Grid]:
    """A duel's result, or a tournament's ratings and cross table; and then the details."""
    is_duel, results = len(summary["pairs"]) == 1, meetings(summary)
    agents = summary["agents"] if is_duel else ranked(summary)
    places = {agent["name"]: f"{place}." for place, agent in enumerate(agents, 1)}
    labels = [printable(name if is_duel else f"{place} {name}") for name, place in places.items()]
    columns = {"agent": labels, "version": [agent["version"] for agent in agents]}
    if is_duel:
        won = "matches won" if summary["episode"] == "match" else "deals won"
        columns[won] = _column(results.values(), "win_rate", ".1%")
        columns["score"] = _column(results.values(), "score", "+.3f")
    else:
        columns["rating"] = _column(agents, "rating", "+.0f")
        seconds = [agent["training_seconds"] for agent in agents]
        if any(each is not None for each in seconds):
            columns["minutes trained"] = ["-" if each is None else f"{each / 60:.1f}" for each in seconds]
    if any(agent["replaced_moves"] for agent in agents):
        columns["moves replaced"] = _column(agents, "replaced_moves", ",")
    yield _grid("Result" if is_duel else "Ratings (Elo scale, average 0)", columns)
    if not is_duel:
        columns = {"": labels}
        for other in _met_all(summary):
            columns[places[other]] = _column((results.get((name, other), {}) for name in places), "win_rate", ".1%")
        yield _grid("Wins of each row against each column", columns)
    columns = {"": labels if is_duel else [*places.values()]} | {
        title: _column(agents, *how) for title, *how in DETAILS
    }
    header, *rows = ([title, *cells] for title, cells in columns.items())
    yield (Grid("Breakdown", header, rows) if len(agents) <= SIDE_BY_SIDE else _grid("Breakdown", columns))


def _grid(title: str, columns: dict[str, list[str]]) -> Grid:
    return Grid(title, list(columns), list(map(list, zip(*columns.values(), strict=True))))


def _column(rows: Iterable[Summary], name: str, style: str) -> list[str]:
    """One field of each row, with its interval if it has one."""
    return [
        "-" if row.get(name) is None else written(row[name], row.get(f"{name}_ci"), style, possible_values(row, name))
        for row in rows
    ]


def possible_values(row: Summary, name: str) -> tuple[float, float]:
    return RATE_RANGE if name.endswith("_rate") else MATCH_SCORE_RANGE if "matches" in row else UNBOUNDED


def aligned(grid: Grid) -> str:
    """As text: the first column flush left, and the others flush right."""
    rows, lines = [grid.header, *grid.rows], [grid.title]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  " + "   ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]))
    return "\n".join(lines)


def as_text(summary: Summary) -> str:
    return "\n\n".join([heading(summary), *map(aligned, grids(summary)), "\n".join(notes(summary))])


def as_csv(summary: Summary) -> bytes:
    """One row a pair: its own fields, and then each of its teams'."""
    agents = {agent["name"]: agent for agent in summary["agents"]}
    settings = {name: summary[name] for name in ("seed", "until_decided", "stopped", "version")}
    rows = []
    for pair in summary["pairs"]:
        teams = {f"{side}_{name}": value for side in ("first", "second") for name, value in agents[pair[side]].items()}
        teams = {name: value for name, value in teams.items() if name not in pair and not name.endswith("_name")}
        rows.append(pair | teams | {"rules": str(Rules(**summary["rules"]))} | settings)
    return csv_of(rows)


def csv_of(rows: list[Summary]) -> bytes:
    """The BOM makes Excel read it as UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(name for row in rows for name in row))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return ("'" if value.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(value)
