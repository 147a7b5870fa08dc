"""Single fields of a view of docs/reference/protocol.md, each checked as it is read."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...errors import InputError, quoted
from ..names import Move, whole_number


def field(fields: Any, name: str, what: str = "the view") -> Any:
    if not isinstance(fields, (dict, Mapping)) or name not in fields:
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
