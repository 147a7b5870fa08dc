"""What the page's board is told about a position from a real table.

The board has the fields of `shuangsheng ask`. It gives the trick seat by seat, so that it can hold one with a gap.
"""

from contextlib import suppress
from itertools import dropwhile

from ..agents.answering import hints_for
from ..agents.asking import READERS, Question, read_field
from ..agents.base import MoveAgent
from ..env.rules import PRESETS
from ..env.typed_cards import typed_cards
from ..errors import InputError, Refusal, quoted
from .choices import shown_hints
from .scenes import Json, Sorter

PLAYS = ("next", "partner", "previous")  # the fields that hold what these seats have played to the trick
CARD_FIELDS = ("hand", "gone", "buried", *PLAYS)


def analyse(typed: Json, advisor: MoveAgent | None) -> Json:
    """The `fields` that can be read, and then either a `refusal` in both languages or the possible `dealers`.

    With an advisor, a possible position also gets its `hints`.
    """
    if not all(isinstance(text, str) for text in typed.values()):
        raise InputError("a position's fields must be text")
    fields = {}
    for name, reader in (READERS | dict.fromkeys(PLAYS, typed_cards)).items():
        with suppress(Refusal):
            fields[name] = read_field(typed, name, reader)
    sorter = Sorter(fields.get("level", "2"), fields.get("trump"))
    try:
        question = _question(typed)
        fields |= {PLAYS[seat - 1]: cards for seat, cards in question.plays.items()}
        answer: Json = {"dealers": [view["dealer"] for view in question.views]}
        if advisor:
            answer["hints"] = shown_hints(hints_for(question, advisor), sorter)
    except Refusal as refusal:
        answer = {"refusal": vars(refusal)}
    return answer | {"fields": fields | {name: sorter.hand(fields[name]) for name in CARD_FIELDS if name in fields}}


def _question(typed: Json) -> Question:
    if (rules := typed.get("rules", "app")) not in PRESETS:
        raise Refusal(f"{quoted(rules)} is no preset; choose one", f"没有 {quoted(rules)} 这套规则；请选一套", "rules")
    plays = list(dropwhile(lambda cards: not cards, (read_field(typed, seat, typed_cards) for seat in PLAYS)))
    if not all(plays):
        raise Refusal("give the play of each seat from the leader to you", "首家到你之间，每家都要出牌", "trick")
    return Question({"trick": "".join(" ".join(cards) + "/" for cards in plays)} | typed, PRESETS[rules])
