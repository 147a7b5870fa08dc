"""Moves whole rows of bytes with vector instructions. A row is contiguous, and nothing checks its length."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .jit import inlined_rule
from .state import HEAD, TAIL

BYTE, WORD = ir.IntType(8), ir.IntType(32)
LANES = 32
CACHE_LINE = 64


def _start(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    return builder.bitcast(context.make_array(kind)(context, builder, row).data, cgutils.voidptr_t)


def _store_bits(builder: Any, start: Any, length: int, combine: Callable[..., Any], *sets: Any) -> None:
    """Store what `combine` makes of some sets' bits, each as a byte, in two pieces that overlap."""
    for first in (0, length - LANES):
        words = (builder.trunc(builder.lshr(bits, bits.type(first)), WORD) for bits in sets)
        octets = combine(*(builder.bitcast(word, ir.VectorType(ir.IntType(1), LANES)) for word in words))
        builder.store(octets, builder.bitcast(builder.gep(start, [WORD(first)]), octets.type.as_pointer()), align=1)


@intrinsic
def _write_copies(context: Any, row: Any, one: Any, two: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        def copies(*flags: Any) -> Any:
            return builder.add(*(builder.zext(each, ir.VectorType(BYTE, LANES)) for each in flags))

        _store_bits(builder, _start(context, builder, row, args[0]), 54, copies, *args[1:])

    return types.void(row, types.int64, types.int64), build


@intrinsic
def _write_marks(context: Any, row: Any, actions: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        octets = ir.VectorType(BYTE, LANES)
        first = builder.insert_element(octets(None), builder.trunc(args[2], BYTE), WORD(0))
        values = builder.shuffle_vector(first, first, ir.VectorType(WORD, LANES)(None))
        start = _start(context, builder, row, args[0])
        _store_bits(builder, start, 55, lambda flags: builder.select(flags, values, octets(None)), args[1])

    return types.void(row, types.int64, types.int64), build


@intrinsic
def _copy_bytes(context: Any, target: Any, source: Any, length: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        to, start = _start(context, builder, target, args[0]), _start(context, builder, source, args[1])
        cgutils.raw_memcpy(builder, to, start, args[2], 1)

    return types.void(target, source, types.int64), build


@intrinsic
def _clear(context: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        length = context.make_array(row)(context, builder, args[0]).nitems
        cgutils.memset(builder, _start(context, builder, row, args[0]), length, 0)

    return types.void(row), build


@intrinsic
def _record_at(context: Any, row: Any, offset: Any, dtype: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        address = builder.gep(_start(context, builder, row, args[0]), [args[1]])
        return builder.bitcast(address, context.get_value_type(dtype.dtype))

    return dtype.dtype(row, types.int64, dtype), build


@intrinsic(prefer_literal=True)
def _room(context: Any, length: Any) -> Any:
    def build(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), length.literal_value)

    return types.CPointer(types.int64)(length), build


@intrinsic
def _fetch(context: Any, record: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, WORD, WORD, WORD])
        address = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"),
            [address, WORD(0), WORD(3), WORD(1)],
        )

    return types.void(record, types.int64), build


write_copies: Any = _write_copies  # (row, one, two): set 54 bytes to each slot's copies
write_marks: Any = _write_marks  # (row, actions, value): set 55 bytes to the value where an action's bit is set, else 0
copy_bytes: Any = _copy_bytes  # (target, source, length)
clear: Any = _clear  # (row): set all of it to 0
record_at: Any = _record_at  # (row, offset, dtype): those bytes as a record
room: Any = _room  # (length): so many integers on the stack, not cleared. The length must be a constant
fetch: Any = _fetch


@inlined_rule
def prefetch(record: Any, start: int, stop: int) -> None:
    """Start to bring these bytes into the processor's cache, counted from a record. They need not exist."""
    for offset in range(start, stop, CACHE_LINE):
        fetch(record, offset)


@inlined_rule
def prefetch_hot(sight_or_deal: Any) -> None:
    prefetch(sight_or_deal, HEAD[0], HEAD[1])
    prefetch(sight_or_deal, TAIL[0], TAIL[1])
