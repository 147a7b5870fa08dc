"""The routes between the page and the table."""

from __future__ import annotations

import mimetypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from threading import Lock
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from ..agents.base import MoveAgent
from ..env.moves import IllegalMove
from ..env.names import card_indices, whole_number
from ..env.rules import OPTIONS, PRESETS, Rules
from ..env.terms import CARD_NAMES
from ..errors import InputError
from . import guards
from .choices import hints, options, warm_up
from .lineup import Lineup
from .review import LONGEST_NAME, Review, read_deal
from .scenes import Json
from .session import BotFailure, Bots, Session

MAX_RECORD_MB = 32
# Python takes these from the system, and Windows often calls a script plain text, which no browser will run.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


class Stale(Exception):
    """A request was made for an earlier position. Its one argument is the present state."""


class BadRecord(Exception):
    """A record cannot be opened."""


class Api:
    """One method a route. Those that take a `body` are posted JSON that names the table's present version."""

    def __init__(self, session: Session, lineup: Lineup, advisor: MoveAgent) -> None:
        self.session, self.lineup, self.advisor = session, lineup, advisor
        self._reviewed: tuple[tuple[str, int], Review] | None = None

    def state(self) -> Json:
        return self.session.state()

    def menu(self) -> Json:
        return {
            "agents": self.lineup.names,
            "presets": {name: rules.to_dict() for name, rules in PRESETS.items()},
            "choices": {name: list(option.choices) for name, option in OPTIONS.items() if option.choices},
            "words": {
                name: {"label": each.label._asdict(), "choices": {k: v._asdict() for k, v in each.choices.items()}}
                for name, each in OPTIONS.items()
            },
        }

    def step(self, body: Json) -> Json:
        self.session.step()
        return self.state()

    def move(self, body: Json) -> Json:
        self.session.move(_cards(body))
        return self.state()

    def next_deal(self, body: Json) -> Json:
        self.session.next_deal()
        return self.state()

    def new_match(self, body: Json) -> Json:
        names = self.lineup.names
        chosen = [names[whole_number(body.get(role), role, 0, len(names) - 1)] for role in ("partner", "opponents")]
        if not isinstance(body.get("rules"), dict):  # `Rules.load` would take a string for a path
            raise InputError("rules must be an object of options")
        rules = Rules.load(body["rules"])
        self.session.new_match(Bots(*map(self.lineup.agent, chosen)), rules)
        return self.state()

    def options(self, body: Json) -> Json:
        return options(self.session.turn(), _cards(body))

    def hints(self, body: Json) -> Json:
        return {"hints": hints(self.advisor, self.session.turn())}

    def records(self) -> Json:
        shelf = self.session.shelf
        records = [{"id": record, "name": name} for record, (name, _) in shelf.records().items()]
        return {"records": records, "folder": str(shelf.folder), "megabytes": MAX_RECORD_MB}

    def upload(self, content: bytes) -> Json:
        with _opening_a_record():
            read_deal(content, 1)
        return {"id": self.session.shelf.add(request.args.get("name", "record")[:LONGEST_NAME], content)}

    def replay(self) -> Json:
        self._reviewed = None  # the file may have changed
        with _opening_a_record():
            return {"name": self.session.shelf.find(request.args.get("record", ""))[0], **self._review().summary()}

    def replay_hints(self) -> Json:
        with _opening_a_record():
            return {"hints": self._review().hints(_number("move", 0))}

    def _review(self) -> Review:
        record, deal = place = request.args.get("record", ""), _number("deal", 1)
        if self._reviewed is None or self._reviewed[0] != place:
            self._reviewed = place, Review(self.session.shelf.find(record)[1], deal, self.advisor)
        return self._reviewed[1]


def create_app(session: Session, lineup: Lineup, advisor: MoveAgent) -> Flask:
    for suffix, media_type in TYPES.items():
        mimetypes.add_type(media_type, suffix)
    warm_up(advisor)
    app, api, lock = Flask(__name__), Api(session, lineup, advisor), Lock()
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.add_headers)
    for kind in (HTTPException, InputError, Stale, BadRecord, BotFailure):
        app.register_error_handler(kind, _failure)

    def route(path: str, method: Callable[..., Json], read: Callable[[], Any] | None = None) -> None:
        @wraps(method)
        def answer() -> Json:
            sent = [read()] if read else []  # before the lock, so that a slow sender holds nobody up
            with lock:
                if read is guards.json_body:
                    _check_version(session, *sent)
                return method(*sent)

        app.add_url_rule(f"/api/{path}", view_func=answer, methods=["POST" if read else "GET"])

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    route("table", api.state)
    route("menu", api.menu)
    for method in (api.step, api.move, api.next_deal, api.new_match, api.options, api.hints):
        route(method.__name__.replace("_", "-"), method, guards.json_body)
    route("records", api.records)
    route("records", api.upload, _record_content)
    route("replay", api.replay)
    route("replay/hints", api.replay_hints)
    return app


def _check_version(session: Session, body: Json) -> None:
    if whole_number(body.get("version"), "version", 0, 2**53) != session.version:
        raise Stale(session.state())


def _cards(body: Json) -> list[str]:
    return [CARD_NAMES[card] for card in card_indices(body.get("cards"))]


def _number(name: str, low: int) -> int:
    return whole_number(request.args.get(name, type=int), name, low, 10**9)


def _record_content() -> bytes:
    cure = f"the record is larger than {MAX_RECORD_MB} MB; open it with `shuangsheng play --replay FILE`"
    return guards.content("application/octet-stream", MAX_RECORD_MB << 20, cure)


@contextmanager
def _opening_a_record() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise BadRecord(str(error)) from None


def _failure(error: Exception) -> tuple[Json, int]:
    match error:
        case IllegalMove():  # an ordinary answer, which a browser should not log as an error
            return {"refusal": {"rule": error.rule, "message": str(error)}}, 200
        case Stale():
            return {"kind": "stale", "error": "the game has moved on", "table": error.args[0]}, 409
        case BotFailure():
            print(f"error: {' '.join(str(error).splitlines())}", file=sys.stderr, flush=True)
            return {"kind": "bot", "error": error.name}, 502
        case HTTPException():
            return {"kind": "request", "error": error.description}, error.code or 400
    return {"kind": "record" if isinstance(error, BadRecord) else "request", "error": str(error)}, 400
