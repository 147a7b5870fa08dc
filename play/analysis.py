"""The answer to the page's Analyse a position."""

from __future__ import annotations

from ..agents.asking import Position
from ..agents.base import MoveAgent
from ..env.rules import PRESETS
from ..errors import InputError
from .choices import shown_hints
from .scenes import Json, Sorter


def analyse(advisor: MoveAgent, body: Json) -> Json:
    """A refusal names each field in braces, for the page to put its own words there."""
    texts = {name: body.get(name, "") for name in (*Position._fields, "rules")}
    if not all(isinstance(text, str) for text in texts.values()) or texts["rules"] not in PRESETS:
        raise InputError("a position's fields must be text, and its rules a preset")
    rules = PRESETS[texts.pop("rules")]
    try:
        view = Position(**texts).view(rules, "{{{}}}".format)
        found = advisor.hints(view)
    except InputError as error:
        return {"refusal": {"message": str(error)}}
    return {"hints": shown_hints(found, Sorter(view["level"], view.get("trump")))}
