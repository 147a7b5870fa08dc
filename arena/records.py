"""Game records: JSON Lines, one finished deal a line. docs/reference/formats.md describes the format."""

from __future__ import annotations

import io
import json
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np
from charset_normalizer import from_bytes

from ..env.game import PHASES, Game
from ..env.match import Match
from ..env.moves import are_legal
from ..env.names import Slots, card_indices, whole_number
from ..env.rules import OPTIONS, Rules, read_options
from ..env.setups import Setup, setup_of
from ..env.terms import CARD_NAMES, DRAWN, MAX_BIDS, TRUMP_NAMES
from ..env.views.fields import field, flag, seat_in
from ..env.views.writer import bids_of, plays_of
from ..errors import InputError, quoted
from ..files import decoded
from .foreign import deck_for

FORMAT = "shuangsheng-deal"
VERSION = 1
MAX_LINE = 1 << 20  # characters; a deal takes about 3,000
Source = str | os.PathLike[str] | bytes


class CutOffWarning(UserWarning):
    """A record file ends in the middle of a line."""


class Question(NamedTuple):
    """A place in a deal. A count of turns would not do, since a record does not tell how often a seat passed."""

    seat: int
    ask: str
    after: int  # for a bid, cards drawn plus burials made; for a burial, those before it; for a play, plays made

    @staticmethod
    def at(sight: np.void) -> Question:
        table = sight["table"]
        ask, taken = PHASES[table["phase"]], int(table["reburials"])
        after = {"bid": table["dealt"] + table["is_buried"] + taken, "bury": taken}.get(ask, table["plays"])
        return Question(int(sight["seat"]), ask, int(after))

    @staticmethod
    def read(given: Any) -> Question:
        match given:
            case [int(seat), "bid" | "bury" | "play" as ask, int(after)]:
                return Question(seat, ask, after)
        raise InputError(f'"replaced" must hold entries like [2, "play", 14], not {quoted(given)}')


class Move(NamedTuple):
    """One whole move. Passes are not recorded, and follow from the bids."""

    phase: str  # "bid", "bury" or "play"
    seat: int | None  # None for burying, which falls to whoever took the kitty
    cards: list[str]  # of a failed throw, the whole attempt
    led: list[str] | None = None  # of a failed throw, the part that was led
    dealt: int | None = DRAWN  # cards drawn when the move was made; None if a record does not say
    replaced: bool = False  # the referee made it in the player's place, or its moment is made up


@dataclass(frozen=True)
class Record:
    """One recorded deal. Its moves are held against the rules when it is replayed."""

    rules: Rules
    setup: Setup
    players: tuple[str, ...]  # by seat
    moves: tuple[Move, ...]
    points: int | None  # the attackers', as recorded
    where: str  # the file and line, for messages
    taken_back: bool = False  # a person took back a move in this deal
    replaced: frozenset[Question] = frozenset()  # where the referee moved in a player's place
    has_deck: bool = True  # else its order is made up

    @property
    def dealer(self) -> int:
        return _dealer(self.rules, self.moves, self.setup.first, self.setup.dealer is None)

    @property
    def is_finished(self) -> bool:
        return sum(len(move.led or move.cards) for move in self.moves if move.phase == "play") >= DRAWN

    @cached_property
    def knows_bidding(self) -> bool:
        """Whether it tells what each seat held at each chance to bid."""
        return self.has_deck and all(move.dealt for move in self.moves)

    def require_finished(self) -> Record:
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
                yield game, move._replace(seat=game.seat, dealt=game.dealt, replaced=self._is_replaced(game))
                _make(game, move)
            if self.points not in (None, game.points, max(0, game.points)):
                early = "" if game.over else ", and the plays end before the deal does"
                raise InputError(f'"points" is {self.points}, but the moves give {game.points}{early}')
        except InputError as error:
            raise InputError(f"{self.where}: {error}") from None

    def _is_replaced(self, game: Game) -> bool:
        if game.drawing and not self.knows_bidding:
            return True
        return bool(self.replaced) and Question.at(game.sight()[0]) in self.replaced

    def replay(self) -> Iterator[tuple[Game, Move]]:
        """Each move, with the game just before it. It is one `Game` throughout, and has made them all at the end.

        Raises `InputError`, naming the line, at an illegal move or a result that the moves do not give.
        """
        return ((game, move) for game, move in self.turns() if move.cards)

    def decisions(self) -> Iterator[tuple[dict[str, Any], list[str]]]:
        """Every question that the table asked, as a new view, with the cards that answered it. A pass is `[]`."""
        return ((game.view(), list(move.cards)) for game, move in self.turns())

    def finished(self) -> Game:
        """The game after the last move."""
        return [Game(self.rules, self.setup), *(game for game, _ in self.replay())][-1]


