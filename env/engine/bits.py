"""Sets of cards as bits. Bit n stands for slot n (see `cards.py`)."""

from typing import Any, NamedTuple

from numba import types
from numba.core.cgutils import false_bit
from numba.extending import intrinsic

from .jit import rule


class Cards(NamedTuple):
    """Up to two copies of each card."""

    one: int  # the cards held at least once
    two: int  # the cards held twice: the pairs


@intrinsic
def _count(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def _trailing_zeros(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], false_bit)


@intrinsic
def _leading_zeros(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctlz(args[0], false_bit)


count: Any = _count  # how many bits are set
lowest: Any = _trailing_zeros  # the lowest set bit; 64 if there is none
_above_highest: Any = _leading_zeros


@rule
def highest(bits: int) -> int:
    """The highest set bit; -1 if there is none."""
    return 63 - _above_highest(bits)


@rule
def has(bits: int, slot: int) -> bool:
    return (bits >> slot) & 1 == 1


@rule
def size(cards: Cards) -> int:
    return count(cards.one) + count(cards.two)


@rule
def copies(cards: Cards, slot: int) -> int:
    return ((cards.one >> slot) & 1) + ((cards.two >> slot) & 1)


@rule
def within(cards: Cards, bits: int) -> Cards:
    return Cards(cards.one & bits, cards.two & bits)


@rule
def plus(cards: Cards, more: Cards) -> Cards:
    return Cards(cards.one | more.one, cards.two | more.two | (cards.one & more.one))


@rule
def plus_card(cards: Cards, slot: int) -> Cards:
    return Cards(cards.one | (1 << slot), cards.two | (cards.one & (1 << slot)))


@rule
def minus(cards: Cards, gone: Cards) -> Cards:
    return Cards((cards.one & ~gone.one) | (cards.two & ~gone.two), cards.two & ~gone.one)


@rule
def either(cards: Cards, others: Cards) -> Cards:
    """The fewest cards that hold both sets."""
    return Cards(cards.one | others.one, cards.two | others.two)


@rule
def load(field: Any) -> Cards:
    """The cards in a record's field."""
    return Cards(field[0], field[1])


@rule
def store(field: Any, cards: Cards) -> None:
    field[0] = cards.one
    field[1] = cards.two
