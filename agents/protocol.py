"""Any agent as a bot of docs/reference/protocol.md."""

import json
from typing import Any, BinaryIO, TextIO

from ..errors import InputError
from .base import Agent

MAX_LINE_BYTES = 1 << 20


def serve(agent: Agent, views: BinaryIO, answers: TextIO) -> None:
    """Answer each line that is not blank, until the input ends."""
    while line := views.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = views.readline(MAX_LINE_BYTES)
            answer: dict[str, Any] = {"error": "the line is longer than the limit of 1 MB"}
        elif line.strip():
            answer = _answer(agent, line)
        else:
            continue
        print(json.dumps(answer), file=answers, flush=True)


def _answer(agent: Agent, line: bytes) -> dict[str, Any]:
    try:
        view = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        return {"error": f"the line is not UTF-8 JSON: {error}"}
    try:
        return {"cards": agent.choose(view)}
    except InputError as error:
        return {"error": str(error)}