def _dealer(rules: Rules, moves: Sequence[Move], first: int, is_first_deal: bool) -> int:
    bidders = [move.seat or 0 for move in takewhile(lambda move: move.phase == "bid" and is_first_deal, moves)]
    return bidders[-1 if rules.first_dealer == "last" else 0] if bidders else first


def _is_due(game: Game, move: Move) -> bool:
    """A bid with no timing is made at the first chance."""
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
    """A finished `Game`, or one of the engine's deals, as a line with its newline. `notes` are further JSON fields."""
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
    """The deals in a file, or in its bytes, one at a time, after the first `skip`.

    A cut-off last line is left out with a `CutOffWarning`.
    """
    for record in records_or_faults(source, skip):
        if isinstance(record, InputError):
            raise record
        yield record


def records_or_faults(source: Source, skip: int = 0) -> Iterator[Record | InputError]:
    """As `read_records`, but it reads on after a line that is no deal."""
    name, lines, deals = _name(source), numbered_lines(source), 0
    for (number, line), following in pairwise(chain(lines, [None])):  # type: ignore[misc]
        where = f"{name}, line {number}"
        deals += 1
        if deals <= skip:
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            if deals > 1 and _is_cut_off(error) and following is None:
                warnings.warn(f"{where} is cut off, and was left out", CutOffWarning, stacklevel=2)
                return
            reason = getattr(error, "msg", "too deep or too long")
            yield InputError(f"{where} is cut off or not JSON ({reason}); a record has one deal a line")
            continue
        try:
            record: Record | InputError = _record(fields, where)
        except InputError as error:
            record = InputError(f"{where}: {error}")
        yield record
    if not deals:
        raise InputError(f"{name} holds no deals; give a file from `shuangsheng evaluate --record`")


def count_records(source: Source) -> int:
    """How many lines are not blank."""
    return sum(1 for _ in numbered_lines(source))


def _name(source: Source) -> str:
    return "the record" if isinstance(source, bytes) else os.fspath(source)


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    name = _name(source)
    try:
        with io.BufferedReader(io.BytesIO(source) if isinstance(source, bytes) else io.FileIO(source)) as raw:
            # Each line is decoded by itself, since joined files may differ. Latin-1 keeps its bytes until then.
            encoding = "utf-16" if from_bytes(raw.peek(2)[:2], cp_isolation=["utf_16"]) else "latin-1"
            text = io.TextIOWrapper(raw, encoding, errors="replace")
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise InputError(f"{name}, line {number} is longer than the limit of 1 MB; is it a game record?")
                with suppress(InputError):  # a line that is no text is cut off or no JSON, and is reported as that
                    line = line if line.isascii() else decoded(line.encode(encoding))
                if line := line.strip().lstrip("\ufeff"):  # files that were joined keep each one's BOM
                    yield number, line
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}; check the path") from None


def _is_cut_off(error: Exception) -> bool:
    """Whether a line was a good JSON object as far as it went."""
    if not isinstance(error, json.JSONDecodeError) or not error.doc.startswith("{") or error.msg == "Extra data":
        return False
    return error.msg.startswith("Unterminated") or "}" not in error.doc[error.pos :]


_field = partial(field, what="the deal")


def _cards(fields: Any, name: str, what: str) -> list[str]:
    if not (cards := card_indices(field(fields, name, what), f'"{name}" of {what}')):
        raise InputError(f'"{name}" of {what} is empty')
    return [CARD_NAMES[card] for card in cards]


def _listed(fields: Mapping[str, Any], kind: str, most: int) -> Iterator[tuple[Any, int, str]]:
    """Each bid or play, with its seat and its name for messages."""
    entries = _field(fields, f"{kind}s")
    if not isinstance(entries, list) or len(entries) > most:
        raise InputError(f'"{kind}s" must be a list of at most {most} entries')
    for number, entry in enumerate(entries, 1):
        what = f"{kind} {number}"
        yield entry, seat_in(entry, what), what


