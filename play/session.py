"""A match between the person and three bots. It moves one step when asked, and a step that fails changes nothing."""

import secrets
from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..agents.base import MoveAgent
from ..arena.moves import Question
from ..arena.records import record_line
from ..env.game import Game
from ..env.match import Match
from ..env.moves import IllegalMove
from ..env.rules import Rules
from ..env.setups import Setup
from ..errors import InputError
from .choices import forced_move, legal_bids, move_of, options
from .dealing import PERSON, Dealing, Made, late_bids
from .scenes import Json, dealing_scene, game_scene, labels
from .shelf import MatchRecord, Shelf


class BotFailure(InputError):
    """A bot gave no move. The message may quote its hand, so only `name` is for the page."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class Bots(NamedTuple):
    partner: MoveAgent
    opponents: MoveAgent

    @property
    def names(self) -> list[str]:
        return [agent.name for agent in self]

    @property
    def players(self) -> list[str]:
        return ["person", self.opponents.name, self.partner.name, self.opponents.name]

    def forget(self) -> None:
        for agent in self:
            agent.forget()


@dataclass(frozen=True)
class Moment:
    """A place in a deal, to come back to."""

    bids: Made  # those that bots have yet to show included
    chance: int | None  # the person's present one; None once the bidding is over
    later: list[list[str]]  # every move from the first burial on


class Session:
    """A match and its present deal. With no `shelf`, it is one deal for practice."""

    def __init__(self, bots: Bots, rules: Rules, shelf: Shelf | None, seed: int | None = None) -> None:
        # One more with each change. It starts anywhere, so that a tab left over from another match is stale too.
        self.version = secrets.randbits(48)
        self.shelf = shelf
        self.decks = np.random.default_rng(seed)
        self.new_match(bots, rules)

    def new_match(self, bots: Bots, rules: Rules) -> None:
        for agent in bots:
            agent.expect_rules(rules)
        self._deal(bots, Match(rules))
        self.record = MatchRecord()

    def next_deal(self) -> None:
        if not self._game.over or self.match.winner is not None or self.shelf is None:
            raise _not_now("start the next deal")
        self._deal(self.bots, self.match)

    def _deal(self, bots: Bots, before: Match) -> None:
        decks = deepcopy(self.decks)
        game = Game(before.rules, before.next_setup(decks))
        replaced: list[tuple[int, Question]] = []  # the turns at which a player did not make its own move
        self._dealing = Dealing.begin(game, partial(_bots_move, bots, replaced))
        self.bots, self.before, self.decks, self.replaced, self.taken_back = bots, before, decks, replaced, False
        self._later: list[list[str]] = []
        self.undo: list[Moment] = []  # before each of the person's moves
        self.version += 1

    def _decide(self, game: Game) -> list[str]:
        return _bots_move(self.bots, self.replaced, game)

    @property
    def _game(self) -> Game:
        """The deal once its cards have arrived."""
        return self._dealing.outcome

    @property
    def setup(self) -> Setup:
        return self._game.setup

    @property
    def match(self) -> Match:
        """The standing now. It differs from `before` once the deal is over."""
        return self._standing(self.before.rules)

    def _standing(self, rules: Rules) -> Match:
        match = replace(self.before, rules=rules, levels=[*self.before.levels])
        if self._game.over:
            match.record_table(self._game.table)
        return match

    @property
    def moment(self) -> Moment:
        return Moment(self._dealing.made, self._dealing.chance or None, [*self._later])

    def go_to(self, before: Match, setup: Setup, moment: Moment, bid_anew: bool = False) -> None:
        """Move to a moment of a deal. Raises `InputError`, and changes nothing, if its moves are illegal."""
        game = Game(before.rules, setup)
        dealing = Dealing.resumed(game, moment.bids, moment.chance or 0, self._decide if bid_anew else None)
        for cards in moment.later:
            game.play(cards)
        self._dealing, self.before, self._later = dealing, before, [*moment.later]
        self.version += 1

    def take_back(self) -> None:
        """Go back to before the person's last move, in a deal that is not over."""
        if not self.undo or self._game.over:
            raise _not_now("take back a move")
        self.go_to(self.before, self.setup, self.undo[-1])
        self.bots.forget()
        self.undo, self.taken_back = self.undo[:-1], True
        now = self.turn().turn
        self.replaced[:] = [(turn, each) for turn, each in self.replaced if turn < now or each.seat != PERSON]

    @property
    def _asked(self) -> Game | None:
        """The game, if the person can move in it now."""
        if self._dealing.chance:
            return self._dealing.openings.get(self._dealing.chance)
        return self._game if self._game.seat == PERSON and not self._game.over else None

    @property
    def _waits(self) -> bool:
        """Whether nothing can happen until the person acts."""
        return self._game.over or (self._asked is not None and (not self._dealing.chance or self._dealing.last_call))

    def turn(self) -> Game:
        """A copy of the game with the person to act."""
        if self._asked is None:
            raise _not_now("move")
        return copy(self._asked)

    def step(self) -> None:
        """Deal a round of cards, or let one bot move."""
        if self._waits:
            raise _not_now("go on without the person's move")
        if self._dealing.chance:
            self._dealing = self._dealing.passed()
        else:
            self._play(self._decide(self._game))
        self.version += 1

    def autoplay(self, agent: MoveAgent) -> None:
        """Let an agent make the person's move. The record marks it as replaced."""
        self.move(move_of(agent, self.turn()), is_own=False)

    def move(self, cards: Sequence[str], is_own: bool = True) -> None:
        """Make the person's move. No cards pass a bid."""
        game, before = self.turn(), self.moment
        asked = game.turn, Question.at(game.sight()[0])
        if cards or not before.chance:
            game.play(cards)
            self.replaced[:] = [each for each in self.replaced if each[0] < asked[0]]
        if not is_own:
            self.replaced.append(asked)
        if not before.chance:
            self._play(cards)
        elif cards:
            self.bots.forget()  # they were asked ahead, about cards that they have yet to draw
            self._dealing = self._dealing.after_bid(cards, self._decide)
        else:
            self._dealing = self._dealing.passed()
        self.undo.append(before)
        self.version += 1

    def _play(self, cards: Sequence[str]) -> None:
        game, moves = self._game, [list(cards)]
        if game.rules.rebury and game.phase != "play":
            (after := copy(game)).play(cards)
            moves += late_bids(after, self._decide)
        for move in moves:
            game.play(move)
        self._later += moves
        if game.over:
            notes = {"taken_back": self.taken_back, "replaced": [question for _, question in self.replaced]}
            notes = {name: value for name, value in notes.items() if value}
            self.record.lines.append(record_line(game, self.bots.players, **notes))
            if self.shelf:
                self.shelf.save(self.record)

    def state(self) -> Json:
        """All that the page is told."""
        game, match = self._game, self.match
        free = self._standing(replace(match.rules, must_play=()))
        return {
            "version": self.version,
            "players": self.bots.players,
            "rules": match.rules.to_dict(),
            "labels": labels(self.bots.players),
            "levels": self.before.levels,
            "next_levels": match.levels,
            "is_stopped": (free.levels, free.winner) != (match.levels, match.winner),  # by a level that must be played
            "deals": match.deals,
            "recorded": len(self.record.lines),  # fewer, if the record was moved away
            "winner": match.winner,
            "scene": dealing_scene(game.setup, self._dealing) if self._dealing.chance else game_scene(game, [PERSON]),
            "ask": self._asked and _question(self._asked),
            "waits": self._waits,
            "next_dealer": match.dealer if game.over else None,
            "can_take_back": bool(self.undo) and not game.over,
            "practice": self.shelf is None,
            "record": self.record.name,
            "not_saved": self.shelf and self.shelf.problem,
        }


def _bots_move(bots: Bots, replaced: list[tuple[int, Question]], game: Game) -> list[str]:
    """Ask the bot to act, and note in `replaced` whether its move was replaced. Notes of later turns are dropped."""
    agent = bots.opponents if (game.seat - PERSON) % 2 else bots.partner
    before = agent.replaced
    try:
        cards = move_of(agent, game)
    except InputError as error:
        raise BotFailure(agent.name, str(error)) from None
    replaced[:] = [each for each in replaced if each[0] < game.turn]
    if agent.replaced > before:
        replaced.append((game.turn, Question.at(game.sight()[0])))
    return cards


def _question(game: Game) -> Json:
    if game.phase == "bid":
        return {"bids": legal_bids(game)}
    question = {"allowed": options(game, [])["allowed"], "forced": forced_move(game), "lead": None}
    plays = game.view()["plays"]
    if following := len(plays) % 4:
        lead = plays[-following]["cards"]
        question["lead"] = {"size": len(lead), "suit": game.slots.suit_of(lead[0])}
    return question


def _not_now(what: str) -> IllegalMove:
    return IllegalMove(f"this is not the time to {what}", "not_now")
