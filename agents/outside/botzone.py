"""`botzone:COMMAND`: an unchanged bot of botzone.org.cn, which may run once for each turn or keep running."""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from ...env.moves import checked_move
from ...env.names import Move, Slots
from ...env.rules import Rules
from ...env.views.offer import nearest_legal
from ...env.views.writer import view_of
from ...errors import InputError, quoted
from ..base import BotError
from .botzone_requests import CARDS, Json, Transcript, View
from .botzone_rules import botzone_allows
from .process import LineProcess, Misbehaved, TimedOut
from .program import ProgramAgent

KEEP_RUNNING = b">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
MAX_ANSWER_BYTES = 1 << 20
MEMORY_MB = 256  # what a bot is told that it may use; nothing holds it to that
MOST_SEATS = 32  # at a time; one that was dropped is told its deal again from the start


class _Seat(Transcript):
    """The bot at one seat of one deal."""

    data: Any = ""  # what the bot asked to be given at its next start
    process: LineProcess | None = None

    def kill(self) -> None:
        """As the site does. Most bots would wait for ever, or fail, at the end of their input."""
        if self.process:
            self.process.kill()
        self.process = None


class BotzoneAgent(ProgramAgent):
    """A move that our rules refuse and Botzone's allow gives way to the nearest legal one."""

    follows_deals = True
    _seats: tuple[_Seat, ...] = ()  # the one that moved last comes first
    _globaldata: Any = ""  # lasts from deal to deal

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_seats": (), "_globaldata": ""}

    def close(self) -> None:
        self._keep(0)

    def _keep(self, count: int) -> None:
        for seat in self._seats[count:]:
            seat.kill()
        self._seats = self._seats[:count]

    def expect_rules(self, rules: Rules) -> None:
        if rules.rebury:
            raise InputError(f"{self.name} cannot play with rebury, which Botzone's requests lack; turn it off")

    def _move(self, sight: np.ndarray) -> Move:
        self.expect_rules(Rules(rebury=bool(sight["table"]["rebury"][0])))
        view, move = view_of(sight[0]), (0, 0)  # a pass, since a Botzone bot is asked to bid only when it draws
        seat = next((each for each in self._seats if each.goes_on_to(view)), None) or _Seat(view)
        self._seats = tuple(each for each in self._seats if each is not seat)  # for good, if the bot fails
        try:
            for made in seat.due(view):
                said = self._ask(seat)
                if made is None:
                    move = self._accepted_move(sight, view, [CARDS[number % 54] for number in said], seat)
                    made = Slots(sight[0]["table"]).names(move)
                seat.answer(made, said)
        except BaseException as fault:
            seat.kill()
            if isinstance(fault, Misbehaved):
                request = json.dumps(seat.requests[-1], separators=(",", ":"))
                raise BotError(f"{self.name} {fault}; its last request was {request}") from None
            raise
        self._seats = seat, *self._seats
        self._keep(MOST_SEATS)
        return move

    def _accepted_move(self, sight: np.ndarray, view: View, cards: list[str], seat: _Seat) -> Move:
        try:
            return checked_move(sight, cards)
        except InputError as refusal:
            if not botzone_allows(view, seat.requests[-1]["global"]["banking"], cards):
                raise Misbehaved(f"made an illegal move: {refusal}") from None
        self.replaced += 1
        seat.kill()  # the bot believes that it made its own move; a new process is told the one that was made
        return nearest_legal(sight, Slots(sight[0]["table"]).pack(cards))

    def _ask(self, seat: _Seat) -> list[int]:
        """The bot's answer to the seat's last request."""
        question, seconds = seat.requests[-1], self.patience.move
        if seat.process is None:
            question = {
                "requests": seat.requests,
                "responses": seat.responses,
                "data": seat.data,
                "globaldata": self._globaldata,
                "time_limit": seconds if seconds % 1 else int(seconds),
                "memory_limit": MEMORY_MB,
            }
            seconds += self.patience.start
            # Some bots read their input only as this user, which is how they know the site.
            seat.process = self._start(KEEP_RUNNING, MAX_ANSWER_BYTES, USER="root")
        try:
            output = seat.process.ask(json.dumps(question).encode() + b"\n", seconds, self.show_stderr)
        except TimedOut:
            raise Misbehaved(f"neither exited nor asked to keep running within {seconds:g} s") from None
        if KEEP_RUNNING not in output:
            seat.kill()
        answer = _parsed(output.decode(errors="replace"))
        seat.data, self._globaldata = answer.get("data", seat.data), answer.get("globaldata", self._globaldata)
        return answer["response"] or []


def _parsed(output: str) -> Json:
    """The answer may span lines, and text without braces may stand before it."""
    with suppress(ValueError, RecursionError, KeyError):
        answer = json.JSONDecoder().raw_decode(output, output.index("{"))[0]
        cards = answer["response"]
        if cards is None or (isinstance(cards, list) and all(type(card) is int and 0 <= card < 108 for card in cards)):
            return answer
    raise Misbehaved(f'answered {quoted(output)}, which is not JSON like {{"response": [5]}} with cards from 0 to 107')
