"""Other people's bots, `cmd:COMMAND` and `py:module:name`. Each runs in a process of its own and is given views."""

import copy
import json
import os
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...env.names import Move, Slots
from ...env.rules import Rules
from ...env.views.offer import Offer
from ...env.views.reader import sight_of
from ...env.views.writer import view_of
from ...errors import InputError, quoted
from ..base import Agent, BotError, MoveAgent
from ..rulebook import every_move
from .process import LineProcess, Misbehaved, TimedOut

MOVE_SECONDS = 10.0
START_SECONDS = 15.0  # more, for a process's first answer
IMPORT_SECONDS = 120.0
MOST_LISTED = 256  # moves in a view's `legal`


@dataclass
class Patience:
    """How long a bot may take. All processes of one bot share it."""

    move: float = MOVE_SECONDS
    start: float = START_SECONDS
    slowest_start: float = 0.0  # seen so far


class ProgramAgent(MoveAgent):
    """A bot that a command starts. Its copies share no process with it."""

    batch, outside, remembers = 1, True, True
    show_stderr = False

    def __init__(self, name: str, version: str, command: Sequence[str]) -> None:
        super().__init__(name, version)
        self.command, self.patience = command, Patience()

    def twin(self) -> Self:
        return copy.copy(self)

    def supervise(self, move_seconds: float, show_stderr: bool) -> None:
        self.patience.move, self.show_stderr = move_seconds, show_stderr

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([self._move(sight) for sight in sights[:, None]], np.int64).reshape(-1, 2)

    def _move(self, sight: np.ndarray) -> Move:
        raise NotImplementedError

    def _start(self, *options: Any, **variables: Any) -> LineProcess:
        try:
            return LineProcess(self.command, *options, **variables)
        except OSError as error:
            raise InputError(f"cannot start {self.name}: {error.strerror}; check the command") from None


class OutsideAgent(ProgramAgent):
    """A program that speaks docs/reference/protocol.md. It starts when first asked, and again after any fault."""

    needs_moves = True  # each view lists its legal moves, so that the program need not know the rules
    _process: LineProcess | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_process": None}

    def close(self, at_once: bool = False) -> None:
        process, self._process = self._process, None
        if process:
            process.kill() if at_once else process.close()

    def choose(self, view: Mapping[str, Any]) -> list[str]:
        """The program gets the view itself, with all that a host put in it."""
        sight = sight_of(view)
        self.expect_rules(Rules.in_view(view))
        return Slots(sight[0]["table"]).names(self._answer(sight, view, Offer.in_view(view, sight)))

    hints = Agent.hints  # from `choose`

    def _move(self, sight: np.ndarray) -> Move:
        return self._answer(sight, self._view(sight), Offer({}, False))

    def _view(self, sight: np.ndarray) -> dict[str, Any]:
        view = view_of(sight[0])
        if self.needs_moves:
            moves = every_move(sight)
            view["legal"] = list(map(Slots(sight[0]["table"]).names, islice(moves, MOST_LISTED)))
            if next(moves, None):
                view["more_legal"] = True
        return view

    def _answer(self, sight: np.ndarray, fields: Mapping[str, Any], offer: Offer) -> Move:
        view = json.dumps(fields, separators=(",", ":"))
        try:
            answer = _parsed(self._ask(view.encode() + b"\n"))
        except BaseException as fault:
            self.close(at_once=True)  # whatever it says next would be taken for the answer to another view
            if not isinstance(fault, Misbehaved):
                raise
            reason = str(fault)
        else:
            try:
                if "cards" in answer:
                    return offer.checked(sight, answer["cards"])
                reason = f"answered with the error {str(answer['error'])[:600]!r}"
            except InputError as error:
                reason = f"made an illegal move: {error}"
        raise BotError(f"{self.name} {reason}; it was given the view {view}")

    def _ask(self, line: bytes) -> bytes:
        patience, starting, began = self.patience, self._process is None, time.monotonic()
        self._process = self._process or self._start()
        try:
            answer = self._process.ask(line, patience.move + starting * patience.start, self.show_stderr)
        except TimedOut:
            # A bot that keeps hanging must not be granted the whole start-up time over and over.
            patience.start = min(patience.start, 3 * patience.slowest_start)
            raise Misbehaved(f"gave no answer within {patience.move:g} s (does it flush its output?)") from None
        if starting:
            patience.slowest_start = max(patience.slowest_start, time.monotonic() - began)
        return answer


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        answer = json.loads(line.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not answer.keys() & {"cards", "error"}:
        raise Misbehaved(f'answered {quoted(line.decode(errors="replace"))}, which is not JSON like {{"cards": []}}')
    return answer


class PythonAgent(OutsideAgent):
    """`py:module:name`. A process of its own keeps hidden cards out of its reach, and lets a hang be stopped."""

    def __init__(self, name: str, target: str) -> None:
        module, _, function = (part.strip() for part in target.rpartition(":"))
        if not module or not function:
            raise InputError(f"{quoted(name)} names no function; write py:module:name, as in py:my_bot:choose")
        if module.lower().endswith(".py"):
            module = os.path.abspath(os.path.expanduser(module))
        host = str(Path(__file__).with_name("python_host.py"))
        super().__init__(name, "", [sys.executable, "-P", host, module, function, os.getcwd(), *sys.path])
        try:
            self._start().close()  # only to check it: its twins will play
        except Misbehaved as fault:
            raise InputError(f"{name} {fault}; check the module and the name") from None

    def _start(self, *_: Any, **__: str) -> LineProcess:
        process = super()._start()
        try:
            loaded = json.loads(process.ask(b"", IMPORT_SECONDS))
            if "error" in loaded:
                raise Misbehaved(f"cannot be loaded: {loaded['error']}")
            if self.version not in ("", loaded["version"]):
                raise InputError(f"{self.name} was edited while in use; start again, or use a copy of it")
        except BaseException as error:
            process.kill()
            if isinstance(error, TimedOut):
                raise Misbehaved(f"took over {IMPORT_SECONDS:g} s to import") from None
            raise
        self.version = loaded["version"]
        return process
