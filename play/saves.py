"""Matches on disk, one in each file. docs/reference/formats.md describes the file."""

import hashlib
import itertools
import json
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from ..agents.naming import RULE_BOTS, checkpoint_path, parse_name
from ..arena.moves import Question
from ..env.match import Match
from ..env.rules import OPTIONS, Rules
from ..env.setups import Setup
from ..errors import InputError, say, shell_word
from ..files import decoded, renamed, unused, write_whole
from .lineup import Lineup, runs_code
from .scenes import Json
from .session import Moment, Session
from .shelf import MatchRecord, Shelf, stamp_of

FORMAT, VERSION = "shuangsheng-table", 2
FOLDER = "in-progress"
MAX_BYTES = 1 << 24
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Command(NamedTuple):
    """What a command line says of the match."""

    bots: list[str]  # the partner and the opponents
    rules: Rules
    seed: int | None = None

    @property
    def key(self) -> str:
        """Starts the names of its saves. A new option of the rules changes it only if the option is used."""
        return hashlib.sha256(json.dumps([*self.bots, self.rules.stored(), self.seed]).encode()).hexdigest()[:12]

    def describes(self, path: Path, is_bare: bool) -> bool:
        """Whether a saved match is one that this command asks for. With no flags, it takes any that it can seat."""
        has_key = path.name.startswith(self.key)
        with suppress(OSError, *UNREADABLE):
            fields = _read(path)
            if all(map(_can_seat, fields["bots"])):
                is_alike = fields["bots"] == self.bots and Rules(**fields["rules"]) == self.rules
                return is_bare or (is_alike and (self.seed is None or has_key))
        return has_key  # only its name tells which command it belongs to


class Save:
    """The file of a table's present match, which is locked while the table has it. A new match gets a new file."""

    def __init__(self, games: Path, command: Command) -> None:
        self.path: Path | None = None  # until the match is first written
        self.problem: Json | None = None  # for the page
        self._folder, self._command = (games / FOLDER).resolve(), command
        self._folder.mkdir(exist_ok=True)
        self.matches = sorted(self._folder.glob("*-*.json"), key=stamp_of, reverse=True)  # the last played is first
        self._lock: Any = None

    def take_latest(self, is_bare: bool) -> None:
        """Take the last match that the command describes and that no other table has, if there is one."""
        for path in self.matches:
            if self._command.describes(path, is_bare) and self._take(path):
                return

    def take_named(self, path: Path, names_bots: bool) -> None:
        """Take any of the `matches`. A bot that is a program still comes from the command line."""
        if path not in self.matches:
            raise InputError(f"{path} is not a saved match; give one of the .json files in {self._folder}")
        if not names_bots and not self._command.describes(path, is_bare=True):
            raise InputError(f"{path} needs its bots; add the --partner and --opponents that it was played with")
        if not self._take(path):
            raise InputError(f"another table is playing {path}; stop that table first")

    def _take(self, path: Path) -> bool:
        """Make it this table's file, unless another table has it."""
        self._lock = filelock.FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
        with suppress(filelock.Timeout):
            self._lock.acquire()
            self.path = path
        return self.path is not None

    def close(self) -> None:
        """Leave the file as it is, for a later command to go on with."""
        if self.path:
            self._lock.release()
        self.path = None

    def start_another(self, command: Command) -> None:
        if self.path:
            say_how_to_resume(self.path)
        self.close()
        self._command = command

    def write(self, session: Session) -> None:
        unwritten, before = session.shelf.unwritten if session.shelf else [], session.before
        fields = {
            "format": FORMAT,
            "version": VERSION,
            "position": session.version,
            "bots": [self._command.bots.index(name) if runs_code(name) else name for name in session.bots.names],
            "rules": before.rules.stored(),
            "levels": before.levels,
            "dealer": before.dealer,
            "deals": before.deals,
            "decks": session.decks.bit_generator.state,
            "record": session.record.name,
            "unwritten": [asdict(each) | {"present": each is session.record} for each in unwritten],
            "replaced": session.replaced,
            "setup": asdict(session.setup),
            "moments": [asdict(moment) for moment in (*session.undo, session.moment)],
            "taken_back": session.taken_back,
        }
        try:
            write_whole(self.path or self._new_file(), json.dumps(fields | {"sha256": _digest(fields)}))
            self.problem = None
        except OSError as error:  # the match goes on, and the next move tries again
            self.problem = {"code": "not_saved", "where": str(self.path or self._folder), "why": error.strerror}

    def _new_file(self) -> Path:
        paths = (self._folder / f"{self._command.key}-{number}.json" for number in itertools.count(1))
        return next(path for path in paths if not path.exists() and self._take(path))

    def restore(self, session: Session, lineup: Lineup) -> bool:
        """Bring a new session to the position in the file that was taken. One that cannot be read is set aside."""
        if not (path := self.path):
            return False
        try:
            fields = _read(path)
            if fields["format"] == FORMAT and (fields["version"] > VERSION or fields["rules"].keys() - OPTIONS.keys()):
                return self._set_aside(path, "newer", "is from a later release")
            if fields.pop("sha256") != _digest(fields):
                raise ValueError
            if any(isinstance(bot, str) and runs_code(bot) for bot in fields["bots"]):
                raise ValueError
            names = [self._command.bots[bot] if isinstance(bot, int) else bot for bot in fields["bots"]]
            _restore(fields, session)
        except UNREADABLE:
            return self._set_aside(path, "damaged", "is damaged")
        session.bots = lineup.bots(names)  # a bot that cannot be loaded is no reason to set the match aside
        return True

    def _set_aside(self, path: Path, ending: str, why: str) -> bool:
        renamed(path, aside := unused(path.with_suffix(f".{number}.{ending}") for number in itertools.count(1)))
        warnings.warn(f"the saved match {why}, so it was moved to {aside}, and a new match starts", stacklevel=1)
        self.problem = {"code": "set_aside", "where": str(aside)}
        self.close()
        return False


