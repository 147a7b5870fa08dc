"""A recorded deal as frames for the page: every hand face up, and each move graded against the advisor's."""

from copy import copy
from dataclasses import replace
from functools import cache

from ..agents.base import MoveAgent
from ..agents.search.expert import Expert
from ..arena.records import count_records
from ..arena.reviewing.judge import chargeable, judged
from ..env.match import Match
from ..errors import InputError
from .choices import hints, move_of
from .dealing import next_chance
from .listing import LONGEST_NAME, deal_at
from .scenes import Json, game_scene, labels, sorter_for
from .session import Bots, Moment, Session
from .shelf import Source

SEATS = range(4)
GRADES = (("blunder", 0.12), ("mistake", 0.05), ("inaccuracy", 0.02), ("good", 0.0))  # from these costs up
UNJUDGED = dict.fromkeys(("cost", "win_chance", "best_win_chance", "about_equal"))


class Review:
    """A *turn* counts every question of the deal, and a *move* leaves out the passes.

    The frames need no advisor, so the page shows them at once. It then asks for the grades, seat by seat.
    """

    def __init__(self, source: Source, deal: int, advisor: MoveAgent) -> None:
        self._source, self._deal, self._advisor = source, deal, advisor
        self._record = deal_at(source, deal)
        self._turns = [(copy(game), move) for game, move in self._record.turns()]
        # A record from elsewhere may not tell what a seat held while the cards were drawn.
        self._known = {
            turn for turn, (game, _) in enumerate(self._turns) if self._record.knows_bidding or not game.drawing
        }
        self.grades = cache(self._grades)

    def summary(self) -> Json:
        """The deal with a frame for each move, and no grades."""
        frames = [self._frame(turn) for turn, (_, move) in enumerate(self._turns) if move.cards]
        finished, setup = self._record.finished(), self._record.setup
        levels = [setup.level, setup.attackers_level]
        return {
            "deal": self._deal,
            "deals": count_records(self._source),
            "players": [name[:LONGEST_NAME] for name in self._record.players],
            "labels": labels(self._record.players),
            "rules": self._record.rules.to_dict(),
            "taken_back": self._record.taken_back,
            "advisor": self._advisor.name,
            "searches": isinstance(self._advisor, Expert),
            "levels": levels[::-1] if (finished.dealer or 0) % 2 else levels,
            "frames": [*frames, {"scene": game_scene(finished, SEATS), "move": None}],
        }

    def _grades(self, seat: int) -> Json:
        """The frames of the moves that a seat made itself, and of its most costly pass, each with its grade."""
        if isinstance(self._advisor, Expert):
            # A player may hold several seats, so here each seat is a player.
            verdicts = judged(replace(self._record, players=tuple("0123")), self._advisor, str(seat))
            verdicts = [each for each in chargeable(verdicts) if each["cards"] or each["cost"]]
        else:
            verdicts = [
                {"turn": turn, "best": move_of(self._advisor, game), **UNJUDGED}
                for turn, (game, move) in enumerate(self._turns)
                if move.seat == seat and move.cards and not move.replaced
            ]
        return {"frames": [self._frame(each["turn"], each) for each in verdicts]}

    def hints(self, turn: int) -> list[Json]:
        return hints(self._advisor, self._turns[turn][0]) if turn in self._known else []

    def practice(self, turn: int, bots: Bots) -> Session:
        """The deal from a turn on, with the table turned so that the person sits in that seat."""
        if not self._turns:
            raise InputError("the deal has no move to try again")
        turn, setup = min(turn, len(self._turns) - 1), self._record.setup
        first = (setup.first - self._turns[turn][0].seat) % 4
        setup = replace(setup, first=first, dealer=None if setup.dealer is None else first)
        bids, later, chance = {}, [], 0
        for game, move in self._turns[:turn]:
            if not game.drawing:
                later.append(move.cards)
            elif (chance := next_chance(game, chance)) and move.cards:
                bids[chance] = move.cards
        now, rules = self._turns[turn][0], self._record.rules
        levels = [setup.level, setup.attackers_level or setup.level]
        moment = Moment(bids, next_chance(now, chance) if now.drawing else None, later)
        session = Session(bots, rules, None)
        session.go_to(Match(rules, levels[::-1] if first % 2 else levels), setup, moment, bid_anew=now.drawing)
        return session

    def _frame(self, turn: int, verdict: Json | None = None) -> Json:
        """The hands as they were before a move, and the middle of the table as it was after."""
        game, made = self._turns[turn]
        scene, sorter = game_scene(game, SEATS), sorter_for(game)
        if made.cards:
            (after := copy(game)).play(made.cards)
            later = game_scene(after, [])
            scene |= {part: later[part] for part in ("bids", "trump", "dealer", "trick", "points")}
        cards = sorter.names(made.cards)
        move = {"turn": turn, "seat": game.seat, "ask": game.phase, "cards": cards, **UNJUDGED}
        move["replaced"] = made.replaced and turn in self._known
        if verdict:
            best = sorter.names(verdict["best"])
            move |= {name: verdict[name] for name in UNJUDGED} | {
                "policy": best,
                "grade": _grade(verdict, cards == best),
            }
        return {"scene": scene, "move": move}


def _grade(verdict: Json, is_best: bool) -> str | None:
    if is_best or verdict["about_equal"]:
        return "best" if is_best else "equal"
    return None if verdict["cost"] is None else next(name for name, least in GRADES if verdict["cost"] >= least)
