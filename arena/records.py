"""Game records: JSON Lines, one finished deal a line. docs/reference/formats.md describes the format."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import numpy as np

from ..env.game import Game
from ..env.match import Match
from ..env.moves import are_legal
from ..env.names import Slots, card_indices, whole_number
from ..env.rules import OPTIONS, Rules, read_options
from ..env.setups import Setup, setup_of
from ..env.terms import CARD_NAMES, DRAWN, MAX_BIDS, TRUMP_NAMES
from ..env.views.fields import entries, field, flag, seat_in
from ..env.views.writer import bids_of, plays_of
from ..errors import InputError, quoted
from .foreign import deck_for
from .moves import NO_SEAT, Move, Question
from .record_files import Source, name_of, numbered_lines

FORMAT = "shuangsheng-deal"
VERSION = 1
MAX_REPLACED = 1000  # more than the questions of any deal
Line = tuple[str, str]  # its file and number, for messages, and its text


class CutOffWarning(UserWarning):
    """A record file ends in the middle of a line."""


class CutOff(InputError):
    """A line is a good JSON object as far as it goes, but ends early."""


@dataclass(frozen=True)
class Record:
    """One recorded deal, from `read_records`. Its moves are checked against the rules when it is replayed.

    Attributes:
        rules: The `Rules` that it was played under.
        setup: Its deck, levels and first seat.
        players: Four names, by seat.
        points: The attackers' points as recorded, or None.
        where: The file and line, for messages.
        taken_back: Whether a person took back a move in this deal.
    """

    rules: Rules
    setup: Setup
    players: tuple[str, ...]
    moves: tuple[Move, ...]
    points: int | None
    where: str
    taken_back: bool = False
    replaced: frozenset[Question] = frozenset()  # where the referee or autoplay moved in a player's place
    has_deck: bool = True  # if not, the order of the deck is made up

    @property
    def dealer(self) -> int:
        """The seat that took the kitty first."""
        return _dealer(self.rules, self.moves, self.setup.first, self.setup.dealer is None)

    @property
    def is_finished(self) -> bool:
        """Whether every card was played."""
        return sum(len(move.led or move.cards) for move in self.moves if move.phase == "play") >= DRAWN

    @cached_property
    def knows_bidding(self) -> bool:
        """Whether the record tells what each seat held at each chance to bid."""
        return self.has_deck and all(move.dealt for move in self.moves)

    def require_finished(self) -> Record:
        """Internal: this record, or `InputError` if its plays end early."""
        if not self.is_finished:
            raise InputError(
                f"{self.where}: the plays end before the deal does; only replay and review take such a deal"
            )
        return self

    def turns(self) -> Iterator[tuple[Game, Move]]:
        """Internal: as `replay`, with the passes of the seats that could have bid."""
        game = Game(self.rules, self.setup)
        try:
            for move in self.moves:
                while game.phase == "bid" and not _is_due(game, move):
                    yield game, Move("bid", game.seat, [], dealt=game.dealt, replaced=self._is_replaced(game))
                    game.play([])
                _check_turn(game, move)
                yield game, Move(move.phase, game.seat, move.cards, move.led, game.dealt, self._is_replaced(game))
                _make(game, move)
            if self.points not in (None, game.points, max(0, game.points)):
                early = "" if game.over else ", and the plays end before the deal does"
                raise InputError(f'"points" is {self.points}, but the moves give {game.points}{early}')
        except InputError as error:
            raise InputError(f"{self.where}: {error}") from None

    def _is_replaced(self, game: Game) -> bool:
        if not self.knows_bidding and game.drawing:
            return True
        return bool(self.replaced) and Question.at(game.sight()[0]) in self.replaced

    def replay(self) -> Iterator[tuple[Game, Move]]:
        """Play the deal again.

        Yields:
            Each `(game, move)` but the passes, with the game just before the move. It is one `Game` throughout.
            A move has its `phase`, `seat` and `cards`.

        Raises:
            InputError: A move is illegal, or the moves do not give the recorded points. It names the line.
        """
        return ((game, move) for game, move in self.turns() if move.cards)

    def decisions(self) -> Iterator[tuple[dict[str, Any], list[str]]]:
        """Play the deal again, as the seats saw it.

        Yields:
            Each `(view, cards)`: a question that the table asked, and the cards that answered it. A pass is `[]`.
        """
        return ((game.view(), list(move.cards)) for game, move in self.turns())

    def finished(self) -> Game:
        """Returns the `Game` after the last move, and raises as `replay` does."""
        return [Game(self.rules, self.setup), *(game for game, _ in self.replay())][-1]


def _dealer(rules: Rules, moves: Sequence[Move], first: int, is_first_deal: bool) -> int:
    """The seat that drew first, unless the bidding of a match's first deal chose another."""
    bidders = [move.seat for move in takewhile(lambda move: move.phase == "bid" and is_first_deal, moves)]
    return bidders[-1 if rules.first_dealer == "last" else 0] if bidders else first


