"""A deal as the page draws it. A scene is made of views, so it holds only the cards of the seats that it is given."""

from collections.abc import Collection, Sequence
from typing import Any

from ..arena.report.labels import short_labels
from ..env.game import Game
from ..env.names import Slots, points_of
from ..env.rules import Rules
from ..env.setups import Setup, blank_deal
from ..env.terms import DRAWN, RANK_NAMES, TARGET, TRUMP_NAMES
from .dealing import PERSON, Dealing, drawn_by

Json = dict[str, Any]
LONGEST_LABEL = 14  # of a player on the table

# From left to right after the trumps, so that red and black take turns.
SUIT_ORDERS = {"S": "THCD", "H": "TSDC", "C": "THSD", "D": "TSHC", "NT": "TSHCD"}


class Sorter:
    """Sorts cards as a player holds them: trumps first, and each suit from high to low."""

    def __init__(self, level: str, trump: str | None) -> None:
        self._order = SUIT_ORDERS[trump or "NT"]
        table = blank_deal(Rules()).copy()[0]["now"]["table"]
        table["level"], table["trump"] = RANK_NAMES.index(level), TRUMP_NAMES.index(trump or "NT")
        self._slots = Slots(table)

    def place(self, name: str) -> tuple[int, int]:
        return self._order.index(self._slots.suit_of(name)), -self._slots.action_for(name)

    def names(self, names: Sequence[str]) -> list[str]:
        return sorted(names, key=self.place)

    def hand(self, names: Sequence[str]) -> list[Json]:
        return [{"name": name, "suit": self._slots.suit_of(name)} for name in self.names(names)]


def labels(names: Sequence[str], longest: int = LONGEST_LABEL) -> list[str]:
    short = short_labels(names, longest)
    return [short[name] for name in names]


def sorter_for(game: Game) -> Sorter:
    return Sorter(game.setup.level, game.view()["trump"])


def dealing_scene(setup: Setup, dealing: Dealing) -> Json:
    """What the person sees while the cards arrive."""
    # The game after the latest bid may have run on, but only to the next bid or the burying, so its bids still stand.
    view: Json = dealing.standing.view() if dealing.standing else {"trump": None, "dealer": setup.dealer, "bids": []}
    hands = [drawn_by(setup, seat, dealing.dealt) for seat in range(4)]
    sorter = Sorter(setup.level, view["trump"])
    return {
        **_blank_scene(setup, view),
        "dealt": dealing.dealt,
        "counts": [len(hand) for hand in hands],
        "hands": [sorter.hand(hand) if seat == PERSON else None for seat, hand in enumerate(hands)],
    }


def game_scene(game: Game, seats: Collection[int]) -> Json:
    """A game with the hands of some seats face up. While they bid, it gives away who can: that is for replays only."""
    view, sorter = game.view(), sorter_for(game)
    plays = view["plays"]
    for play in plays:
        play["cards"] = sorter.names(play["cards"])
        if shown := play.get("shown"):
            fine = {"none": 0, "flat": 10, "cards": 10 * (len(shown) - len(play["cards"]))}[game.rules.throw_penalty]
            play |= {"shown": sorter.names(shown), "penalty": -fine if (play["seat"] - view["dealer"]) % 2 else fine}
    done = len(plays) - len(plays) % 4
    scene = {
        **_blank_scene(game.setup, view),
        "phase": game.phase,
        "dealt": view["dealt"],
        "turn": None if game.over else game.seat,
        "counts": [len(game.hand(seat)) for seat in range(4)],
        "hands": [sorter.hand(game.hand(seat)) if seat in seats else None for seat in range(4)],
        "points": game.points,
    }
    if plays:
        scene["trick"] = {"plays": plays[done:] or plays[-4:], "winner": game.winner}
    if done:
        winner = plays[done]["seat"] if plays[done:] else game.winner
        scene["last_trick"] = {"plays": plays[done - 4 : done], "winner": winner}
    earlier = game.record["handed_on"][: game.table["reburials"]]
    scene["reburying"] = game.phase == "bid" and not game.drawing
    if game.phase == "bury" and game.seat in seats:
        scene["taken"] = sorter.names(game.slots.names(earlier[-1]) if len(earlier) else game.setup.deck[DRAWN:])
    elif game.over or (not game.drawing and view.get("burier", game.dealer) in seats):
        scene["kitty"] = sorter.names(game.kitty)
    elif len(earlier) and len(seats) == 1:
        scene["handed_on"] = sorter.names(game.view(*seats)["buried"])
    if game.over:
        scene["result"] = {
            "scores": game.scores,
            "buried_points": points_of(game.kitty),
            "multiplier": game.kitty_multiplier,
            "hooked": bool(game.table["hooked"]),
            "captured": (game.winner - view["dealer"]) % 2 == 1,
            "penalties": sum(play.get("penalty", 0) for play in plays),
        }
    return scene


def _blank_scene(setup: Setup, view: Json) -> Json:
    return {
        **{name: view.get(name) for name in ("trump", "dealer", "bids", "flipped")},
        "phase": "bid",
        "level": setup.level,
        "turn": None,
        "points": 0,
        "target": TARGET,
        "reburying": False,  # a bid now takes the buried kitty
        "trick": None,  # between tricks, the one just finished
        "last_trick": None,
        "taken": [],  # the kitty, while a seat holds it
        "handed_on": [],  # what the seat buried, if another has taken it since
        "kitty": [],
        "result": None,
    }
