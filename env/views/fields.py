"""Single fields of a view of docs/reference/protocol.md, each checked as it is read."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError, quoted, unknown
from ..engine.cards import RANK_NAMES
from ..engine.state import NONE
from ..names import Move, whole_number
from ..rules import Rules, rank_name
from ..setups import blank_deal
from ..sights import take
from ..standing import write_worth
from .writer import ASKS

USUAL_DEALT = 30  # for a bid that does not say when it was made


def field(fields: Any, name: str, what: str = "the view") -> Any:
    if not isinstance(fields, Mapping) or name not in fields:
        raise InputError(f'{what} has no "{name}"')
    return fields[name]


def seat_in(fields: Any, what: str) -> int:
    return whole_number(field(fields, "seat", what), f"the seat of {what}", 0, 3)


def entries(view: Mapping[str, Any], name: str, most: int) -> Sequence[Any]:
    found = [] if view.get(name) is None else view[name]
    if not isinstance(found, list | tuple) or len(found) > most:
        raise InputError(f'"{name}" must be a list of at most {most} entries')
    return found


def flag(view: Mapping[str, Any], name: str) -> bool:
    if view.get(name) is not None and not isinstance(view[name], bool):
        raise InputError(f'"{name}" must be true or false, not {quoted(view[name])}')
    return bool(view.get(name))


def size(cards: Move) -> int:
    return cards[0].bit_count() + cards[1].bit_count()


def holds(cards: Move, part: Move) -> bool:
    return not (part[0] & ~cards[0] or part[1] & ~cards[1])


def blank_sight(view: Mapping[str, Any]) -> tuple[np.ndarray, int, int]:
    """An array of one sight with the view's rules and levels; the phase that it asks about; and its seat."""
    sights = take(blank_deal(Rules.in_view(view))["now"], np.zeros(1, np.int64))
    if (ask := field(view, "ask")) not in ASKS:
        raise unknown("ask", ask, ASKS)
    seat, table = whole_number(field(view, "seat"), "seat", 0, 3), sights[0]["table"]
    table["level"] = RANK_NAMES.index(rank_name(field(view, "level"), "level"))
    other = view.get("attackers_level")
    table["attackers_level"] = NONE if other is None else RANK_NAMES.index(rank_name(other, "attackers_level"))
    if other is not None:
        write_worth(sights["table"])
    return sights, ASKS.index(ask), seat
