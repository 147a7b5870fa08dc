"""Who may talk to the table, and what a request may hold."""

import json
import re

from flask import Response, abort, request

from .scenes import Json

MAX_JSON_BYTES = 4096
# Any port, so that the table can be reached through a tunnel. A name that merely resolves to loopback is foreign.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refuse_strangers() -> None:
    """Keep out other sites that are open in the same browser."""
    host = request.headers.get("Host", "")
    if not OWN_HOST.fullmatch(host):
        abort(403, "this table answers only at 127.0.0.1 or localhost")
    from_elsewhere = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    origin = request.headers.get("Origin", f"http://{host}")
    if origin.lower() != f"http://{host}".lower() or (from_elsewhere and request.path != "/"):
        abort(403, "this table answers only its own page")


def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def content(kind: str, limit: int, too_large: str) -> bytes:
    """The request's body, which is not read at all if it is past the limit."""
    if request.mimetype != kind:
        abort(415, f"send {kind}")
    if request.content_length is None:
        abort(411, "send a Content-Length")
    if request.content_length > limit:
        abort(413, too_large)
    return request.get_data()


def json_body() -> Json:
    try:
        body = json.loads(content("application/json", MAX_JSON_BYTES, f"send at most {MAX_JSON_BYTES} bytes"))
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        abort(400, "send one JSON object")
    return body
