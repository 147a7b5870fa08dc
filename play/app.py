"""The routes between the page and the table."""

import mimetypes
import sys
from functools import lru_cache
from threading import Lock

from flask import Blueprint, Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from ..agents.base import MoveAgent
from ..env.moves import IllegalMove
from ..env.names import card_indices, whole_number
from ..env.rules import OPTIONS, PRESETS, TOPICS, Rules
from ..env.terms import CARD_NAMES
from ..errors import InputError, say
from . import analysis, choices, guards
from .lineup import Lineup
from .listing import LONGEST_LABEL, LONGEST_NAME, check_record, deals_of, matches
from .review import Review
from .saves import Command, Save
from .scenes import Json, labels
from .session import BotFailure, Session
from .shelf import BadRecord, Source, stamp_of

MAX_RECORD_MB = 32
ABOUT_THE_MATCH = ("api.state", "api.at_position", "api.new_match", "api.try_again", "api.back_to_match")
# Python takes these from the system, and Windows often calls a script plain text, which no browser will run.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


def create_app(match: Session, lineup: Lineup, advisor: MoveAgent, save: Save | None = None) -> Flask:
    for suffix, media_type in TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.add_headers)
    for kind in (HTTPException, InputError):
        app.register_error_handler(kind, _failure)
    app.register_blueprint(_api(match, lineup, advisor, save), url_prefix="/api")

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    return app


def _api(match: Session, lineup: Lineup, advisor: MoveAgent, save: Save | None) -> Blueprint:
    """A posted body is in `g.body`. The routes that touch the match run one at a time, and wait for no others."""
    api, lock, shelf = Blueprint("api", __name__), Lock(), match.shelf
    assert shelf is not None
    session = match  # or a deal that is tried again while the match waits

    @api.before_request
    def begin() -> None:
        if request.method == "POST":  # before the lock, so that a slow sender holds nobody up
            g.body = _record_content() if request.endpoint == "api.upload" else guards.json_body()
        g.is_locked = request.endpoint in ABOUT_THE_MATCH and lock.acquire()

    @api.teardown_request
    def end(_: object) -> None:
        if g.pop("is_locked", False):
            lock.release()

    @api.get("/table")
    def state() -> Json:
        return session.state() | {"problem": save and save.problem}

    def changed() -> Json:
        shelf.save()
        if save:
            save.write(match)
        return state()

    @api.get("/menu")
    def menu() -> Json:
        return {"agents": lineup.names, "labels": labels(lineup.names, LONGEST_LABEL), **_rules_menu()}

    @api.post('/<any(step, move, autoplay, "next-deal", "take-back", options, hints):action>')
    def at_position(action: str) -> Json | tuple[Json, int]:
        """These requests answer one position, and are refused once it has passed."""
        if whole_number(g.body.get("version"), "version", 0, 2**53) != session.version:
            return {"kind": "stale", "error": "the game has moved on", "table": state()}, 409
        match action:
            case "options":
                return choices.options(session.turn(), _cards())
            case "hints":
                return {"hints": choices.hints(advisor, session.turn())}
            case "move":
                session.move(_cards())
            case "autoplay":
                session.autoplay(advisor)
            case "step":
                session.step()
            case "next-deal":
                session.next_deal()
            case "take-back":
                session.take_back()
        return changed()

    @api.post("/new-match")
    def new_match() -> Json:
        menu = lineup.names
        names = [menu[whole_number(g.body.get(role), role, 0, len(menu) - 1)] for role in ("partner", "opponents")]
        if not isinstance(g.body.get("rules"), dict):  # `Rules.load` would take a string for a path
            raise InputError("rules must be an object of options")
        rules = Rules.load(g.body["rules"])
        match.new_match(lineup.bots(names), rules)
        if save:
            save.start_another(Command(names, rules))
        return back_to_match()

    @api.post("/try-again")
    def try_again() -> Json:
        nonlocal session
        match.bots.forget()  # the table is turned, so each seat gets another's hand
        session = review().practice(_number("turn"), match.bots)
        return state()

    @api.post("/back-to-match")
    def back_to_match() -> Json:
        nonlocal session
        if session is not match:
            session.bots.forget()
        session = match
        return changed()

    @api.post("/analyse")
    def analyse() -> Json:
        return analysis.analyse(g.body, advisor if "hints" in request.args else None)

    @api.get("/records")
    def records() -> Json:
        return {"records": matches(shelf), "folder": str(shelf.folder), "megabytes": MAX_RECORD_MB}

    @api.post("/records")
    def upload() -> Json:
        check_record(g.body)
        return {"id": shelf.add(request.args.get("name", "record")[:LONGEST_NAME], g.body)}

    @api.get("/deals")
    def deals() -> Json:
        query = request.args
        return deals_of(found()[1], query.get("player", type=int), query.get("result", ""), query.get("start", 0, int))

    @api.get("/replay")
    def replay() -> Json:
        return {"name": found()[0], **review().summary()}

    @api.get("/replay/grades")
    def replay_grades() -> Json:
        return review().grades(_number("seat", high=3))

    @api.get("/replay/hints")
    def replay_hints() -> Json:
        return {"hints": review().hints(_number("turn"))}

    def found() -> tuple[str, Source]:
        return shelf.find(request.args.get("record", ""))

    def review() -> Review:
        source = found()[1]
        return _review(source, stamp_of(source), _number("deal", 1), advisor)

    return api


@lru_cache(maxsize=4)
def _review(source: Source, stamp: tuple[int, ...], deal: int, advisor: MoveAgent) -> Review:
    return Review(source, deal, advisor)


def _rules_menu() -> Json:
    return {
        "presets": {name: rules.to_dict() for name, rules in PRESETS.items()},
        "topics": [
            {"label": words._asdict(), "options": [name for name, each in OPTIONS.items() if each.topic == topic]}
            for topic, words in TOPICS.items()
        ],
        "options": {
            name: {"label": each.label._asdict(), "choices": [(k, v._asdict()) for k, v in each.choices.items()]}
            for name, each in OPTIONS.items()
        },
    }


def _cards() -> list[str]:
    return [CARD_NAMES[card] for card in card_indices(g.body.get("cards"))]


def _number(name: str, low: int = 0, high: int = 10**9) -> int:
    return whole_number(request.args.get(name, type=int), name, low, high)


def _record_content() -> bytes:
    cure = f"the record is larger than {MAX_RECORD_MB} MB; open it with `shuangsheng play --replay FILE`"
    return guards.content("application/octet-stream", MAX_RECORD_MB << 20, cure)


def _failure(error: Exception) -> tuple[Json, int]:
    match error:
        case IllegalMove():  # an ordinary answer, which a browser should not log as an error
            return {"refusal": {"rule": error.rule, "message": str(error)}}, 200
        case BotFailure():
            say(f"error: {error}", sys.stderr)
            return {"kind": "bot", "error": error.name}, 502
        case BadRecord():
            return {"kind": "record", "error": str(error), "code": error.code, **error.facts}, 400
        case HTTPException():
            return {"kind": "request", "error": error.description}, error.code or 400
    is_about_record = "record" in request.args or request.endpoint == "api.upload"
    return {"kind": "record" if is_about_record else "request", "error": str(error)}, 400
