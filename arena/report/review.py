"""A review in words, for the terminal and as one HTML page."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...agents.reason_words import SIGNS
from ...env.moves import SUIT_WORDS
from ...env.views.reader import sight_of
from ...errors import printable
from ..intervals import written
from ..reviewing.judge import Json
from ..reviewing.run import KINDS
from .page import rendered
from .text import Grid, aligned

METHOD = (
    "A move's cost is the chance of winning the deal that it gave up against the advisor's best move, judged from what"
    " that seat could see. Moves that cannot be told apart cost nothing. A deal's"
    " cost is the sum of one seat's moves, and intervals are taken over decks."
)
COSTS = (0.0, math.inf)
Pieces = list[str | list[str]]  # words, and lists of cards


def as_text(review: Json) -> str:
    blocks = ["\n".join([_heading(review), *_notes(review)]), aligned(_table(review))]
    for title, moves in _worst(review):
        lines = [title]
        for headline, details in moves:
            lines.append(f"  {headline}")
            for label, pieces in details:
                lines.append(
                    f"    {label:8}" + " ".join(each if isinstance(each, str) else " ".join(each) for each in pieces)
                )
        blocks.append("\n".join(lines))
    return "\n\n".join([*blocks, METHOD])


def as_html(review: Json) -> str:
    values = {
        "heading": _heading(review),
        "notes": _notes(review),
        "tables": [_table(review)],
        "worst": list(_worst(review)),
    }
    return rendered(
        "review.html", **values, title="Review", charts=[], signs=SIGNS, method=METHOD, package=review["package"]
    )


def _heading(review: Json) -> str:
    advisor = f"{printable(review['advisor']['name'])} ({review['advisor']['version']})"
    return f"Deals judged by {advisor}: {review['deals']:,}; ± marks 95% intervals"


def _notes(review: Json) -> list[str]:
    return ["Stopped early: these are the results so far."] * review["stopped"]


def _table(review: Json) -> Grid:
    rows = []
    for name, player in sorted(review["players"].items(), key=lambda each: each[1]["cost_per_deal"]):
        fields = (("cost_per_deal", ".1%"), ("score_cost_per_deal", ".2f"))
        costs = [written(player[field], player[f"{field}_ci"], style, COSTS) for field, style in fields]
        rows.append(
            [
                printable(name),
                f"{player['deals']:,}",
                *costs,
                *(f"{player[kind]:.1%}" for kind in (*KINDS, "agreement")),
            ]
        )
    return Grid(
        "Cost a deal, for each seat held", ["player", "deals", "chance of winning", "score", *KINDS, "same move"], rows
    )


def _worst(review: Json) -> Iterator[tuple[str, list[tuple[str, list[tuple[str, Pieces]]]]]]:
    for name, player in review["players"].items():
        if player["worst"]:
            yield (
                f"The worst moves of {printable(name)}",
                [(_headline(move), _details(move)) for move in player["worst"]],
            )


def _headline(move: Json) -> str:
    where = f"trick {move['trick']}, " if move["trick"] else ""
    cost = f"{move['cost']:.1%} and {move['score_cost']:.2f} in score"
    return f"Deal {move['deal']}, {where}seat {move['seat']} {move['kind']}: it cost {cost}"


def _details(move: Json) -> list[tuple[str, Pieces]]:
    view = move["view"]
    standing = f"level {view['level']}, trump {SUIT_WORDS.get(view['trump'], 'none')}"
    if view["ask"] == "play":
        role = "attacking" if (view["seat"] - view["dealer"]) % 2 else "defending"
        standing += f", {role}; the attackers have {sight_of(view)['table']['points'][0]}"
    else:
        standing += f", {view['dealt']} cards drawn"
    before = view["plays"][len(view["plays"]) // 4 * 4 :] if view["ask"] == "play" else view["bids"]
    shown: Pieces = [piece for each in before for piece in (f"seat {each['seat']}:", each["cards"])]
    lines: list[tuple[str, Pieces]] = [("table", [standing]), ("so far", shown), ("hand", [view["hand"]])]
    lines += [
        (label, [move[cards] or "pass", f"wins {move[chance]:.1%}"])
        for label, cards, chance in (("made", "cards", "win_chance"), ("better", "best", "best_win_chance"))
    ]
    return [line for line in (*lines, ("why", [reason["en"] for reason in move["reasons"]])) if line[1]]
