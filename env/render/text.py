"""A deal as text. It is plain ASCII, which every terminal and log file takes."""

from itertools import groupby

from ..game import Game
from ..match import Match
from .scene import scene_of


def deal_text(game: Game, match: Match | None = None) -> str:
    """The deal as a spectator sees it, every hand included. `>` marks the seat to act, and `|` parts the suits."""
    scene = scene_of(game, match)
    lines = [*scene.headlines, ""]
    for seat, place in enumerate(scene.places):
        suits = " | ".join(" ".join(cards) for _, cards in groupby(place.hand, game.slots.suit_of))
        lines.append(f"{'>' if place.to_act else ' '} player_{seat} {place.role:8} {suits}")
        if place.shown:
            lines.append(f"{'':20}-> {' '.join(place.shown)}" + (f"  ({place.note})" if place.note else ""))
    lines.append(f"  {'kitty':17} {' '.join(scene.kitty) or '(taken up)'}")
    return "\n".join(line.rstrip() for line in lines) + "\n"