def _can_seat(bot: str | int) -> bool:
    """Whether a saved bot needs no command line. It raises `InputError` if the bot's file is not here."""
    if isinstance(bot, int) or runs_code(bot):
        return False
    kind, source, _ = parse_name(bot)
    return kind in RULE_BOTS or checkpoint_path(source).exists()


def say_how_to_resume(path: Path) -> None:
    say(f"Your last match waits; go back to it with --resume {shell_word(path)}", sys.stderr)


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        return json.loads(decoded(file.read(MAX_BYTES)))


def _digest(fields: Json) -> str:
    return hashlib.sha256(json.dumps(json.loads(json.dumps(fields)), sort_keys=True).encode()).hexdigest()


def _restore(fields: Json, session: Session) -> None:
    """The checksum has shown that a table wrote the fields, so only the moves are checked again."""
    *undo, moment = (
        Moment({int(chance): cards for chance, cards in each["bids"].items()}, each["chance"], each["later"])
        for each in fields["moments"]
    )
    before = Match(Rules(**fields["rules"]), fields["levels"], fields["dealer"], fields["deals"])
    session.go_to(before, Setup(**fields["setup"]), moment)
    session.decks.bit_generator.state = fields["decks"]
    session.undo, session.taken_back, session.version = undo, fields["taken_back"], fields["position"]
    session.replaced = [(turn, Question(*each)) for turn, each in fields.get("replaced", ())]
    if session.shelf:
        session.record = _records(fields, session.shelf, session.match.deals)


def _records(fields: Json, shelf: Shelf, deals: int) -> MatchRecord:
    """The match's own record. Any records that the disk had no room for are written now."""
    present = None
    for each in fields.get("unwritten", ()):
        # A name from the file is believed only if the shelf has it, so that it cannot be a path.
        shelf.save(record := MatchRecord(each["lines"], each["name"] if shelf.has_match(each["name"]) else None))
        present = record if each["present"] else present
    if present is None and shelf.has_match(name := fields["record"]):
        with suppress(InputError):
            # The record is written before the save, so it may hold a deal whose last move is to be made again.
            present = MatchRecord(shelf.lines(name)[:deals], name)
    return present or MatchRecord()
