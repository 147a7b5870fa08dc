"""A recorded deal as frames for the page: every hand face up, and each move graded against the advisor's."""

from copy import copy
from dataclasses import replace
from functools import cached_property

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
    """A *turn* counts every question of the deal, and a *move* leaves out the passes."""

    def __init__(self, source: Source, deal: int, advisor: MoveAgent) -> None:
        self._source, self._deal, self._advisor = source, deal, advisor
        self._record = deal_at(source, deal)
        self._turns = [(copy(game), move.cards) for game, move in self._record.turns()]
        # A record from elsewhere may not tell what a seat held while the cards were drawn.
        self._known = {
            turn for turn, (game, _) in enumerate(self._turns) if self._record.knows_bidding or not game.drawing
        }

    @cached_property
    def _verdicts(self) -> list[Json]:
        searched = judged(self._record, self._advisor) if isinstance(self._advisor, Expert) else []
        verdicts = {verdict["turn"]: verdict for verdict in searched}
        return [
            verdicts.get(turn) or {"best": move_of(self._advisor, game) if turn in self._known else cards, **UNJUDGED}
            for turn, (game, cards) in enumerate(self._turns)
        ]

    def summary(self) -> Json:
        """A frame for each move, and for each seat's most costly pass."""
        costly = chargeable([each for each in self._verdicts if each["cost"]])
        missed = {each["turn"] for each in costly}
        frames = [self._frame(turn) for turn, (_, cards) in enumerate(self._turns) if cards or turn in missed]
        judged_moves = [move for frame in frames if (move := frame["move"])["cards"] and move["turn"] in self._known]
        grades = [[move["grade"] for move in judged_moves if move["seat"] == seat] for seat in SEATS]
        finished, setup = self._record.finished(), self._record.setup
        levels = [setup.level, setup.attackers_level]
        return {
            "deal": self._deal,
            "deals": count_records(self._source),
            "players": [name[:LONGEST_NAME] for name in self._record.players],
            "labels": labels(self._record.players),
            "taken_back": self._record.taken_back,
            "agreement": [(own.count("best"), len(own)) for own in grades],  # the advisor's moves, out of those judged
            "advisor": self._advisor.name,
            "levels": levels[::-1] if (finished.dealer or 0) % 2 else levels,
            "frames": [*frames, {"scene": game_scene(finished, SEATS), "move": None}],
        }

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
        for game, cards in self._turns[:turn]:
            if not game.drawing:
                later.append(cards)
            elif (chance := next_chance(game, chance)) and cards:
                bids[chance] = cards
        now, rules = self._turns[turn][0], self._record.rules
        levels = [setup.level, setup.attackers_level or setup.level]
        moment = Moment(bids, next_chance(now, chance) if now.drawing else None, later)
        session = Session(bots, rules, None)
        session.go_to(Match(rules, levels[::-1] if first % 2 else levels), setup, moment, bid_anew=now.drawing)
        return session

    def _frame(self, turn: int) -> Json:
        """The hands as they were before a move, and the middle of the table as it was after."""
        (game, cards), verdict = self._turns[turn], self._verdicts[turn]
        scene, sorter = game_scene(game, SEATS), sorter_for(game)
        if cards:
            (after := copy(game)).play(cards)
            later = game_scene(after, [])
            scene |= {part: later[part] for part in ("bids", "trump", "dealer", "trick", "points")}
        made, best = sorter.names(cards), sorter.names(verdict["best"])
        grade = _grade(verdict, made == best) if turn in self._known else None
        move = {"turn": turn, "seat": game.seat, "ask": game.phase, "cards": made, "policy": best, "grade": grade}
        return {"scene": scene, "move": move | {name: verdict[name] for name in UNJUDGED}}


def _grade(verdict: Json, is_best: bool) -> str | None:
    if is_best or verdict["about_equal"]:
        return "best" if is_best else "equal"
    return None if verdict["cost"] is None else next(name for name, least in GRADES if verdict["cost"] >= least)