def _is_due(game: Game, move: Move) -> bool:
    """Whether a recorded bid is the next move. A bid with no timing is made at its first chance."""
    if (move.phase, move.seat) != ("bid", game.seat) or move.dealt not in (None, game.dealt):
        return False
    return bool(move.dealt or are_legal(game.sight(), np.array([game.slots.pack(move.cards)]))[0])


def match_winner(rules: Rules, setup: Setup, table: np.void) -> int | None:
    """The team that won its match with this deal."""
    if setup.attackers_level is None or (setup.dealer is None and setup.attackers_level != setup.level):
        return None
    match = Match.starting_with(rules, setup)
    match.record_table(table)
    return match.winner


def record_line(deal: Game | np.void, players: Sequence[str], **notes: Any) -> str:
    """Write a finished deal as one line of a record.

    Args:
        deal: A `Game` that is over, or one of the engine's deals.
        players: Four names, by seat.
        **notes: Further fields of the line, as JSON values.

    Returns:
        The line, with its newline.

    Raises:
        InputError: The deal is not finished.
    """
    setup, deal = (deal.setup, deal.record) if isinstance(deal, Game) else (setup_of(deal), deal)
    table, slots = deal["now"]["table"], Slots(deal["now"]["table"])
    if not table["plays"] or table["play_ends"][table["plays"] - 1] != DRAWN:
        raise InputError("only a finished deal can be recorded")
    winner = match_winner(rules := Rules(**read_options(table)), setup, table)
    earlier = [slots.names(cards) for cards in deal["handed_on"][: table["reburials"]]]
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "players": list(players),
        **notes,
        "rules": rules.stored(),
        "level": setup.level,
        "attackers_level": setup.attackers_level,
        "first": setup.first,
        "first_deal": setup.dealer is None,
        "dealer": int(table["dealer"]),
        "trump": TRUMP_NAMES[table["trump"]],
        "points": int(table["points"]),
        **({} if winner is None else {"match_winner": winner}),
        "deck": setup.deck,
        "bids": bids_of(table),
        **({"earlier_burials": earlier} if earlier else {}),
        "buried": slots.names(deal["buried"]),
        "plays": plays_of(table),
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def read_records(source: Source, skip: int = 0) -> Iterator[Record]:
    """Read recorded deals, one at a time.

    Args:
        source: The path of a record, or its bytes. It may be compressed with gzip.
        skip: How many deals to pass over first (default: none).

    Yields:
        A `Record` for each deal. A last line that is cut off is left out, with a warning.

    Raises:
        InputError: The file cannot be read, or holds a line that is neither a deal nor a comment.
    """
    lines = deal_lines(source)
    for number, (where, line) in enumerate(lines):
        try:
            # A line that is plainly no deal is refused even if it is skipped, since it would shift the count.
            if number >= skip or FORMAT not in line:
                yield parsed(where, line)
        except CutOff:
            if not number or next(lines, None):
                raise
            warnings.warn(f"{where} is cut off, and was left out", CutOffWarning, stacklevel=2)


def deal_lines(source: Source) -> Iterator[Line]:
    """Each line that should hold a deal. Raises `InputError` if there is none."""
    name, number = name_of(source), 0
    for number, line in numbered_lines(source):
        yield f"{name}, line {number}", line
    if not number:
        raise InputError(f"{name} holds no deals; give a file from `shuangsheng evaluate --record`")


def parsed(where: str, line: str) -> Record:
    try:
        return _record(json.loads(line), where)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except (ValueError, RecursionError) as error:
        reason, rest = getattr(error, "msg", "too deep or too long"), line[getattr(error, "pos", 0) :]
        ends_early = reason.startswith("Unterminated") or ("}" not in rest and reason != "Extra data")
        fault = CutOff if line.startswith("{") and ends_early else InputError
        raise fault(f"{where} is cut off or not JSON ({reason}); a record has one deal a line") from None


def count_records(source: Source) -> int:
    """How many lines are neither blank nor comments."""
    return sum(1 for _ in numbered_lines(source))


_field = partial(field, what="the deal")


def _cards(names: Any, what: str) -> list[str]:
    if not (cards := card_indices(names, what)):
        raise InputError(f"{what} is empty")
    return [CARD_NAMES[card] for card in cards]


