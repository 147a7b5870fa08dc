"""The answer to the page's Analyse a position."""

from ..agents.answering import described, hints_for
from ..agents.asking import Question
from ..agents.base import MoveAgent
from ..env.rules import PRESETS
from ..errors import InputError, Refusal
from .choices import shown_hints
from .scenes import Json, Sorter


def analyse(advisor: MoveAgent, body: Json) -> Json:
    """Hints and the position as it was understood, or a refusal with its field. All words are in both languages."""
    typed = {name: text for name, text in body.items() if name != "version"}
    if not all(isinstance(text, str) for text in typed.values()) or typed.get("rules") not in PRESETS:
        raise InputError("a position's fields must be text, and its rules a preset")
    try:
        question = Question(typed, PRESETS[typed["rules"]])
    except Refusal as refusal:
        return {"refusal": vars(refusal)}
    return {
        "position": {"en": described(question, 0), "zh": described(question, 1)},
        "hints": shown_hints(hints_for(question, advisor), Sorter(question.level, question.trump)),
    }
