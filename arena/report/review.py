"""A review in words, for the terminal and as one HTML page."""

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
DEALS_IN_TEXT = 20  # of each player
Pieces = list[str | list[str]]  # words, and lists of cards


def as_text(review: Json) -> str:
    lines = [_heading(review), *_notes(review), "", aligned(_grid(review))]
    for grid in _deal_grids(review, DEALS_IN_TEXT):
        lines += ["", aligned(grid)]
    for title, moves in _worst(review).items():
        lines += ["", title]
        for move in moves:
            lines.append(f"  {_headline(move)}")
            for label, pieces in _details(move):
                words = (each if isinstance(each, str) else " ".join(each) for each in pieces)
                lines.append(f"    {label:8}{' '.join(words)}")
    return "\n".join([*lines, "", METHOD])


def as_html(review: Json) -> str:
    return rendered(
        "review.html",
        title="Review",
        heading=_heading(review),
        notes=_notes(review),
        grids=[_grid(review), *_deal_grids(review)],
        charts=[],
        worst=_worst(review),
        headline=_headline,
        details=_details,
        signs=SIGNS,
        method=METHOD,
        package=review["package"],
    )


def _heading(review: Json) -> str:
    advisor = f"{printable(review['advisor']['name'])} ({review['advisor']['version']})"
    return f"Deals judged by a search with {advisor}: {review['deals']:,}; ± marks 95% intervals"


def _notes(review: Json) -> list[str]:
    notes = ["Stopped early: these are the results so far."] * review["stopped"]
    return notes + ["There is no move to judge; those of autoplay or the referee are left out."] * (not review["moves"])


def _grid(review: Json) -> Grid:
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


def _deal_grids(review: Json, most: int | None = None) -> Iterator[Grid]:
    for name, player in review["players"].items():
        deals = sorted(player["by_deal"], key=lambda each: -each["cost"])[:most]
        rows = [[f"deal {each['deal']}", f"{each['cost']:.1%}"] for each in deals]
        yield Grid(f"The deals that cost {printable(name)} most", ["", "chance of winning"], rows)


def _worst(review: Json) -> dict[str, list[Json]]:
    players = review["players"].items()
    return {f"The worst moves of {printable(name)}": player["worst"] for name, player in players if player["worst"]}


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
    lines: list[tuple[str, Pieces]] = [
        ("table", [standing]),
        ("so far", shown),
        ("hand", [view["hand"]]),
        ("made", [move["cards"] or "pass", f"wins {move['win_chance']:.1%}"]),
        ("better", [move["best"] or "pass", f"wins {move['best_win_chance']:.1%}"]),
        ("why", [reason["en"] for reason in move["reasons"]]),
    ]
    return [line for line in lines if line[1]]