def _listed(fields: Mapping[str, Any], kind: str, most: int) -> Iterator[tuple[Any, int, list[str], str]]:
    """Each bid or play, with its seat, its cards and its name for messages."""
    _field(fields, f"{kind}s")
    for number, entry in enumerate(entries(fields, f"{kind}s", most), 1):
        what = f"{kind} {number}"
        yield entry, seat_in(entry, what), _cards(field(entry, "cards", what), f'"cards" of {what}'), what


def _moves(fields: Mapping[str, Any]) -> Iterator[Move]:
    burials = list(entries(fields, "earlier_burials", MAX_BIDS))
    for bid, seat, cards, what in _listed(fields, "bid", MAX_BIDS):
        if takes_kitty := flag(bid, "rebury"):
            if not burials:
                raise InputError(f'{what} takes the kitty, but "earlier_burials" lacks the cards that it takes')
            yield Move("bury", NO_SEAT, _cards(burials.pop(0), 'an entry of "earlier_burials"'))
        dealt = bid.get("dealt", DRAWN if takes_kitty else None)
        dealt = None if dealt is None else whole_number(dealt, f'"dealt" of {what}', 1, DRAWN)
        yield Move("bid", seat, cards, dealt=dealt)
    if burials:
        raise InputError('"earlier_burials" has more entries than there are bids with "rebury": true')
    if fields.get("buried") or fields.get("plays"):
        yield Move("bury", NO_SEAT, _cards(_field(fields, "buried"), '"buried"'))
    for play, seat, cards, what in _listed(fields, "play", DRAWN):
        shown = play.get("shown")
        yield Move("play", seat, _cards(shown, f'"shown" of {what}'), cards) if shown else Move("play", seat, cards)


def _rules(fields: Mapping[str, Any]) -> Rules:
    """A view may hold unknown options. A record may not, since its deal would be scored wrongly."""
    rules = Rules.in_view(fields)
    for name in fields.get("rules", {}):
        if name not in OPTIONS:
            raise InputError(f"the deal was played with the unknown option {quoted(name)}; upgrade shuangsheng")
    return rules


def _record(fields: Any, where: str) -> Record:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError("not a recorded deal; give a file from `shuangsheng evaluate --record`")
    if (version := whole_number(_field(fields, "version"), '"version"', 1, 10**6)) != VERSION:
        raise InputError(f"record version {version} is newer than the {VERSION} that this release reads; upgrade it")
    players = fields.get("players", [f"player_{seat}" for seat in range(4)])
    if not isinstance(players, list) or len(players) != 4 or not all(isinstance(name, str) for name in players):
        raise InputError('"players" must be a list of four names')
    rules, moves, first_deal = _rules(fields), tuple(_moves(fields)), flag(fields, "first_deal")
    first = whole_number(fields.get("first", fields.get("dealer")), '"first"', 0, 3)
    deck: Any = fields.get("deck")
    if not (has_deck := deck is not None):
        dealer = _dealer(rules, moves, first, first_deal)
        deck = deck_for(moves, first, dealer, rules.no_bid == "flip", fields.get("trump"))
    setup = Setup(deck, _field(fields, "level"), first, None if first_deal else first, fields.get("attackers_level"))
    points = None if fields.get("points") is None else whole_number(fields["points"], '"points"', -10_000, 10_000)
    replaced = frozenset(map(Question.read, entries(fields, "replaced", MAX_REPLACED)))
    return Record(rules, setup, tuple(players), moves, points, where, flag(fields, "taken_back"), replaced, has_deck)


def _check_turn(game: Game, move: Move) -> None:
    if game.over:
        raise InputError("the plays go on after the deal is over")
    if game.phase != move.phase:
        cards = " ".join(move.cards)
        when = f"after card {move.dealt}" if move.dealt else "at any time"
        raise InputError(f"seat {move.seat} cannot bid {cards} {when}: it has no turn or no bid there")
    if move.seat not in (NO_SEAT, game.seat):
        raise InputError(f"seat {move.seat} plays {' '.join(move.cards)} out of turn: seat {game.seat} was to play")


def _make(game: Game, move: Move) -> None:
    """Play a move, and check that a throw fails or stands as recorded."""
    game.play(move.cards)
    if move.phase == "play" and (move.led or (game.rules.throws and len(move.cards) > 1)):
        led = plays_of(game.sight()[0]["table"])[-1]["cards"]
        if sorted(led) != sorted(move.led or move.cards):
            recorded = " ".join(move.led or move.cards)
            raise InputError(f"the throw {' '.join(move.cards)} leads {' '.join(led)}, but the record has {recorded}")
