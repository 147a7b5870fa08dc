"""The routes between the page and the table."""

from __future__ import annotations

import mimetypes
import sys
from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from ..agents.base import MoveAgent
from ..env.moves import IllegalMove
from ..env.names import card_indices, whole_number
from ..env.rules import OPTIONS, PRESETS, TOPICS, Rules
from ..env.terms import CARD_NAMES
from ..errors import InputError, say
from . import analysis, guards
from .choices import hints, options
from .lineup import Lineup
from .listing import LONGEST_LABEL, LONGEST_NAME, Source, check_record, deals_of, matches, stamp_of
from .review import Review
from .saves import Save
from .scenes import Json, labels
from .session import BotFailure, Bots, Session
from .shelf import BadRecord

MAX_RECORD_MB = 32
# Python takes these from the system, and Windows often calls a script plain text, which no browser will run.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


class Stale(Exception):
    """A request was made for an earlier position. Its one argument is the present state."""


class Api:
    """One method a route. Those that take a `body` are posted JSON that names the table's present version."""

    def __init__(self, session: Session, lineup: Lineup, advisor: MoveAgent, save: Save | None) -> None:
        assert session.shelf is not None
        self.match, self.shelf, self.lineup, self.advisor, self.save = session, session.shelf, lineup, advisor, save
        self.session = session  # the match, or a deal that is tried again while the match waits
        self._reviewed: tuple[tuple[object, ...], Review] | None = None

    def state(self) -> Json:
        return self.session.state() | {"problem": self.save and self.save.problem}

    def _changed(self) -> Json:
        self.shelf.save()
        if self.save:
            self.save.write(self.match, self.lineup)
        return self.state()

    def menu(self) -> Json:
        return {
            "agents": self.lineup.names,
            "labels": labels(self.lineup.names, LONGEST_LABEL),
            "presets": {name: rules.to_dict() for name, rules in PRESETS.items()},
            "topics": [
                {"label": words._asdict(), "options": [name for name, each in OPTIONS.items() if each.topic == topic]}
                for topic, words in TOPICS.items()
            ],
            "choices": {name: list(option.choices) for name, option in OPTIONS.items() if option.choices},
            "words": {
                name: {"label": each.label._asdict(), "choices": {k: v._asdict() for k, v in each.choices.items()}}
                for name, each in OPTIONS.items()
            },
        }

    def step(self, body: Json) -> Json:
        self.session.step()
        return self._changed()

    def move(self, body: Json) -> Json:
        self.session.move(_cards(body))
        return self._changed()

    def next_deal(self, body: Json) -> Json:
        self.session.next_deal()
        return self._changed()

    def new_match(self, body: Json) -> Json:
        names = self.lineup.names
        chosen = [names[whole_number(body.get(role), role, 0, len(names) - 1)] for role in ("partner", "opponents")]
        if not isinstance(body.get("rules"), dict):  # `Rules.load` would take a string for a path
            raise InputError("rules must be an object of options")
        rules = Rules.load(body["rules"])
        self.match.new_match(Bots(*map(self.lineup.agent, chosen)), rules)
        return self.back_to_match(body)

    def take_back(self, body: Json) -> Json:
        self.session.take_back()
        return self._changed()

    def try_again(self, body: Json) -> Json:
        self.match.bots.forget()  # the table is turned, so each seat gets another's hand
        self.session = self._review().practice(_number("turn", 0), self.match.bots)
        return self.state()

    def back_to_match(self, body: Json) -> Json:
        if self.session is not self.match:
            self.session.bots.forget()
        self.session = self.match
        return self._changed()

    def options(self, body: Json) -> Json:
        return options(self.session.turn(), _cards(body))

    def hints(self, body: Json) -> Json:
        return {"hints": hints(self.advisor, self.session.turn())}

    def analyse(self, body: Json) -> Json:
        return analysis.analyse(self.advisor, body)

    def records(self) -> Json:
        return {"records": matches(self.shelf), "folder": str(self.shelf.folder), "megabytes": MAX_RECORD_MB}

    def upload(self, content: bytes) -> Json:
        check_record(content)
        return {"id": self.shelf.add(request.args.get("name", "record")[:LONGEST_NAME], content)}

    def deals(self) -> Json:
        player = _number("player", 0) if request.args.get("player") else None
        start = _number("start", 0) if request.args.get("start") else 0
        return deals_of(self._found()[1], player, request.args.get("result", ""), start)

    def replay(self) -> Json:
        return {"name": self._found()[0], **self._review().summary("missed" in request.args)}

    def replay_hints(self) -> Json:
        review = self._review()
        if "turn" in request.args:
            return {"hints": review.hints(_number("turn", 0))}
        return {"hints": [hint for turn in review.moves[_number("move", 0) :][:1] for hint in review.hints(turn)]}

    def _found(self) -> tuple[str, Source]:
        return self.shelf.find(request.args.get("record", ""))

    def _review(self) -> Review:
        source, deal = self._found()[1], _number("deal", 1)
        place = request.args["record"], deal, stamp_of(source)
        if self._reviewed is None or self._reviewed[0] != place:
            self._reviewed = place, Review(source, deal, self.advisor)
        return self._reviewed[1]