def _moves(fields: Mapping[str, Any]) -> Iterator[Move]:
    earlier = fields.get("earlier_burials", [])
    burials = list(earlier) if isinstance(earlier, list) else [earlier]
    for bid, seat, what in _listed(fields, "bid", MAX_BIDS):
        if flag(bid, "rebury"):
            if not burials:
                raise InputError(f'{what} takes the kitty, but "earlier_burials" lacks the cards that it takes')
            yield Move("bury", None, _cards({"earlier_burials": burials.pop(0)}, "earlier_burials", "the deal"))
        dealt = bid.get("dealt", DRAWN if bid.get("rebury") else None)
        dealt = None if dealt is None else whole_number(dealt, f'"dealt" of {what}', 1, DRAWN)
        yield Move("bid", seat, _cards(bid, "cards", what), dealt=dealt)
    if burials:
        raise InputError('"earlier_burials" has more entries than there are bids with "rebury": true')
    if fields.get("buried") or fields.get("plays"):
        yield Move("bury", None, _cards(fields, "buried", "the deal"))
    for play, seat, what in _listed(fields, "play", DRAWN):
        cards = _cards(play, "cards", what)
        yield Move("play", seat, _cards(play, "shown", what), cards) if play.get("shown") else Move("play", seat, cards)


def _rules(fields: Mapping[str, Any]) -> Rules:
    """A view may hold options that we do not know. A record may not, since its deal would be scored wrongly."""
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
    if not isinstance(first_deal := fields.get("first_deal", False), bool):
        raise InputError(f'"first_deal" must be true or false, not {quoted(first_deal)}')
    rules, moves, has_deck = _rules(fields), tuple(_moves(fields)), fields.get("deck") is not None
    first = whole_number(
        _field(fields, "dealer" if "first" not in fields and "dealer" in fields else "first"), "first", 0, 3
    )
    deck: Any = fields["deck"] if has_deck else _made_up_deck(rules, moves, first, first_deal, fields.get("trump"))
    setup = Setup(deck, _field(fields, "level"), first, None if first_deal else first, fields.get("attackers_level"))
    points = None if fields.get("points") is None else whole_number(fields["points"], '"points"', -10_000, 10_000)
    marks = fields.get("replaced", [])
    replaced = frozenset(map(Question.read, marks if isinstance(marks, list) else [marks]))
    taken_back = fields.get("taken_back") is True
    return Record(rules, setup, tuple(players), moves, points, where, taken_back, replaced, has_deck)


def _made_up_deck(rules: Rules, moves: Sequence[Move], first: int, is_first_deal: bool, trump: Any) -> list[str]:
    plays: list[list[str]] = [[], [], [], []]
    shown = [Counter[str]() for _ in range(4)]
    burials, burier = [], _dealer(rules, moves, first, is_first_deal)
    for move in moves:
        if move.phase == "play":
            plays[move.seat or 0] += move.led or move.cards
        elif move.phase == "bury":
            burials.append((burier, move.cards))
        elif burials:
            burier = move.seat or 0
        else:
            shown[move.seat or 0] |= Counter(move.cards)
    is_flipped = not any(shown) and rules.no_bid == "flip"
    if is_flipped and trump not in TRUMP_NAMES:
        raise InputError('the deal has no "deck" and no bid, so it needs its "trump"')
    return deck_for(plays, [list(each.elements()) for each in shown], burials, first, trump if is_flipped else None)


def _check_turn(game: Game, move: Move) -> None:
    if game.over:
        raise InputError("the plays go on after the deal is over")
    if game.phase != move.phase:
        cards = " ".join(move.cards)
        when = f"after card {move.dealt}" if move.dealt else "at any time"
        raise InputError(f"seat {move.seat} cannot bid {cards} {when}: it has no turn or no bid there")
    if move.seat not in (None, game.seat):
        raise InputError(f"seat {move.seat} plays {' '.join(move.cards)} out of turn: seat {game.seat} was to play")


def _make(game: Game, move: Move) -> None:
    game.play(move.cards)
    if move.phase == "play" and (move.led or (game.rules.throws and len(move.cards) > 1)):
        led = plays_of(game.sight()[0]["table"])[-1]["cards"]
        if sorted(led) != sorted(move.led or move.cards):
            recorded = " ".join(move.led or move.cards)
            raise InputError(f"the throw {' '.join(move.cards)} leads {' '.join(led)}, but the record has {recorded}")
