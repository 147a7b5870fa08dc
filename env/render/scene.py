"""What a spectator is shown of a deal: the words and cards that `text.py` and `picture.py` lay out."""

from typing import Any, NamedTuple

from ..game import Game
from ..match import Match

TRUMP_WORDS = {None: "not set", "S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds", "NT": "none (NT)"}


class Place(NamedTuple):
    """What is shown of one seat."""

    role: str  # "dealer", "defends", "attacks", or "" while there is no dealer
    to_act: bool
    hand: list[str]
    shown: list[str]  # the seat's bid, or its cards in the present or last trick
    note: str


class Scene(NamedTuple):
    headlines: list[str]
    places: list[Place]
    kitty: list[str]


def scene_of(game: Game, match: Match | None = None) -> Scene:
    view = game.view()
    headlines = [
        f"Level {view['level']}, trump {TRUMP_WORDS[view['trump']]}, attackers' points {game.points}",
        _progress(game, view),
    ]
    if match is not None:
        headlines.append(_standing(match))
    shown = _shown(game, view)
    places = [
        Place(_role(game, seat), seat == game.seat and not game.over, game.hand(seat), *shown.get(seat, ([], "")))
        for seat in range(4)
    ]
    return Scene(headlines, places, game.kitty)


def _role(game: Game, seat: int) -> str:
    if game.dealer is None:
        return ""
    return ("dealer", "attacks", "defends", "attacks")[(seat - game.dealer) % 4]


def _progress(game: Game, view: dict[str, Any]) -> str:
    if game.over:
        score = game.scores[view["dealer"]]
        kitty = f"; the kitty gave {game.kitty_points} points" if game.kitty_points else ""
        return f"The {'defenders' if score > 0 else 'attackers'} win the deal, with a score of {abs(score):+}{kitty}"
    stage = {
        "bid": f"{view['dealt']} of 100 cards drawn" if game.drawing else "A stronger bid may take the kitty",
        "bury": f"Nobody bid, and {view['flipped']} was flipped"
        if view["flipped"] and not view["bids"]
        else "The bidding is over",
        "play": f"Trick {len(view['plays']) // 4 + 1}",
    }[game.phase]
    picked = f", and has picked {' '.join(game.picked)}" if game.picked else ""
    return f"{stage}: player_{game.seat} is to {game.phase}{picked}"


def _standing(match: Match) -> str:
    if match.winner is not None:
        return f"Seats {match.winner} and {match.winner + 2} win the match"
    return f"Match: seats 0 and 2 are at level {match.levels[0]}, seats 1 and 3 at level {match.levels[1]}"


def _shown(game: Game, view: dict[str, Any]) -> dict[int, tuple[list[str], str]]:
    """Each seat's cards in the middle, and a note on them. A finished trick stays until the next lead."""
    if not (plays := view["plays"]):
        return {bid["seat"]: (bid["cards"], "bid") for bid in view["bids"]}
    trick = plays[(len(plays) - 1) // 4 * 4 :]
    shown = {}
    for play in trick:
        notes = ["led"] if play is trick[0] else []
        if "shown" in play:
            notes.append(f"failed to throw {' '.join(play['shown'])}")
        if play["seat"] == game.winner:
            notes.append("won" if len(trick) == 4 else "winning")
        shown[play["seat"]] = (play["cards"], ", ".join(notes))
    return shown
