"""`botzone:COMMAND`: an unchanged bot of botzone.org.cn, which may run once for each turn or keep running."""

from __future__ import annotations

import copy
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np

from ...env.moves import checked_move
from ...env.names import Move, Slots
from ...env.rules import Rules
from ...env.views.offer import nearest_legal
from ...env.views.writer import view_of
from ...errors import InputError, quoted
from ..base import BotError, MoveAgent
from .botzone_requests import CARDS, Json, Transcript, View
from .botzone_rules import botzone_allows
from .process import LineProcess, Misbehaved, TimedOut
from .program import Patience

KEEP_RUNNING = b">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
MAX_ANSWER_BYTES = 1 << 20
MEMORY_MB = 256  # what a bot is told that it may use; nothing holds it to that
MOST_SEATS = 32  # at a time; one that was dropped is told its deal again from the start


class BotzoneAgent(MoveAgent):
    """A move that our rules refuse and Botzone's allow gives way to the nearest legal one."""

    batches, outside, remembers, follows_deals = False, True, True, True

    def __init__(self, name: str, version: str, command: Sequence[str]) -> None:
        super().__init__(name, version)
        self.command, self.patience, self.show_stderr = command, Patience(), False
        self._seats: list[_Seat] = []  # the latest last
        self.globaldata: Any = ""  # which lasts from deal to deal

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_seats": [], "globaldata": ""}

    def twin(self) -> Self:
        return copy.copy(self)

    def supervise(self, move_seconds: float, show_stderr: bool) -> None:
        self.patience.move, self.show_stderr = move_seconds, show_stderr

    def close(self) -> None:
        while self._seats:
            self._seats.pop().close()

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([self._move(sight) for sight in sights[:, None]], np.int64).reshape(-1, 2)

    def expect_rules(self, rules: Rules) -> None:
        if rules.rebury:
            raise InputError(f"{self.name} cannot play with rebury, which Botzone's requests lack; turn it off")

    def _move(self, sight: np.ndarray) -> Move:
        self.expect_rules(Rules(rebury=bool(sight["table"]["rebury"][0])))
        view, slots, move = view_of(sight[0]), Slots(sight[0]["table"]), (0, 0)  # it bids only on its own draws
        seat = self._seat_for(view)
        try:
            for made in seat.transcript.due(view):
                said = seat.ask()
                if made is None:
                    move = self._accepted_move(sight, [CARDS[number % 54] for number in said], seat)
                    made = slots.names(move)
                seat.transcript.answer(made, said)
        except Misbehaved as fault:
            seat.close()
            request = json.dumps(seat.transcript.requests[-1], separators=(",", ":"))
            raise BotError(f"{self.name} {fault}; its last request was {request}") from None
        except BaseException:
            seat.close()
            raise
        self._seats.append(seat)
        return move

    def _accepted_move(self, sight: np.ndarray, cards: list[str], seat: _Seat) -> Move:
        try:
            return checked_move(sight, cards)
        except InputError as refusal:
            if not botzone_allows(view_of(sight[0]), seat.transcript.requests[-1]["global"]["banking"], cards):
                raise Misbehaved(f"made an illegal move: {refusal}") from None
        self.replaced += 1
        seat.close()  # it believes that it made its own move; a new process is told the one that was made
        return nearest_legal(sight, Slots(sight[0]["table"]).pack(cards))

    def _seat_for(self, view: View) -> _Seat:
        """Taken out of those that are kept."""
        for index in reversed(range(len(self._seats))):
            if self._seats[index].transcript.goes_on_to(view):
                return self._seats.pop(index)
        if len(self._seats) >= MOST_SEATS:
            self._seats.pop(0).close()
        return _Seat(self, Transcript(view))


class _Seat:
    """The bot at one seat of one deal."""

    def __init__(self, agent: BotzoneAgent, transcript: Transcript) -> None:
        self.agent, self.transcript = agent, transcript
        self._data: Any = ""
        self._process: LineProcess | None = None

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()  # as on the site; most would wait for ever, or fail, at the end of their input

    def ask(self) -> list[int]:
        """The bot's answer to the last request."""
        agent, requests = self.agent, self.transcript.requests
        question, seconds = requests[-1], float(agent.patience.move)
        if self._process is None:
            question = {"requests": requests, "responses": self.transcript.responses, "data": self._data}
            limit = int(seconds) if seconds.is_integer() else seconds
            question |= {"globaldata": agent.globaldata, "time_limit": limit, "memory_limit": MEMORY_MB}
            seconds += agent.patience.start
            try:
                # Some bots read their input only as this user, which is how they know the site.
                self._process = LineProcess(agent.command, KEEP_RUNNING, MAX_ANSWER_BYTES, USER="root")
            except OSError as error:
                raise InputError(f"cannot start {agent.name}: {error.strerror}; check the command") from None
        try:
            output = self._process.ask(json.dumps(question).encode() + b"\n", seconds, agent.show_stderr)
        except TimedOut:
            raise Misbehaved(f"neither exited nor asked to keep running within {seconds:g} s") from None
        if KEEP_RUNNING not in output:
            self.close()
        answer = _parsed(output.decode(errors="replace"))
        self._data, agent.globaldata = answer.get("data", self._data), answer.get("globaldata", agent.globaldata)
        return answer["response"]


def _parsed(output: str) -> Json:
    """The answer may span lines, and other text may stand around it."""
    starts = [index for index, letter in enumerate(output[:10_000]) if letter == "{"]
    for start in starts[:20]:
        with suppress(ValueError, RecursionError, KeyError):
            answer = json.JSONDecoder().raw_decode(output, start)[0]
            cards = answer["response"] = [] if answer["response"] is None else answer["response"]
            if isinstance(cards, list) and all(type(card) is int and 0 <= card < 108 for card in cards):
                return answer
    raise Misbehaved(f'answered {quoted(output)}, which is not JSON like {{"response": [5]}} with cards from 0 to 107')
