"""Sets of cards as bits. Bit n stands for slot n (see `cards.py`)."""

from operator import itemgetter
from typing import Any, NamedTuple

from numba.core.cgutils import false_bit
from numba.core.types import int64

from .intrinsics import call_llvm, intrinsic
from .jit import rule


class Cards(NamedTuple):
    """Up to two copies of each card."""

    one: int  # the cards held at least once
    two: int  # the cards held twice: the pairs


@intrinsic(itemgetter(0))
def count(builder: Any, bits: Any) -> Any:
    """How many bits are set."""
    return call_llvm(builder, "ctpop", bits)


@intrinsic(int64)
def lowest(builder: Any, bits: Any) -> Any:
    """The lowest set bit; 64 if there is none."""
    return builder.cttz(bits, false_bit)


@intrinsic(itemgetter(0))
def highest(builder: Any, bits: Any) -> Any:
    """The highest set bit; -1 if there is none."""
    return builder.sub(bits.type(63), call_llvm(builder, "ctlz", bits, false_bit))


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