def create_app(session: Session, lineup: Lineup, advisor: MoveAgent, save: Save | None = None) -> Flask:
    for suffix, media_type in TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app, api, lock = Flask(__name__), Api(session, lineup, advisor, save), Lock()
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.add_headers)
    for kind in (HTTPException, InputError, Stale, BotFailure):
        app.register_error_handler(kind, _failure)

    # These answer a position, and are refused once it has passed. The other posts hold wherever the game stands.
    moves = (api.step, api.move, api.next_deal, api.take_back, api.options, api.hints)

    def route(path: str, method: Callable[..., Json], read: Callable[[], Any] | None = None) -> None:
        @wraps(method)
        def answer() -> Json:
            sent = [read()] if read else []  # before the lock, so that a slow sender holds nobody up
            with lock:
                if method in moves:
                    _check_version(api, *sent)
                return method(*sent)

        app.add_url_rule(f"/api/{path}", view_func=answer, methods=["POST" if read else "GET"])

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    route("table", api.state)
    route("menu", api.menu)
    for method in (*moves, api.new_match, api.try_again, api.back_to_match, api.analyse):
        route(method.__name__.replace("_", "-"), method, guards.json_body)
    route("records", api.records)
    route("records", api.upload, _record_content)
    route("deals", api.deals)
    route("replay", api.replay)
    route("replay/hints", api.replay_hints)
    return app


def _check_version(api: Api, body: Json) -> None:
    if whole_number(body.get("version"), "version", 0, 2**53) != api.session.version:
        raise Stale(api.state())


def _cards(body: Json) -> list[str]:
    return [CARD_NAMES[card] for card in card_indices(body.get("cards"))]


def _number(name: str, low: int) -> int:
    try:
        return whole_number(request.args.get(name, type=int), name, low, 10**9)
    except InputError as error:
        raise BadRecord("gone", str(error)) from None


def _record_content() -> bytes:
    cure = f"the record is larger than {MAX_RECORD_MB} MB; open it with `shuangsheng play --replay FILE`"
    return guards.content("application/octet-stream", MAX_RECORD_MB << 20, cure)


def _failure(error: Exception) -> tuple[Json, int]:
    match error:
        case IllegalMove():  # an ordinary answer, which a browser should not log as an error
            return {"refusal": {"rule": error.rule, "message": str(error)}}, 200
        case Stale():
            return {"kind": "stale", "error": "the game has moved on", "table": error.args[0]}, 409
        case BotFailure():
            say(f"error: {error}", sys.stderr)
            return {"kind": "bot", "error": error.name}, 502
        case BadRecord():
            return {"kind": "record", "error": str(error), "code": error.code, **error.facts}, 400
        case HTTPException():
            return {"kind": "request", "error": error.description}, error.code or 400
    return {"kind": "request", "error": str(error)}, 400
